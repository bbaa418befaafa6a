"""Scores any engine's predictions against annotated documents, and calibrates its confidences on them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from corefnn import metrics
from corefnn.decoding.calibration import Calibration
from corefnn.document import Document
from corefnn.metrics.confidence import calibration_error
from corefnn.pipeline import Prediction, analysis
from corefnn.result import assemble

_SHARED_PENALTY, _OWN_PENALTY = 1.0, 5.0


class Answer(NamedTuple):
    key: Document
    response: Document
    prediction: Prediction

    @classmethod
    def of(cls, key: Document, prediction: Prediction) -> "Answer":
        found = analysis(prediction, singletons=True)
        return cls(key, assemble(prediction.scored.document, found, singletons=True).document, prediction)

    @property
    def entities(self) -> np.ndarray:  # [M]
        """The number of each predicted mention's annotated entity, or -1 where the key lacks the mention."""
        scored = self.prediction.scored
        owners = {
            scored.document.token_span(mention.start, mention.end): number
            for number, entity in enumerate(self.key.entities or ())
            for mention in entity.mentions
        }
        return np.array([owners.get(profile.phrase[:2], -1) for profile in scored.profiles], np.int64)


class JudgedLinks(NamedTuple):
    """``L`` predicted links, with the inputs of calibration."""

    evidence: np.ndarray  # [L, columns]
    rows: np.ndarray  # [L]
    right: np.ndarray  # [L]


def report(answers: Iterable[Answer], settings: metrics.Settings) -> dict[str, Any]:
    counts = (metrics.count(key, response, settings) for key, response, _ in answers)
    return metrics.report(sum(counts, metrics.Counts()))


def judge_links(answers: Sequence[Answer]) -> JudgedLinks:
    columns = []
    for answer in answers:
        scored, mentions, partition, *_ = answer.prediction
        entities, previous = answer.entities, partition.previous
        right = (entities >= 0) & (entities == entities[previous])
        is_linked = previous != np.arange(len(previous))
        columns.append(
            [own[is_linked] for own in (*scored.calibration.evidence(scored.links, mentions, partition), right)]
        )
    return JudgedLinks(*map(np.concatenate, zip(*columns, strict=True)))


def calibrate(start: Calibration, links: JudgedLinks) -> tuple[Calibration, float]:
    """The fitted calibration, and its error on the same links.

    A penalty keeps each kind of mention's weights near shared ones, and those near ``start``, so a few links suffice.
    """
    shape = (1 + len(start.weights), len(start.columns))  # the shared change, then each kind's
    penalty = np.array([_SHARED_PENALTY, *[_OWN_PENALTY] * len(start.weights)])[:, None]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        changes = flat.reshape(shape)
        logits = (links.evidence * (start.weights + changes[0] + changes[1:])[links.rows]).sum(1)
        slopes = links.evidence * (np.exp(-np.logaddexp(0, -logits)) - links.right)[:, None]
        gradient = 2 * penalty * changes
        gradient[0] += slopes.sum(0)
        np.add.at(gradient, 1 + links.rows, slopes)
        loss = (np.logaddexp(0, logits) - logits * links.right).sum() + (penalty * changes**2).sum()
        return loss, gradient.ravel()

    changes = minimize(objective, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
    fitted = Calibration(start.columns, start.weights + changes[0] + changes[1:])
    confidences = fitted.probabilities(links.evidence, links.rows)
    return fitted, calibration_error(list(zip(confidences.tolist(), links.right.tolist(), strict=True)))
