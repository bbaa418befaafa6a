"""Turns the evidence on each link into a probability, by a logistic regression fitted on held-out documents.

A link is right if the mention and the one before it in its entity are both annotated, and corefer.
"""

import numpy as np

from corefnn.tuned.decoding.decode import Decoded
from corefnn.tuned.scoring import Scored

EVIDENCE = ("bias", "entity", "pair", "detection", "previous detection", "forced", "pronoun", "after pronoun")
UNFITTED = (0.0, 0.6, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0)
_SUREST = 8.0
_SHORTCUTS = 4


def evidence(scored: Scored, decoded: Decoded) -> np.ndarray:  # [M, len(EVIDENCE)]
    probability, forced = np.array(decoded.choices, float).reshape(-1, 2).T
    probability = probability.clip(1e-2, 1 - 1e-3)
    options, previous = scored.antecedents, decoded.previous
    pair = np.where(options.mentions == previous[:, None], options.scores, -np.inf).max(1).clip(-_SUREST / 2, _SUREST)
    detection = -np.logaddexp(0, -scored.reading.spans.logit)
    pronoun = np.array([profile.is_pronoun for profile in decoded.profiles])
    entity = np.log(probability / (1 - probability))
    columns = [np.ones_like(pair), entity, pair, detection, detection[previous], forced, pronoun, pronoun[previous]]
    return np.stack(columns, 1)


def confidences(scored: Scored, decoded: Decoded, weights: np.ndarray) -> np.ndarray:  # [M]
    return 1 / (1 + np.exp(-(evidence(scored, decoded) * weights).sum(1)))


def shortcuts(scored: Scored, decoded: Decoded) -> list[list[tuple[int, float]]]:
    """Each mention's surest links within its entity. A doubtful mention in mid-chain then needn't taint the rest.

    Each is weighed against all the options outside the entity, with no help from the entity's other members.
    """
    options = scored.antecedents
    inside = (decoded.first[options.mentions] == decoded.first[:, None]) & np.isfinite(options.scores)
    rows, columns = np.nonzero(inside & (inside.cumsum(1) <= _SHORTCUTS))
    rivals = np.logaddexp.reduce(np.where(inside, -np.inf, options.scores), axis=1, initial=0)  # 0 is "new entity"
    probabilities = np.exp(-np.logaddexp(0, rivals[rows] - options.scores[rows, columns]))
    found: list[list[tuple[int, float]]] = [[] for _ in decoded.choices]
    for row, link in zip(
        rows.tolist(), zip(options.mentions[rows, columns].tolist(), probabilities.tolist(), strict=True), strict=True
    ):
        found[row].append(link)
    return found
