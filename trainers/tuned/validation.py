"""Scores a tuned engine on the dev documents, and calibrates it on them."""

from collections.abc import Sequence
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from corefnn import metrics
from corefnn.document import Document
from corefnn.engine import Request
from corefnn.errors import CorefnnError
from corefnn.metrics.confidence import calibration_error
from corefnn.metrics.naming import score_naming
from corefnn.result import assemble
from corefnn.trainers.data.sources import read_source
from corefnn.trainers.tuned.config import Config, SchemeSource
from corefnn.tuned.confidence import evidence
from corefnn.tuned.engine import TunedEngine, Worked

_FEWEST_OF_EACH = 30
"""Right links, and wrong ones, that a calibration needs."""


class Answer(NamedTuple):
    key: Document
    response: Document
    worked: Worked | None


class Judged(NamedTuple):
    """How an engine does on one dev corpus."""

    scheme: str
    report: dict[str, Any]
    naming: dict[str, float] | None
    """None outside English, whose pronouns are the only ones that are judged."""
    calibration: list[float] | None
    calibration_error: float | None


def read_keys(source: SchemeSource, data: str) -> list[Document]:
    keys = read_source(source, data)
    for key in keys:
        if key.entities is None:
            raise CorefnnError(f"{key.place} has no annotated entities to score against")
    return keys


def settings_for(source: SchemeSource, config: Config) -> metrics.Settings:
    return metrics.Settings(singletons=source.singletons or config.singletons)


def answer(engine: TunedEngine, key: Document, scheme: str | None, *, given: bool) -> Answer:
    question = key.question(given=given)
    worked = engine.work(Request(question, given, scheme=scheme))
    return Answer(key, assemble(question, engine.analyse(worked, singletons=True), singletons=True).document, worked)


def judge(engine: TunedEngine, keys: Sequence[Document], source: SchemeSource, config: Config) -> Judged:
    answers = [answer(engine, key, source.scheme, given=config.mentions == "given") for key in keys]
    counts = (metrics.count(key, response, settings_for(source, config)) for key, response, _ in answers)
    language = mode(worked.language if worked else None for _, _, worked in answers)
    naming = None if language else score_naming((key, response) for key, response, _ in answers)
    scheme = source.scheme or config.default_scheme(language)
    return Judged(scheme, metrics.report(sum(counts, metrics.Counts())), naming, *_calibration(answers))


def _calibration(answers: Sequence[Answer]) -> tuple[list[float] | None, float | None]:
    """The weights, and their calibration error on the same links."""
    rows, verdicts = [], []
    for key, _, worked in answers:
        if worked:
            entities = _annotated_entities(key, worked)
            previous = worked.decoded.previous
            linked = previous != np.arange(len(previous))
            rows += evidence(worked.scored, worked.decoded)[linked].tolist()
            verdicts += ((entities >= 0) & (entities == entities[previous]))[linked].tolist()
    if min(verdicts.count(True), verdicts.count(False)) < _FEWEST_OF_EACH:
        return None, None
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, verdicts)
    error = calibration_error(list(zip(model.predict_proba(rows)[:, 1].tolist(), verdicts, strict=True)))
    return model.coef_[0].round(4).tolist(), error


def _annotated_entities(key: Document, worked: Worked) -> np.ndarray:  # [M]; -1 where the key lacks the mention
    owners = {
        worked.document.token_span(mention.start, mention.end): number
        for number, entity in enumerate(key.entities or ())
        for mention in entity.mentions
    }
    return np.array([owners.get(profile.phrase[:2], -1) for profile in worked.decoded.profiles], np.int64)
