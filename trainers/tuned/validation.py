"""Scores a tuned engine on the dev documents, and calibrates it on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode
from typing import Any, NamedTuple

from corefnn import metrics
from corefnn.document import Document
from corefnn.engine import Request
from corefnn.metrics.naming import score_naming
from corefnn.pipeline import Scored
from corefnn.trainers.tuned.config import Config, SchemeSource
from corefnn.trainers.validation import Answer, calibrate, judge_links, report
from corefnn.tuned.engine import TunedEngine

_FEWEST_OF_EACH = 30
"""Right links, and wrong ones, that a calibration needs."""


class Judged(NamedTuple):
    """How an engine does on one dev corpus."""

    scheme: str
    report: dict[str, Any]
    naming: dict[str, float] | None
    """None outside English, whose pronouns are the only ones that are judged."""
    calibration: list[float] | None
    calibration_error: float | None


class ScoringOnce(TunedEngine):
    """Runs the network once on each document, while its ``ranker`` and ``calibration`` are fitted in turn."""

    def __init__(self, engine: TunedEngine) -> None:
        vars(self).update(vars(engine))
        self._kept: dict[tuple[Document, bool, str | None], Scored] = {}

    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        keys = [(request.document, request.given, request.scheme) for request in requests]
        new = {key: request for key, request in zip(keys, requests, strict=True) if key not in self._kept}
        for key, scored in zip(new, super().score(list(new.values())), strict=True):
            self._kept[key] = replace(scored, links=replace(scored.links, vectors=None))
        for request, scored in zip(requests, (self._kept[key] for key in keys), strict=True):
            scheme = request.scheme or self.runtime.design.default_scheme(scored.language)
            links = replace(scored.links, ranker_weights=self.ranker.get(scheme))
            yield replace(scored, links=links, calibration=self.calibration[scheme])


def settings_for(source: SchemeSource, config: Config) -> metrics.Settings:
    return metrics.Settings(singletons=source.singletons or config.singletons)


def judge(engine: TunedEngine, keys: Sequence[Document], source: SchemeSource, config: Config) -> Judged:
    given = config.mentions == "given"
    predictions = engine.predict([Request(key.question(given=given), given, scheme=source.scheme) for key in keys])
    answers = list(map(Answer.of, keys, predictions))
    language = mode(prediction.scored.language for _, _, prediction in answers)
    naming = None if language else score_naming((key, response) for key, response, _ in answers)
    scheme = source.scheme or config.default_scheme(language)
    judged = Judged(scheme, report(answers, settings_for(source, config)), naming, None, None)
    links = judge_links(answers)
    if min(links.right.sum(), (~links.right).sum()) < _FEWEST_OF_EACH:
        return judged
    fitted, error = calibrate(engine.calibration[scheme], links)
    return judged._replace(calibration=fitted.weights[0].round(4).tolist(), calibration_error=error)
