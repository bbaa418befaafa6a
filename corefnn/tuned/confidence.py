"""Turns the evidence on each link into a probability, by a logistic regression fitted on held-out documents.

A link is right if the mention and the one before it in its entity are both annotated, and corefer.
"""

import numpy as np

from corefnn.tuned.decoding.decode import Decoded
from corefnn.tuned.scoring import Scored

EVIDENCE = ("bias", "entity", "pair", "detection", "previous detection", "forced", "pronoun", "after pronoun")
UNFITTED = (0.0, 0.6, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0)
_SUREST = 8.0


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
