"""Moved to `corefnn.tuned.detection`."""

from corefnn.tuned.detection import Detection as Reading

__all__ = ["Reading"]
