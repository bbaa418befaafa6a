"""The tuned engine: a document's words, and then the network's scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from corefnn import checkpoint
from corefnn.decoding.calibration import TUNED_EVIDENCE, Calibration
from corefnn.decoding.cluster_features import checked_weights
from corefnn.decoding.cluster_ranking import ClusterRanking
from corefnn.discourse import TaggedText, addressees_of
from corefnn.discourse.profiles import ForeignProfiler, Profiler, TypeScores
from corefnn.discourse.quotations import SpeakerScores
from corefnn.document import Document
from corefnn.engine import Request, own_mentions
from corefnn.pipeline import Pipeline, Scored
from corefnn.scores import LinkScores, RankerWeights
from corefnn.text.languages import check_language, foreign_language
from corefnn.text.names import Declared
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


def tokenized(
    document: Document, design: Design, vocabulary: Vocabulary, doc: Any = None
) -> tuple[Document, str | None]:
    """The document with its words, and its language if the design reads it as another than English."""
    if doc is not None and not design.multilingual:
        check_language(doc.lang_)
    if design.multilingual and (language := foreign_language(document.text, however_short=True)):
        return with_tokens(document, doc, vocabulary.tokenize), language
    return with_tokens(document, doc), None


class TunedEngine(Pipeline):
    def __init__(
        self,
        runtime: Runtime,
        calibration: Mapping[str, Sequence[float]],
        ranker: Mapping[str, RankerWeights] | None = None,
    ) -> None:
        """A scheme with no calibration borrows another's, and one with no ``ranker`` weights gets the fixed ones."""
        self.ranker = ranker or {}
        self.runtime, self.schemes, self.decoder = runtime, tuple(runtime.design.schemes), ClusterRanking()
        fallback = next(iter(calibration.values()), _UNFITTED)
        self.calibration = {
            scheme: Calibration(TUNED_EVIDENCE, np.array([calibration.get(scheme, fallback)]))
            for scheme in self.schemes
        }

    @property
    def on_gpu(self) -> bool:
        return self.runtime.on_gpu

    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        """Each document runs alone, so that its result never depends on the others."""
        return map(self._score, requests)

    def _score(self, request: Request) -> Scored:
        design = self.runtime.design
        document, language = tokenized(request.document, design, self.runtime.vocabulary, request.doc)
        scheme = request.scheme or design.default_scheme(language)
        if not document.tokens:
            nobody = SpeakerScores(*np.zeros((3, 0)))
            return Scored(document, TaggedText(), [], LinkScores.empty(), self.calibration[scheme], speakers=nobody)
        given, spans = own_mentions(document) if request.given else (None, None)
        passage = passage_of(document, own_spacing=request.document.tokens is None)
        network = score(self.runtime, passage, scheme, spans, language)
        scored = as_scored(document, network, self.calibration[scheme], request.declared, language)
        links = replace(
            scored.links, log_odds=scored.links.log_odds + design.link_bias, ranker_weights=self.ranker.get(scheme)
        )
        return replace(scored, links=links, given=given)


def as_scored(
    document: Document, network: NetworkScores, calibration: Calibration, declared: Declared, language: str | None
) -> Scored:
    """The network's arrays in the terms that every engine shares."""
    passage, reading, spans = network.passage, network.reading, network.reading.spans
    text = TaggedText(
        passage.words,
        [TAGS[tag] for tag in reading.tags.tolist()],
        [RELATIONS[relation] for relation in reading.relations.tolist()],
        reading.sentences.tolist(),
        passage.spaced,
        passage.breaks,
        passage.speakers,
        passage.quotations,
        addressees_of(document),
    )
    types = TypeScores(TYPES, reading.types)
    profiler = ForeignProfiler(text, declared, language, reading.zeros) if language else Profiler(text, declared)
    edges = zip(spans.start.tolist(), spans.end.clip(max=len(passage)).tolist(), spans.head.tolist(), strict=True)
    profiles = [
        own._replace(is_zero=True) if reading.is_zero(*own.phrase[:2]) else own for own in profiler(list(edges), types)
    ]
    return Scored(
        replace(document, sentences=tuple(np.flatnonzero(np.diff(reading.sentences, prepend=-1)).tolist())),
        text,
        profiles,
        LinkScores(*network.antecedents, spans.logit, reading.vectors),
        calibration,
        singleton_threshold=0,
        types=types,
        speakers=SpeakerScores(network.is_speech, *network.speakers),
        language=language,
    )
