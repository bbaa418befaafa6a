"""What a text says beyond its link scores, for any engine: names, characters, speakers and quotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from corefnn.document import Document, Span


@dataclass(frozen=True)
class TaggedText:
    """A document's words. Each sequence but the quotations has one entry per word."""

    words: Sequence[str] = ()
    tags: Sequence[str] = ()
    """Penn Treebank tags."""
    relations: Sequence[str] = ()
    """Dependency relations, as Universal Dependencies names them; from the parsed engine, as spaCy does."""
    sentences: Sequence[int] = ()
    """The number of its sentence, from 0."""
    spaced: Sequence[bool] = ()
    """Whether white space comes before it."""
    breaks: Sequence[bool] = ()
    """Whether it starts a paragraph or a turn."""
    speakers: Sequence[str] = ()
    quotations: Sequence[Span] = ()
    """The outermost ones, in words."""
    addressees: Sequence[str | None] = ()
    """Its turn's `Turn.addressee`. Empty if no turn has one."""

    @cached_property
    def quoted(self) -> list[bool]:
        quoted = [False] * len(self.words)
        for start, end in self.quotations:
            quoted[start:end] = [True] * (end - start)
        return quoted


def addressees_of(document: Document) -> list[str | None]:
    """For each token of a document."""
    turns = [turn for turn in document.turns if turn.addressee is not None]
    addressees: list[str | None] = [None] * len(document.tokens or ()) if turns else []
    for turn in turns:
        first, end = document.token_span(turn.start, turn.end)
        addressees[first:end] = [turn.addressee] * (end - first)
    return addressees
