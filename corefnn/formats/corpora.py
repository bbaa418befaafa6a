"""Moved to ``corefnn.corpora``."""

from corefnn.corpora import data_folder

__all__ = ["data_folder"]
