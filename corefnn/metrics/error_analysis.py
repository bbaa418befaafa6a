"""Finds a response's missed and wrong mentions and links."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from corefnn.document import Document, Mention
from corefnn.metrics import Settings, match_mentions
from corefnn.metrics.scoring import scored_part

KINDS = {
    "missed mention": "in the key, and not in the response",
    "wrong mention": "in the response, and not in the key",
    "missed link": "both have the mention, but the response joins it to none of its earlier key mentions",
    "wrong link": "both have the mention, but the key doesn't join it to the one before it in the response",
}
TYPES = ("name", "common noun", "1st/2nd pronoun", "3rd pronoun", "other")
DISTANCES = ("same sentence", "1 sentence", "2-4 sentences", "5+ sentences")


@dataclass(frozen=True)
class Error:
    kind: str
    type: str
    document: Document
    mention: Mention
    antecedent: Mention | None = None
    distance: str | None = None


def disagreements(
    key: Document, response: Document, settings: Settings
) -> Iterator[tuple[str, Mention, Mention | None]]:
    """Each error's kind, its mention and, for a link, the antecedent."""
    key, response = scored_part(key, settings), scored_part(response, settings)
    twins = match_mentions(key, response, settings.match)
    key_entity = {mention: number for number, entity in enumerate(key.entities or ()) for mention in entity.mentions}
    response_entity = {
        twins[m]: number for number, entity in enumerate(response.entities or ()) for m in entity.mentions if m in twins
    }
    for entity in key.entities or ():
        joined: set[int] = set()
        for previous, mention in pairwise((None, *entity.mentions)):
            assert mention is not None
            if mention not in response_entity:
                yield "missed mention", mention, None
                continue
            if previous is not None and response_entity[mention] not in joined:
                yield "missed link", mention, previous
            joined.add(response_entity[mention])
    for entity in response.entities or ():
        yield from (("wrong mention", mention, None) for mention in entity.mentions if mention not in twins)
        for previous, mention in pairwise(entity.mentions):
            if mention in twins and (
                previous not in twins or key_entity[twins[previous]] != key_entity[twins[mention]]
            ):
                yield "wrong link", mention, previous
