"""Resolves a sharded corpus on Ray Data, on one machine or many."""
