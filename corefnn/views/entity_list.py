"""A document's entities, numbered by frequency, as every view lists them."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from corefnn.document import Document, Mention
from corefnn.views.display import counted, phrase, words_of


class ListedEntity(NamedTuple):
    number: int
    name: str
    type: str
    mentions: tuple[Mention, ...]
    wordings: str
    """The commonest wordings with their counts, as ``she (4) | Ingrid``; empty if there is only the name."""
    position: int
    """Its index among the document's entities."""


def listed_entities(document: Document, wordings: int, first: Container[int] = ()) -> list[ListedEntity]:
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
        listed.append(ListedEntity(number, name, phrase(entity.type or ""), entity.mentions, summary, position))
    return listed


def summary(entities: list[ListedEntity]) -> str:
    if not entities:
        return "No entities"
    mentions = sum(len(entity.mentions) for entity in entities)
    return f"{counted(len(entities), 'entity', 'entities')}, {counted(mentions, 'mention', 'mentions')}"
