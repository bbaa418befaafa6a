"""A rewrite as a list of changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from corefnn.document import Mention


@dataclass(frozen=True, slots=True)
class Edit:
    """The characters from ``start`` to ``end`` of the original text give way to ``replacement``."""

    start: int
    end: int
    replacement: str
    confidence: float | None
    """The estimated probability that the name is right; None if one of its entity's links has no estimate."""
    entity: int | None
    """An index into the result's entities; None for a group whose mention is in none of them."""
    source: Mention | None = field(default=None, compare=False, repr=False)
    """The mention that the name is taken from; None for a group or a speaker's label."""

    def to_record(self) -> dict[str, str | float | None]:
        return {name: getattr(self, name) for name in ("start", "end", "replacement", "confidence", "entity")}


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or the part of it from ``start`` to ``end``, with edits that are in text order and lie in that part."""
    pieces, done = [], start
    for edit in edits:
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:end]])
