"""The tuned engine: a document's words, and then the network's scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corefnn import checkpoint
from corefnn.decoding.calibration import TUNED_EVIDENCE, Calibration
from corefnn.decoding.cluster_ranking import ClusterRanking
from corefnn.decoding.ranker_weights import checked_weights
from corefnn.discourse import TaggedText, addressees_of
from corefnn.discourse.profiles import ForeignProfiler, Profiler, TypeScores
from corefnn.discourse.quotations import SpeakerScores
from corefnn.document import Document, Mention
from corefnn.engine import Request, own_mentions
from corefnn.pipeline import Pipeline, Scored
from corefnn.scores import LinkScores, RankerWeights
from corefnn.text.languages import check_language, foreign_language
from corefnn.text.names import Declared
from corefnn.text.rewriting.confidence import CONFIG_KEY
from corefnn.tuned.batch import Task
from corefnn.tuned.design import Design
from corefnn.tuned.labels import RELATIONS, TAGS, TYPES
from corefnn.tuned.passage import passage_of, with_tokens
from corefnn.tuned.runtime import Runtime, load_runtime
from corefnn.tuned.scoring import NetworkScores, score
from corefnn.tuned.storage import Stored
from corefnn.tuned.subwords import Vocabulary

_UNFITTED = (0.0, 0.6, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0)
"""The calibration of a checkpoint that had no dev documents."""


def load(folder: Path, device: Any) -> "TunedEngine":
    stored = Stored.open(folder)
    return TunedEngine(load_runtime(stored, device), stored.calibration, stored_ranker(stored))


def stored_ranker(stored: Stored) -> Mapping[str, RankerWeights]:
    """By scheme, the cluster ranker's weights."""
    return checked_weights(stored.config.get("ranker", {}), f"{stored.folder / checkpoint.CONFIG}: ranker")


def fitted_keys(stored: Stored) -> dict[str, Any]:
    """What config.json holds that was fitted on dev documents, and that a checkpoint made from this one inherits."""
    return {key: stored.config[key] for key in ("calibration", "ranker", CONFIG_KEY) if key in stored.config}


def tokenized(
    document: Document, design: Design, vocabulary: Vocabulary, doc: Any = None
) -> tuple[Document, str | None]:
    """The document with its words, and its language if the design reads it as another than English."""
    if doc is not None and not design.multilingual:
        check_language(doc.lang_)
    if design.multilingual and (language := foreign_language(document.text, however_short=True)):
        return with_tokens(document, doc, vocabulary.tokenize), language
    return with_tokens(document, doc), None


class _Prepared(NamedTuple):
    document: Document
    given: Sequence[Mention] | None
    task: Task


class TunedEngine(Pipeline):
    def __init__(
        self,
        runtime: Runtime,
        calibration: Mapping[str, Sequence[float]],
        ranker: Mapping[str, RankerWeights] | None = None,
    ) -> None:
        """A scheme with no ``ranker`` weights gets the fixed ones."""
        self.ranker = ranker or {}
        self.runtime, self.schemes, self.decoder = runtime, tuple(runtime.design.schemes), ClusterRanking()
        self.set_calibration(calibration)

    def set_calibration(self, calibration: Mapping[str, Sequence[float]]) -> None:
        """From the weights by scheme. A scheme with none borrows another's."""
        fallback = next(iter(calibration.values()), _UNFITTED)
        self.calibration = {
            scheme: Calibration(TUNED_EVIDENCE, np.array([calibration.get(scheme, fallback)]))
            for scheme in self.schemes
        }

    @property
    def on_gpu(self) -> bool:
        return self.runtime.on_gpu

    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        prepared = [self._prepare(request) for request in requests]
        scores = iter(score(self.runtime, [own.task for own in prepared if own.document.tokens]))
        yield from [
            self._scored(request, own, next(scores) if own.document.tokens else None)
            for request, own in zip(requests, prepared, strict=True)
        ]

    def _prepare(self, request: Request) -> _Prepared:
        design = self.runtime.design
        document, language = tokenized(request.document, design, self.runtime.vocabulary, request.doc)
        given, spans = own_mentions(document) if request.given else (None, None)
        passage = passage_of(document, own_spacing=request.document.tokens is None)
        return _Prepared(
            document, given, Task(passage, request.scheme or design.default_scheme(language), spans, language)
        )

    def _scored(self, request: Request, prepared: _Prepared, network: NetworkScores | None) -> Scored:
        design, (document, given, (_, scheme, _, language)) = self.runtime.design, prepared
        if network is None:
            nobody = SpeakerScores(*np.zeros((3, 0)))
            return Scored(document, TaggedText(), [], LinkScores.empty(), self.calibration[scheme], speakers=nobody)
        scored = as_scored(document, network, self.calibration[scheme], request.declared, language)
        links = replace(
            scored.links,
            log_odds=scored.links.log_odds + design.link_bias,
            ranker_weights=self.ranker.get(scheme),
            link_bias=design.link_bias,
        )
        return replace(scored, links=links, given=given)


def as_scored(
    document: Document, network: NetworkScores, calibration: Calibration, declared: Declared, language: str | None
) -> Scored:
    """The network's arrays in the terms that every engine shares."""
    passage, detection, spans = network.passage, network.detection, network.detection.spans
    text = TaggedText(
        passage.words,
        [TAGS[tag] for tag in detection.tags.tolist()],
        [RELATIONS[relation] for relation in detection.relations.tolist()],
        detection.sentences.tolist(),
        passage.spaced,
        passage.breaks,
        passage.speakers,
        passage.quotations,
        addressees_of(document),
    )
    types = TypeScores(TYPES, detection.types)
    profiler = ForeignProfiler(text, declared, language, detection.zeros) if language else Profiler(text, declared)
    edges = zip(spans.start.tolist(), np.minimum(spans.end, len(passage)).tolist(), spans.head.tolist(), strict=True)
    profiles = [
        own._replace(is_zero=True) if detection.is_zero(*own.phrase[:2]) else own
        for own in profiler(list(edges), types)
    ]
    starts = (word for word, (before, own) in enumerate(pairwise([-1, *text.sentences])) if before != own)
    return Scored(
        replace(document, sentences=tuple(starts)),
        text,
        profiles,
        LinkScores(*network.antecedents, spans.logit, detection.vectors),
        calibration,
        singleton_threshold=0,
        types=types,
        speakers=SpeakerScores(network.is_speech, *network.speakers),
        language=language,
    )
