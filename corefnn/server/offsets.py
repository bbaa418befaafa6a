"""Moves a record's offsets between Python's code points and JavaScript's UTF-16 units."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from corefnn.formats.records.fields import ANSWERS, NESTED_FIELD, Record, nested_fields, users_fields

SPAN_FIELDS = ("mentions", "clusters", *ANSWERS)
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_OFFSETS = ("start", "end", "head", "gaps", "members")


def to_utf16(record: Record, text: str) -> Record:
    wide = [match.start() for match in _TWO_UNITS.finditer(text)]
    return _recounted(record, lambda at: at + bisect_left(wide, at)) if wide else record


def from_utf16(record: Record, text: str) -> Record:
    wide = [match.start() + earlier for earlier, match in enumerate(_TWO_UNITS.finditer(text))]
    return _recounted(record, lambda at: at - bisect_left(wide, at)) if wide else record


def _recounted(record: Record, move: Callable[[int], int]) -> Record:
    """The user's own fields stay as they are, and so do pairs that count tokens."""

    def moved(value: Any, is_offset: bool) -> Any:
        if isinstance(value, dict):
            return {name: moved(own, name in _OFFSETS) for name, own in value.items()}
        if isinstance(value, list | tuple):
            return [moved(own, is_offset) for own in value]
        return move(value) if is_offset and type(value) is int else value

    has_words = any(isinstance(record.get(name), list) for name in ("sentences", "tokens"))
    ours = {*(ANSWERS if has_words else SPAN_FIELDS), *([NESTED_FIELD] if nested_fields(record) else [])}
    return {**record, **{name: moved(record[name], True) for name in ours - users_fields(record) if name in record}}
