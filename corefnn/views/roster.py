"""A document's entities, numbered by frequency."""

import re
from collections import Counter
from typing import NamedTuple

from corefnn.document import Document, Mention
from corefnn.support.files import printable

LONGEST_PHRASE = 60
LINE_END = re.compile(r"\r\n?|[\v\f\x85]")


class Listed(NamedTuple):
    number: int
    name: str
    type: str
    mentions: tuple[Mention, ...]
    wordings: str
    """The commonest wordings with their counts, as ``she (4) | Ingrid``; empty if there is only the name."""


def roster(document: Document, wordings: int) -> list[Listed]:
    """The most frequent entity is number 1; of equals, the one mentioned first comes first."""
    entities = [entity for entity in document.entities or () if entity.mentions]
    entities.sort(key=lambda entity: (-len(entity.mentions), entity.mentions[0].start))
    listed = []
    for number, entity in enumerate(entities, 1):
        counts = Counter(phrase(_words(document, mention)) for mention in entity.mentions)
        name = phrase(entity.name) or next(iter(counts))
        shown = [text if n == 1 else f"{text} ({n:,})" for text, n in counts.most_common(wordings)]
        if len(counts) > wordings:
            shown.append(f"and {len(counts) - wordings:,} more")
        summary = "" if counts.keys() == {name} else " | ".join(shown)
        listed.append(Listed(number, name, phrase(entity.type or ""), entity.mentions, summary))
    return listed


def summary(entities: list[Listed]) -> str:
    if not entities:
        return "No entities"
    mentions = sum(len(entity.mentions) for entity in entities)
    return (
        f"{len(entities):,} {'entity' if len(entities) == 1 else 'entities'}, "
        f"{mentions:,} {'mention' if mentions == 1 else 'mentions'}"
    )


def displayable(text: str) -> str:
    """Text with plain line ends and no other control characters than tabs."""
    return printable(LINE_END.sub("\n", text))


def phrase(text: str) -> str:
    """Text made fit for part of one line."""
    line = " ".join(text.split())
    return printable(line if len(line) <= LONGEST_PHRASE else line[: LONGEST_PHRASE - 3] + "...")


def pieces(mention: Mention) -> list[tuple[int, int]]:
    """The stretches of text that a mention covers."""
    edges = [mention.start, *(edge for gap in mention.gaps for edge in gap), mention.end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _words(document: Document, mention: Mention) -> str:
    return " ... ".join(document.text[start:end] for start, end in pieces(mention)).strip() or "(unspoken)"
