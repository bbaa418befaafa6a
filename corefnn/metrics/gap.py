"""GAP's F1 (Webster et al. 2018): over the pairs of a pronoun and each of its two names."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from corefnn.document import Document, Mention
from corefnn.formats.gap import GapExample


def answers(example: GapExample, response: Document) -> tuple[bool, ...]:
    """Whether the response puts the pronoun in one entity with each name.

    GAP marks bare names, so a mention stands for a name if its head is inside it: "Dr. Sato, the dean" does
    for "Sato", and "Sato's aunt" doesn't.
    """

    def stands_for(mention: Mention, target: Mention) -> bool:
        start, end = mention.head or (mention.start, mention.end)
        return start < target.end and target.start < end

    together = [
        m
        for e in response.entities or ()
        if any(stands_for(m, example.pronoun) for m in e.mentions)
        for m in e.mentions
    ]
    return tuple(any(stands_for(mention, name) for mention in together) for name in example.names)


def score_gap(pairs: Iterable[tuple[GapExample, Document]]) -> dict[str, Any]:
    """In percent, overall and by the pronoun's gender; ``bias`` is feminine F1 over masculine."""
    tallies: dict[str, Counter[tuple[bool, bool]]] = {name: Counter() for name in ("overall", "masculine", "feminine")}
    for example, response in pairs:
        for group in ("overall", example.gender):
            tallies[group].update(zip(example.corefers, answers(example, response), strict=True))
    scores: dict[str, Any] = {}
    for group, tally in tallies.items():
        right, wanted, given = (
            tally[True, True],
            tally[True, True] + tally[True, False],
            tally[True, True] + tally[False, True],
        )
        scores[group] = {
            "recall": 100 * right / (wanted or 1),
            "precision": 100 * right / (given or 1),
            "f1": 200 * right / (wanted + given or 1),
        }
    return scores | {"bias": scores["feminine"]["f1"] / (scores["masculine"]["f1"] or float("inf"))}
