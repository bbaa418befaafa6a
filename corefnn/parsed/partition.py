"""Moved to `corefnn.decoding.batched.partition`."""

from corefnn.decoding.batched.partition import from_links

__all__ = ["from_links"]
