"""Documents, mentions and entities: frozen, and free of any library.

A mention is a stretch of characters, so it means the same under any tokenization.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from typing import Protocol

from corefnn.errors import CorefnnError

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
    speaker: str | None = field(default=None, compare=False, repr=False)
    """The speaker of the turn that it lies in, if any."""


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing, in text order."""

    mentions: tuple[Mention, ...]
    name: str = ""
    """The most telling mention's text."""
    type: str | None = None
    """The annotated or predicted class, such as ``person``."""
    id: str | None = field(default=None, compare=False, repr=False)
    """The label that it had in its file."""
    aliases: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Its distinct names."""
    pronouns: str | None = field(default=None, compare=False, repr=False)
    """``he``, ``she``, ``they`` or ``it``, as the text has it."""


@dataclass(frozen=True, slots=True)
class Turn:
    """The characters that one speaker said."""

    start: int
    end: int
    speaker: str
    addressee: str | None = None
    """Who its "you" is, as that person's own turns name them, where the format says. Empty for several people."""


@dataclass(frozen=True, slots=True)
class Heading:
    """The characters of a section's heading."""

    start: int
    end: int
    level: int
    """1 is the outermost."""
    text: str
    """Its words on one line, without markup."""


@dataclass(frozen=True, slots=True)
class Quotation:
    """The characters of a piece of quoted speech, and who says it."""

    start: int
    end: int
    speaker: int | None = None
    """An index into the document's entities; None where the speaker is unknown or isn't among them."""
    speaker_name: str | None = None
    """The speaker's name, which stays when the entity is dropped."""
    confidence: float | None = None
    """The estimated probability that the speaker is right."""


@dataclass(frozen=True, slots=True)
class Group:
    """A mention that sums up several others, as *they* does in "Ruta met Emeka. They left"."""

    start: int
    end: int
    members: tuple[Span, ...]
    """The characters of the mentions that it sums up."""
    confidence: float | None = field(default=None, compare=False)
    """The estimated probability that those are its members. Careful rewriting uses no group without one."""


@dataclass(frozen=True, slots=True)
class Markup:
    """Characters inside a stretch of prose that aren't prose. They end no sentence, and are never rewritten."""

    start: int
    end: int
    reads_as: str = ""
    """What an engine reads instead: nothing for ``**``, a space for a subtitle's cue lines, a word for inline code."""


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
    quotations: tuple[Quotation, ...] | None = None
    """Its quoted speech, in text order; None where the engine doesn't look for it."""
    groups: tuple[Group, ...] | None = None
    """Its split antecedents, in text order; None where the engine doesn't look for them."""
    prose: tuple[Span, ...] | None = None
    """The stretches that are to be read; each ends a sentence. None is the whole text."""
    markup: tuple[Markup, ...] = ()
    """What interrupts the prose, in text order. Each lies inside one stretch of it, and none overlap."""
    text_format: str | None = field(default=None, compare=False)
    """Such as ``markdown``, where the text isn't plain."""
    title: str | None = None
    """The title that its format states, such as a page's ``<title>`` or an e-mail's subject."""
    headings: tuple[Heading, ...] = ()
    """In text order."""
    named_singletons: tuple[Entity, ...] = field(default=(), compare=False, repr=False)
    """The named entities of one mention that were dropped from ``entities``. An index needs them."""

    @property
    def place(self) -> str:
        """How a message names this document."""
        return f"{self.origin}: document {self.id!r}" if self.origin else f"document {self.id!r}"

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.tokens or ()]

    def headings_at(self, character: int) -> tuple[str, ...]:
        """The title, then the headings of the sections that hold this character, outermost first.

        Args:
            character: An offset in the text.
        """
        above: list[Heading] = []
        for index in reversed(range(bisect_right(self.headings, character, key=attrgetter("start")))):
            if not above or self.headings[index].level < above[-1].level:
                above.append(self.headings[index])
                if above[-1].level == 1:
                    break
        texts = [heading.text for heading in reversed(above)]
        return (self.title, *texts) if self.title and self.title not in texts[:1] else tuple(texts)

    def question(self, *, given: bool) -> "Document":
        """The document without its answers.

        Args:
            given: Whether to keep its mentions. If not, they must not even shape its tokens.
        """
        mentions = self.mentions if given else None
        return replace(self, entities=None, mentions=mentions, quotations=None, groups=None, named_singletons=())

    def of_types(self, types: Collection[str]) -> "Document":
        """The document with only the entities of these types, and their mentions.

        Args:
            types: Such as ``person``.
        """
        kept = self.keeping(lambda entity: entity.type in types)
        mentions = {mention for entity in kept.entities or () for mention in entity.mentions}
        return replace(kept, mentions=tuple(sorted(mentions)))

    def keeping(self, wanted: Callable[[Entity], bool]) -> "Document":
        """The document with only the wanted entities, and its quotations' speakers renumbered to match.

        Args:
            wanted: Says whether to keep an entity.
        """
        entities = self.entities or ()
        kept = [index for index, entity in enumerate(entities) if wanted(entity)]
        new_index = {old: new for new, old in enumerate(kept)}

        def renumbered(quotation: Quotation) -> Quotation:
            if quotation.speaker is None:
                return quotation
            name = quotation.speaker_name or entities[quotation.speaker].name or None
            return replace(quotation, speaker=new_index.get(quotation.speaker), speaker_name=name)

        quotations = None if self.quotations is None else tuple(map(renumbered, self.quotations))
        return replace(self, entities=tuple(entities[index] for index in kept), quotations=quotations)

    def token_span(self, start: int, end: int) -> Span:
        """The tokens that overlap the given characters.

        Args:
            start: The first character.
            end: The one after the last.
        """
        tokens = self.tokens or ()
        return bisect_right(tokens, start, key=itemgetter(1)), bisect_left(tokens, end, key=itemgetter(0))

    def mention(self, start: int, end: int, *, head: Span | None = None, confidence: float | None = None) -> Mention:
        """The mention of the given characters, with its text and tokens filled in.

        Args:
            start: The first character.
            end: The one after the last.
            head: The characters of its head word.
            confidence: The estimated probability that its link is right.
        """
        first, last = (None, None) if self.tokens is None else self.token_span(start, end)
        return Mention(start, end, self.text[start:end], first, last, head, confidence)


class HasDocument(Protocol):
    """A resolver's result."""

    @property
    def document(self) -> Document: ...


def document_of(item: Document | HasDocument) -> Document:
    document = getattr(item, "document", item)
    if not isinstance(document, Document):
        raise CorefnnError(f"expected a resolver's result or a Document, not a {type(item).__name__}")
    return document
