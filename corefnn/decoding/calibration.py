"""Turns the evidence on each link into a probability, by a logistic regression fitted on held-out documents.

A link is right if the mention and the one before it in its entity are both annotated, and corefer.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from corefnn.scores import LinkScores, MentionTable, Partition

TUNED_EVIDENCE = ("bias", "entity", "pair", "detection", "previous detection", "forced", "pronoun", "after pronoun")
PARSED_EVIDENCE = ("bias", "unforced entity", "detection", "previous detection", "skips", "forced")
"""What each engine's stored weights are for, in their order."""

_SUREST = 8.0
_DIRECT_LINKS = 4


@dataclass(frozen=True, eq=False)
class Calibration:
    columns: tuple[str, ...]
    weights: np.ndarray  # [1 or kinds of mention, columns]

    def __call__(self, links: LinkScores, mentions: MentionTable, partition: Partition) -> np.ndarray:  # [M]
        return self.probabilities(*self.evidence(links, mentions, partition))

    def probabilities(self, evidence: np.ndarray, rows: np.ndarray) -> np.ndarray:  # [M]
        return np.exp(-np.logaddexp(0, -(evidence * self.weights[rows]).sum(1)))

    def evidence(
        self, links: LinkScores, mentions: MentionTable, partition: Partition
    ) -> tuple[np.ndarray, np.ndarray]:
        """The ``[M, columns]`` inputs of the regression, and the ``[M]`` row of weights for each mention."""
        previous, kinds = partition.previous, mentions.column("kind").astype(np.int64)
        pair = np.where(links.candidates == previous[:, None], links.log_odds, -np.inf).max(1)
        detection, is_pronoun = -np.logaddexp(0, -links.detection), mentions.column("is_pronoun")
        known = {
            "bias": np.ones(len(links)),
            "entity": (partition.log_odds - links.link_bias).clip(-math.log(99), math.log(999)),
            "unforced entity": partition.log_odds.clip(-_SUREST, _SUREST) * ~partition.forced,
            "pair": (pair - links.link_bias).clip(-_SUREST / 2, _SUREST),
            "detection": detection,
            "previous detection": detection[previous],
            "forced": partition.forced,
            "skips": previous != partition.antecedents,
            "pronoun": is_pronoun,
            "after pronoun": is_pronoun[previous],
        }
        return np.stack([known[name] for name in self.columns], 1), kinds.clip(max=len(self.weights) - 1)


def direct_links(links: LinkScores, partition: Partition) -> dict[int, list[tuple[int, float]]]:
    """Each mention's surest links within its entity. A doubtful mention in mid-chain then needn't taint the rest.

    Each is weighed against all the options outside the entity, with no help from the entity's other members.
    """
    inside = (partition.labels[links.candidates] == partition.labels[:, None]) & np.isfinite(links.log_odds)
    surest = np.nonzero(inside & (inside.cumsum(1) <= _DIRECT_LINKS))
    probabilities = np.exp(-np.logaddexp(0, links.log_odds_outside(inside)[surest[0]] - links.log_odds[surest]))
    found = defaultdict(list)
    for mention, antecedent, probability in zip(
        surest[0].tolist(), links.candidates[surest].tolist(), probabilities.tolist(), strict=True
    ):
        found[mention].append((antecedent, probability))
    return found
