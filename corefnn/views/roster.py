"""A document's entities, numbered by frequency, and its text made fit to show."""

import re
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from corefnn.document import Document, Mention
from corefnn.formats.writing import one_line, stretches
from corefnn.support.files import printable

LONGEST_PHRASE = 60
LINE_END = re.compile(r"\r\n?|[\v\f\x85]")
DIRECTION_MARK = re.compile(r"([\u202a-\u202e\u2066-\u2069])")


class Listed(NamedTuple):
    number: int
    name: str
    type: str
    mentions: tuple[Mention, ...]
    wordings: str
    """The commonest wordings with their counts, as ``she (4) | Ingrid``; empty if there is only the name."""
    position: int
    """Its index among the document's entities."""


def roster(document: Document, wordings: int, first: Container[int] = ()) -> list[Listed]:
    """The entities from the most frequent down, those at the positions in ``first`` before the others."""
    entities = {position: entity for position, entity in enumerate(document.entities or ()) if entity.mentions}

    def rank(position: int) -> tuple[bool, int, int]:
        mentions = entities[position].mentions
        return position not in first, -len(mentions), mentions[0].start

    listed = []
    for number, position in enumerate(sorted(entities, key=rank), 1):
        entity = entities[position]
        counts = Counter(phrase(words_of(document, mention)) for mention in entity.mentions)
        name = phrase(entity.name) or next(iter(counts))
        shown = [text if n == 1 else f"{text} ({n:,})" for text, n in counts.most_common(wordings)]
        if len(counts) > wordings:
            shown.append(f"and {len(counts) - wordings:,} more")
        summary = "" if counts.keys() == {name} else " | ".join(shown)
        listed.append(Listed(number, name, phrase(entity.type or ""), entity.mentions, summary, position))
    return listed


def summary(entities: list[Listed]) -> str:
    if not entities:
        return "No entities"
    mentions = sum(len(entity.mentions) for entity in entities)
    return f"{counted(len(entities), 'entity', 'entities')}, {counted(mentions, 'mention', 'mentions')}"


def counted(number: int, one: str, several: str) -> str:
    return f"{number:,} {one if number == 1 else several}"


def displayable(text: str) -> str:
    """Text with plain line ends and no other control characters than tabs."""
    return printable(LINE_END.sub("\n", text))


def displayable_in_html(text: str) -> str:
    """The same, but keeping direction marks, whose effect a browser ends with their paragraph."""
    return "".join(part if DIRECTION_MARK.match(part) else displayable(part) for part in DIRECTION_MARK.split(text))


def label(text: str) -> str:
    """The whole text on one line, without direction marks, which would reach into whatever follows it."""
    return printable(one_line(DIRECTION_MARK.sub("", text)))


def phrase(text: str) -> str:
    """A label cut short enough for part of a line."""
    line = label(text)
    return line if len(line) <= LONGEST_PHRASE else line[: LONGEST_PHRASE - 3] + "..."


def words_of(document: Document, mention: Mention) -> str:
    return " ... ".join(document.text[start:end] for start, end in stretches(mention)).strip() or "(unspoken)"
