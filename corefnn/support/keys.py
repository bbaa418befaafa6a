"""Packs two numbers into one 64-bit key, so that pairs can be sorted, compared and grouped as plain integers."""

from typing import Any

_BITS = 32


def pair_key(major: Any, minor: Any) -> Any:
    """Of integers or of tensors, with ``0 <= minor < 2³²``. Keys sort by ``major`` and then by ``minor``."""
    return major << _BITS | minor


def major_of(key: Any) -> Any:
    return key >> _BITS
