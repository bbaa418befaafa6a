"""Sorts a response's errors by kind, by the type of the mention, and by distance."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from corefnn.document import Document, Mention
from corefnn.metrics import Settings, match_mentions
from corefnn.metrics.scoring import scored_part
from corefnn.parsed.syntax.mentions import describe
from corefnn.parsed.syntax.parse import Parse
from corefnn.scorers.attributes import Kind, Mentions

KINDS = {
    "missed mention": "in the key, and not in the response",
    "wrong mention": "in the response, and not in the key",
    "missed link": "both have the mention, but the response joins it to none of its earlier key mentions",
    "wrong link": "both have the mention, but the key doesn't join it to the one before it in the response",
}
TYPES = ("name", "common noun", "1st/2nd pronoun", "3rd pronoun", "other")
DISTANCES = ("same sentence", "1 sentence", "2-4 sentences", "5+ sentences")
_DISTANCE_BOUNDS = (0, 1, 4)


@dataclass(frozen=True)
class Error:
    kind: str
    type: str
    document: Document
    mention: Mention
    antecedent: Mention | None = None
    distance: str | None = None


def find_errors(key: Document, response: Document, parse: Parse, settings: Settings) -> list[Error]:
    """The response must be aligned to the key, and the parse be of the key's text."""
    faults = list(_faults(scored_part(key, settings), scored_part(response, settings), settings))
    if not len(parse):
        return []
    starts = [start for start, _ in parse.offsets]

    def tokens(mention: Mention) -> tuple[int, int]:
        first = max(bisect_right(starts, mention.start) - 1, 0)
        return first, max(bisect_left(starts, mention.end), first + 1)

    errors = []
    described = describe(parse, [tokens(mention) for _, mention, _ in faults]).table.tolist()
    for (kind, mention, antecedent), row in zip(faults, described, strict=True):
        m: Mentions[int] = Mentions(*row)
        type = TYPES[{Kind.NAME: 0, Kind.NOMINAL: 1, Kind.PRONOUN: 2 + (m.person == 3), Kind.OTHER: 4}[Kind(m.kind)]]
        apart = m.sentence - parse.sentences[tokens(antecedent or mention)[0]]
        distance = DISTANCES[bisect_left(_DISTANCE_BOUNDS, apart)] if antecedent else None
        errors.append(Error(kind, type, key, mention, antecedent, distance))
    return sorted(errors, key=lambda error: error.mention)


def _faults(key: Document, response: Document, settings: Settings) -> Iterator[tuple[str, Mention, Mention | None]]:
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
