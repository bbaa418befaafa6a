"""A rewrite as a list of changes."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """The characters from ``start`` to ``end`` of the original text give way to ``replacement``."""

    start: int
    end: int
    replacement: str
    confidence: float | None
    """The product of the confidences of all the links back to the name; None if one of them has no estimate."""
    entity: int | None
    """An index into the result's entities; None for a group whose mention is in none of them."""


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or the part of it from ``start`` to ``end``, with edits that are in text order and lie in that part."""
    pieces, done = [], start
    for edit in edits:
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:end]])
