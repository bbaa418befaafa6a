"""Moved to `corefnn.decoding.calibration`."""

from corefnn.decoding.calibration import TUNED_EVIDENCE as EVIDENCE

__all__ = ["EVIDENCE"]
