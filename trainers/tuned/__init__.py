"""Trains the tuned engine."""
