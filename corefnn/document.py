"""Documents, mentions and entities: frozen, and free of any library.

A mention is a stretch of characters, so it means the same under any tokenization.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from operator import itemgetter

Span = tuple[int, int]
"""A half-open range."""

MAX_CHARACTERS = 10_000_000
"""The longest document accepted: about three times *War and Peace*."""


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    """A referring phrase. Two mentions are equal when they cover the same words."""

    start: int
    end: int
    text: str = field(default="", compare=False)
    token_start: int | None = field(default=None, compare=False)
    token_end: int | None = field(default=None, compare=False)
    head: Span | None = field(default=None, compare=False, repr=False)
    """The characters of the head word, where it is known."""
    confidence: float | None = field(default=None, compare=False)
    """The estimated probability that this mention's link is right; an entity's first mention has none."""
    gaps: tuple[Span, ...] = field(default=(), repr=False)
    """The characters that a discontinuous mention leaves out."""
    empty_nodes: tuple[str, ...] = field(default=(), repr=False)
    """Its CoNLL-U empty nodes, which have no characters, other than those between two of its words."""


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing, in text order."""

    mentions: tuple[Mention, ...]
    name: str = ""
    """The most telling mention's text."""
    type: str | None = None
    """The annotated class, such as ``person``."""
    id: str | None = field(default=None, compare=False, repr=False)
    """The label that it had in its file."""


@dataclass(frozen=True, slots=True)
class Turn:
    """The characters that one speaker said."""

    start: int
    end: int
    speaker: str


@dataclass(frozen=True)
class Document:
    """A text with whatever is known about it."""

    id: str
    text: str
    tokens: tuple[Span, ...] | None = None
    """Each token's characters; None for raw text."""
    sentences: tuple[int, ...] | None = None
    """Each sentence's first token; None where the parser is to find them."""
    turns: tuple[Turn, ...] = ()
    mentions: tuple[Mention, ...] | None = None
    """The input's own mentions, distinct and in text order. They say nothing of who is who."""
    entities: tuple[Entity, ...] | None = None
    """The annotation or a model's answer; None where there is neither."""
    genre: str | None = None
    origin: str = field(default="", compare=False)
    """Where it was read, as ``file:line``, for messages."""
    source: object = field(default=None, compare=False, repr=False)
    """What else its file held, such as other columns, for the same format's writer to put back."""

    @property
    def place(self) -> str:
        """How a message names this document."""
        return f"{self.origin}: document {self.id!r}" if self.origin else f"document {self.id!r}"

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.tokens or ()]

    def of_types(self, types: Collection[str]) -> "Document":
        """The document with only the entities of these types, and their mentions."""
        entities = tuple(entity for entity in self.entities or () if entity.type in types)
        mentions = tuple(sorted({mention for entity in entities for mention in entity.mentions}))
        return replace(self, entities=entities, mentions=mentions)

    def token_span(self, start: int, end: int) -> Span:
        """The tokens that overlap the given characters."""
        tokens = self.tokens or ()
        return bisect_right(tokens, start, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0))

    def mention(self, start: int, end: int, *, head: Span | None = None, confidence: float | None = None) -> Mention:
        """The mention of the given characters, with its text and tokens filled in."""
        first, last = (None, None) if self.tokens is None else self.token_span(start, end)
        return Mention(start, end, self.text[start:end], first, last, head, confidence)
