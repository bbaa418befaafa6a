"""Sorts a response's errors by the type of the mention and by distance, which take a parse to tell."""

from bisect import bisect_left, bisect_right

from corefnn.document import Document, Mention
from corefnn.metrics import Settings
from corefnn.metrics.error_analysis import DISTANCES, TYPES, Error, disagreements
from corefnn.parsed.attributes import Mentions
from corefnn.parsed.syntax.mentions import describe
from corefnn.parsed.syntax.parse import Parse
from corefnn.text.grammar import Kind

_DISTANCE_BOUNDS = (0, 1, 4)


def find_errors(key: Document, response: Document, parse: Parse, settings: Settings) -> list[Error]:
    """The response's errors, in text order. It must be aligned to the key, and the parse be of the key's text."""
    found = list(disagreements(key, response, settings))
    if not len(parse):
        return []
    starts = [start for start, _ in parse.offsets]

    def tokens(mention: Mention) -> tuple[int, int]:
        first = max(bisect_right(starts, mention.start) - 1, 0)
        return first, max(bisect_left(starts, mention.end), first + 1)

    errors = []
    described = describe(parse, [tokens(mention) for _, mention, _ in found]).table.tolist()
    for (kind, mention, antecedent), row in zip(found, described, strict=True):
        m: Mentions[int] = Mentions(*row)
        apart = m.sentence - parse.sentences[tokens(antecedent or mention)[0]]
        distance = DISTANCES[bisect_left(_DISTANCE_BOUNDS, apart)] if antecedent else None
        errors.append(Error(kind, _type(m), key, mention, antecedent, distance))
    return sorted(errors, key=lambda error: error.mention)


def _type(m: Mentions[int]) -> str:
    name, common_noun, speaker_pronoun, third_pronoun, other = TYPES
    if m.kind == Kind.PRONOUN:
        return third_pronoun if m.person == 3 else speaker_pronoun
    return {Kind.NAME: name, Kind.NOMINAL: common_noun}.get(Kind(m.kind), other)
