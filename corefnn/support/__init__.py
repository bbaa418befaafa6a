"""Plumbing that every layer shares: files, batches, devices, the registry and plugins."""
