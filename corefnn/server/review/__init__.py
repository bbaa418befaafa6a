"""Correcting a model's links in a browser, for fine-tuning."""
