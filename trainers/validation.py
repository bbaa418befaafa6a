"""Scores any engine's predictions against annotated documents, and calibrates its confidences on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from corefnn import metrics
from corefnn.decoding.calibration import Calibration
from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.metrics.confidence import calibration_error
from corefnn.pipeline import Prediction, Scored, analysis
from corefnn.result import assemble
from corefnn.support.keys import pair_key
from corefnn.trainers.data.sources import Source, read_source

_SHARED_PRECISION, _OWN_PRECISION = 2.0, 10.0


class Answer(NamedTuple):
    key: Document
    response: Document
    prediction: Prediction

    @classmethod
    def of(cls, key: Document, prediction: Prediction) -> "Answer":
        found = analysis(prediction, singletons=True)
        return cls(key, assemble(prediction.scored.document, found, singletons=True).document, prediction)


class LabelledKey:
    """An annotation as labels, against which many partitions of the same ``M`` mentions are cheap to score."""

    def __init__(
        self, gold: Sequence[Mapping[Span, int]], found: Sequence[Sequence[Span]], settings: metrics.Settings
    ) -> None:
        """For each document, its `annotated_spans` and the token spans of the mentions found."""
        twins, missed = [], []  # each with its document's number
        for number, (annotated, spans) in enumerate(zip(gold, found, strict=True)):
            rest = {span: pair_key(number, entity) for span, entity in annotated.items()}
            twins += [(number, rest.pop(span, -1)) for span in spans]
            missed += [(number, label) for label in rest.values()]
        self.settings, self._document_count = settings, len(gold)
        self._documents, labels = np.array(twins + missed, np.int64).reshape(-1, 2).T
        self.entities = np.where(labels >= 0, labels, -1 - np.arange(len(labels)))[: len(twins)]
        """``[M]``, with the documents end to end. A wrong mention is an entity of its own."""
        self.labels = np.where(_alone(labels) & (settings.singletons == "drop"), -1, labels)
        """For the mentions found, and then for those missed. One that the key doesn't score has -1."""

    @classmethod
    def of(cls, keys: Sequence[Document], scored: Sequence[Scored], settings: metrics.Settings) -> "LabelledKey":
        gold = [annotated_spans(key, own.document) for key, own in zip(keys, scored, strict=True)]
        return cls(gold, [[profile.phrase[:2] for profile in own.profiles] for own in scored], settings)

    def response(self, labels: np.ndarray) -> np.ndarray:
        """A partition's ``[M]`` labels, in step with the key's."""
        is_twinless = self.settings.drop_twinless_singletons & (self.labels[: len(labels)] < 0)
        unscored = _alone(labels) & (is_twinless | (self.settings.singletons == "drop"))
        return np.pad(np.where(unscored, -1, labels), (0, len(self.labels) - len(labels)), constant_values=-1)

    def f1(self, labels: np.ndarray, metric: str) -> float:
        score = metrics.report(metrics.count_partitions(self.labels, self.response(labels)))[metric]
        return score if metric == "conll" else score["f1"]

    def counts_by_document(self, labels: np.ndarray) -> np.ndarray:  # [M] -> [documents, SIZE]
        response = self.response(labels)
        parts = (self._documents == number for number in range(self._document_count))
        return np.stack([metrics.count_partitions(self.labels[own], response[own]).array for own in parts])


class JudgedLinks(NamedTuple):
    """``L`` predicted links, with the inputs of calibration."""

    evidence: np.ndarray  # [L, columns]
    rows: np.ndarray  # [L]
    right: np.ndarray  # [L]


def read_keys(source: Source, data: str) -> list[Document]:
    keys = read_source(source, data)
    for key in keys:
        if key.entities is None:
            raise CorefnnError(f"{key.place} has no annotated entities to score against")
    return keys


def annotated_spans(key: Document, tokenized: Document) -> dict[Span, int]:
    """The number of each annotated mention's entity, by the tokens that an engine has there."""
    return {
        tokenized.token_span(mention.start, mention.end): number
        for number, entity in enumerate(key.entities or ())
        for mention in entity.mentions
    }


def report(answers: Iterable[Answer], settings: metrics.Settings) -> dict[str, Any]:
    counts = (metrics.count(key, response, settings) for key, response, _ in answers)
    return metrics.report(sum(counts, metrics.Counts()))


def judge_links(answers: Sequence[Answer]) -> JudgedLinks:
    columns = []
    for answer in answers:
        scored, mentions, partition, *_ = answer.prediction
        spans, previous = annotated_spans(answer.key, scored.document), partition.previous
        entities = np.array([spans.get(profile.phrase[:2], -1) for profile in scored.profiles], np.int64)
        right = (entities >= 0) & (entities == entities[previous])
        is_linked = previous != np.arange(len(previous))
        columns.append(
            [own[is_linked] for own in (*scored.calibration.evidence(scored.links, mentions, partition), right)]
        )
    return JudgedLinks(*map(np.concatenate, zip(*columns, strict=True)))


def calibrate(start: Calibration, links: JudgedLinks) -> tuple[Calibration, float]:
    """The fitted calibration, and its error on the same links.

    A prior keeps each kind of mention's weights near shared ones, and those near ``start``, so a few links suffice.
    """
    kinds, columns = start.weights.shape
    # Each link's evidence counts toward a change that all kinds share, and toward its own kind's weights.
    applies = np.insert(np.eye(kinds), 0, 1, axis=1)[links.rows]  # [L, 1 + kinds]
    inputs = (applies[:, :, None] * links.evidence[:, None]).reshape(-1, (1 + kinds) * columns)
    precision = np.repeat([_SHARED_PRECISION, *[_OWN_PRECISION] * kinds], columns)
    weights = logistic_regression(inputs, links.right, np.append(np.zeros(columns), start.weights), precision)
    fitted = Calibration(start.columns, weights[:columns] + weights[columns:].reshape(kinds, columns))
    confidences = fitted.probabilities(links.evidence, links.rows)
    return fitted, calibration_error(list(zip(confidences.tolist(), links.right.tolist(), strict=True)))


def logistic_regression(
    inputs: np.ndarray, right: np.ndarray, prior: np.ndarray, precision: np.ndarray | float
) -> np.ndarray:  # [N, E], [N], [E], [E] -> [E]
    """The most probable weights under a Gaussian prior around ``prior``. scikit-learn's is always around zero."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, shift = inputs @ weights, weights - prior
        value = (np.logaddexp(0, logits) - right * logits).sum() + (precision * shift) @ shift / 2
        return value, inputs.T @ (expit(logits) - right) + precision * shift

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x


def _alone(labels: np.ndarray) -> np.ndarray:
    _, inverse, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return sizes[inverse] == 1
