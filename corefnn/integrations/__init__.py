"""Rewriting inside other libraries' pipelines. Each module needs its own extra."""
