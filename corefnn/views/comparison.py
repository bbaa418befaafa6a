"""A key and its response, numbered alike, with what each of them makes of an error's mention."""

from collections import Counter
from itertools import count
from typing import NamedTuple

from corefnn.document import Document, Mention
from corefnn.metrics import Settings, match_mentions
from corefnn.metrics.error_analysis import Error
from corefnn.metrics.scoring import scored_part
from corefnn.views.entity_list import ListedEntity, listed_entities
from corefnn.views.marks import Marked

SIDES = ("Key", "Response")


class Assignment(NamedTuple):
    """The entity and the antecedent that one side gives a mention."""

    entity: int
    mention: Mention
    antecedent: Mention | None


class Side:
    def __init__(self, entities: list[ListedEntity]) -> None:
        self.marked = [Marked(entity.number, mention) for entity in entities for mention in entity.mentions]
        assignments = [
            Assignment(entity.number, mention, previous)
            for entity in entities
            for previous, mention in zip((None, *entity.mentions), entity.mentions, strict=False)
        ]
        self._by_mention = {assignment.mention: assignment for assignment in assignments}
        self._by_link = {(assignment.mention, assignment.antecedent): assignment for assignment in assignments}

    def assignment(self, mention: Mention | None, antecedent: Mention | None = None) -> Assignment | None:
        """The antecedent tells apart the assignments of a span that is in several entities."""
        if mention is None:
            return None
        return self._by_link.get((mention, antecedent)) or self._by_mention.get(mention)


class Comparison:
    """Only what is scored. The response must be aligned to the key."""

    def __init__(self, key: Document, response: Document, settings: Settings) -> None:
        self.document = key
        key, response = scored_part(key, settings), scored_part(response, settings)
        self._in_key = match_mentions(key, response, settings.match)
        self._in_response = {twin: mention for mention, twin in self._in_key.items()}
        wanted = listed_entities(key, wordings=0)
        self.sides = Side(wanted), Side(self._numbered_like(wanted, listed_entities(response, wordings=0)))

    def assignments(self, error: Error) -> tuple[Assignment | None, Assignment | None]:
        """The key's and the response's; None for the side that lacks the mention."""
        key, response = self.sides
        if side_of(error) == 0:
            return key.assignment(error.mention, error.antecedent), response.assignment(
                self._in_response.get(error.mention)
            )
        return key.assignment(self._in_key.get(error.mention)), response.assignment(error.mention, error.antecedent)

    def _numbered_like(self, wanted: list[ListedEntity], given: list[ListedEntity]) -> list[ListedEntity]:
        """Pairs that share the most mentions share a number; the response's other entities get new ones."""
        owners = {mention: entity.number for entity in wanted for mention in entity.mentions}
        shared = Counter(
            (entity.number, owners[self._in_key[mention]])
            for entity in given
            for mention in entity.mentions
            if mention in self._in_key
        )
        numbers: dict[int, int] = {}
        taken: set[int] = set()
        for (own, keys), _ in shared.most_common():
            if own not in numbers and keys not in taken:
                numbers[own] = keys
                taken.add(keys)
        unused = count(len(wanted) + 1)
        return [entity._replace(number=numbers.get(entity.number) or next(unused)) for entity in given]


def side_of(error: Error) -> int:
    """Whose mention an error names: what is missed is the key's (0), and what is wrong is the response's (1)."""
    return 0 if error.kind.startswith("missed") else 1
