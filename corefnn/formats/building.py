"""What the readers share: laying words out as text, and attaching annotation."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from corefnn.document import MAX_CHARACTERS, Document, Entity, Heading, Mention, Span, Turn
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.text.prose import unmarked

_GENRE_IN_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|(bc|bn|mz|nw|pt|tc|wb)/")


@dataclass(frozen=True)
class Source:
    """What a reader leaves in ``Document.source`` for the writers."""

    tokens: tuple[Span, ...] | None = None
    """The input's own tokens; None where they are a parser's."""
    entities: tuple[Entity, ...] | None = None
    """The annotation as it was read, to tell whether it has changed."""
    extras: str = ""
    """What only the same format can hold, in words for a warning."""
    fields: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """What a file says of itself, such as an e-mail's sender. Its record gets them."""
    encoding: str | None = field(default=None, kw_only=True)
    """That of a page, which may declare it, and so must be written in it again."""

    def is_unchanged(self, document: Document) -> bool:
        """Whether no engine has seen the document since. Its entities can't tell alone, where there are none."""
        return document.entities is self.entities and document.tokens is self.tokens


class TextBuilder:
    """Joins words into a document's text, noting where each one falls."""

    def __init__(self, id: str, origin: str) -> None:
        self.id, self.origin = id, origin
        self.length = 0
        self.tokens: list[Span] = []
        self._pieces: list[str] = []
        self._sentences: list[int] = []
        self._speakers: list[str | None] = []

    def add(self, word: str, space: str | None, speaker: str | None, starts_sentence: bool) -> None:
        """Add a word after the given space. The usual one is a blank, or a line break between speakers."""
        if space is None:
            space = "" if not self.tokens else " " if speaker == self._speakers[-1] else "\n"
        if starts_sentence:
            self._sentences.append(len(self.tokens))
        start = self.length + len(space)
        self.length = start + len(word)
        check_length(self.length, self.origin or self.id)
        self.tokens.append((start, self.length))
        self._pieces += space, word
        self._speakers.append(speaker)

    def document(self, ending: str = "") -> Document:
        tokens = tuple(self.tokens)
        return Document(
            self.id,
            "".join(self._pieces) + ending,
            tokens,
            tuple(self._sentences),
            turns_of(tokens, self._speakers),
            genre=genre_in(self.id),
            origin=self.origin,
            source=Source(tokens),
        )


def from_words(
    id: str,
    sentences: Sequence[Sequence[str]],
    speakers: Sequence[str | Sequence[str | None] | None] | None = None,
    origin: str = "",
) -> Document:
    """A document of the given words.

    Args:
        id: The document's.
        sentences: Lists of words, which are never tokenized again.
        speakers: For each sentence, one name, or one for each word.
        origin: How messages name the document, such as ``file:line``.
    """
    builder = TextBuilder(id, origin)
    names = iter(speakers_by_word(sentences, speakers, origin or id))
    for sentence in sentences:
        for index, word in enumerate(sentence):
            if not isinstance(word, str) or not word:
                raise CorefnnError(f"{origin or id}: token {len(builder.tokens)} is {brief(word)}, not a word")
            builder.add(word, None, next(names), index == 0)
    return builder.document()


def speakers_by_word(sentences: Sequence[Sequence[str]], speakers: object, place: str) -> list[str | None]:
    lengths = [len(sentence) for sentence in sentences]
    if speakers is None or speakers == []:
        return [None] * sum(lengths)
    names: list[object] | None = None
    if isinstance(speakers, list | tuple) and len(speakers) == len(sentences):
        rows = [s if isinstance(s, list | tuple) else [s] * n for s, n in zip(speakers, lengths, strict=True)]
        if [len(row) for row in rows] == lengths:
            names = [name for row in rows for name in row]
    elif isinstance(speakers, list | tuple) and len(speakers) == sum(lengths):
        names = list(speakers)
    if names is None or not all(isinstance(name, str | int | None) for name in names):
        raise CorefnnError(
            f"{place}: 'speakers' must list one name for each of the {len(lengths)} sentences "
            f"or of the {sum(lengths)} tokens"
        )
    return [speaker_name(name) for name in names]


def speaker_name(name: object) -> str | None:
    """The speaker as a string, or None for the marks that stand for an unknown one."""
    speaker = "" if name is None else str(name).strip()
    return None if speaker in ("", "-", "_") else speaker


def turns_of(tokens: Sequence[Span], speakers: Sequence[str | None]) -> tuple[Turn, ...]:
    turns, first = [], 0
    for speaker, run in groupby(speakers):
        end = first + len(list(run))
        if speaker is not None:
            turns.append(Turn(tokens[first][0], tokens[end - 1][1], speaker))
        first = end
    return tuple(turns)


def annotate(document: Document, entities: Iterable[Entity]) -> Document:
    """The document with these entities and their mentions, all in text order."""
    tidy, repeated = [], []
    for entity in entities:
        counts = Counter(entity.mentions)
        repeated += [mention for mention, count in counts.items() if count > 1]
        if counts:
            tidy.append(replace(entity, mentions=tuple(sorted(counts))))
    tidy.sort(key=lambda entity: entity.mentions[0])
    counts = Counter(mention for entity in tidy for mention in entity.mentions)
    _warn_of(document, repeated, "listed twice in one entity, and read once")
    _warn_of(document, [mention for mention, count in counts.items() if count > 1], "in more than one entity")
    return replace(document, mentions=tuple(sorted(counts)), entities=tuple(tidy))


def _warn_of(document: Document, mentions: list[Mention], fault: str) -> None:
    if mentions:
        subject = f"and {len(mentions) - 1} more spans are" if mentions[1:] else "is"
        message = f"{document.place}: {brief(mentions[0].text)} {subject} {fault}"
        warnings.warn(message, CorefnnWarning, stacklevel=2)


def with_headings(document: Document, headings: Iterable[tuple[Span, int]]) -> Document:
    """The document with headings at these characters and levels. Its markup must be known already."""
    found = (Heading(*span, level, " ".join(unmarked(document, *span).split())) for span, level in headings)
    return replace(document, headings=tuple(heading for heading in found if heading.text))


def genre_in(id: str) -> str | None:
    """The genre that a GUM or OntoNotes id names."""
    match = _GENRE_IN_ID.match(id)
    return (match[1] or match[2]) if match else None


def check_length(characters: int, place: object) -> None:
    if characters > MAX_CHARACTERS:
        raise CorefnnError(f"{place}: the document is over {MAX_CHARACTERS:,} characters long; split it")


def brief(value: object) -> str:
    """A value as a message quotes it."""
    quoted = repr(value)
    return quoted if len(quoted) <= 50 else quoted[:47] + "..."


def listing(names: Iterable[object]) -> str:
    """Fields or columns as a message lists them."""
    return some_of([brief(name) for name in names], most=40) or "none"


def some_of(items: Sequence[object], most: int = 5) -> str:
    """The first few, and how many more there are."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most} more" if items[most:] else "")
