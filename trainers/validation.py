"""Scores any engine's predictions against annotated documents, and calibrates its confidences on them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from corefnn import metrics
from corefnn.decoding.calibration import Calibration
from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.metrics.confidence import calibration_error
from corefnn.pipeline import Prediction, Scored, analysis
from corefnn.result import assemble
from corefnn.support.keys import pair_key
from corefnn.trainers.data.sources import Source, read_source

_SHARED_PENALTY, _OWN_PENALTY = 1.0, 5.0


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

    def __init__(self, entities: np.ndarray, labels: np.ndarray, settings: metrics.Settings) -> None:
        """``entities`` has a label for each mention. ``labels`` has -1 for wrong ones, and then those missed."""
        self.entities, self.settings = entities, settings
        self.labels = np.where(_alone(labels) & (settings.singletons == "drop"), -1, labels)

    @classmethod
    def of(cls, keys: Sequence[Document], scored: Sequence[Scored], settings: metrics.Settings) -> "LabelledKey":
        """With the documents' mentions end to end."""
        found, missed = [], []
        for number, (key, own) in enumerate(zip(keys, scored, strict=True)):
            spans = annotated_spans(key, own.document)
            entities = (spans.pop(profile.phrase[:2], None) for profile in own.profiles)
            found += [-1 if entity is None else pair_key(number, entity) for entity in entities]
            missed += [pair_key(number, entity) for entity in spans.values()]
        distinct = [label if label >= 0 else -1 - mention for mention, label in enumerate(found)]
        return cls(np.array(distinct, np.int64), np.array(found + missed, np.int64), settings)

    def response(self, labels: np.ndarray) -> np.ndarray:
        """A partition's ``[M]`` labels, in step with the key's."""
        is_twinless = self.settings.drop_twinless_singletons & (self.labels[: len(labels)] < 0)
        unscored = _alone(labels) & (is_twinless | (self.settings.singletons == "drop"))
        return np.pad(np.where(unscored, -1, labels), (0, len(self.labels) - len(labels)), constant_values=-1)

    def f1(self, labels: np.ndarray, metric: str) -> float:
        score = metrics.report(metrics.count_partitions(self.labels, self.response(labels)))[metric]
        return score if metric == "conll" else score["f1"]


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


def _alone(labels: np.ndarray) -> np.ndarray:
    _, inverse, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return sizes[inverse] == 1
