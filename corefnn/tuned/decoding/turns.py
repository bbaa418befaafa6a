"""Moved to `corefnn.discourse.turn_taking`."""

from corefnn.discourse.turn_taking import Gap, Line, _moves, attribute

__all__ = ["Gap", "Line", "_moves", "attribute"]
