"""The tuned engine as the resolver sees it: words, the network's scores, decoding, and confidences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corefnn.document import Document, Mention
from corefnn.engine import Analysis, Request, own_mentions
from corefnn.text.languages import check_language, foreign_language
from corefnn.tuned import confidence
from corefnn.tuned.assembly import analysis
from corefnn.tuned.decoding.decode import Decoded, decode
from corefnn.tuned.design import Design
from corefnn.tuned.passage import passage_of, with_tokens
from corefnn.tuned.runtime import Runtime
from corefnn.tuned.scoring import Scored, score
from corefnn.tuned.storage import Stored
from corefnn.tuned.subwords import Vocabulary

if TYPE_CHECKING:
    from corefnn.explanation import Explanation


def load(folder: Path, device: Any) -> "TunedEngine":
    stored = Stored.open(folder)
    return TunedEngine(_runtime(stored, device), stored.calibration)


def _runtime(stored: Stored, device: Any) -> Runtime:
    """An exported checkpoint that holds its own encoder is small, and so stays on the CPU unless a GPU is named."""
    if str(device).lower() != "cpu" and not (device in (None, "auto") and stored.is_exported and stored.is_whole):
        from corefnn.support.devices import choose_device

        device = choose_device(device)
    else:
        device = "cpu"
    if str(device) == "cpu" and stored.is_exported:
        from corefnn.tuned.onnx_runtime import OnnxRuntime

        return OnnxRuntime(stored)
    from corefnn.tuned.network import saving
    from corefnn.tuned.torch_runtime import TorchRuntime

    return TorchRuntime(saving.load(stored).to(device))


def tokenized(
    document: Document, design: Design, vocabulary: Vocabulary, doc: Any = None
) -> tuple[Document, str | None]:
    """The document with its words, and its language if the design reads it as another than English."""
    if doc is not None and not design.multilingual:
        check_language(doc.lang_)
    if design.multilingual and (language := foreign_language(document.text, however_short=True)):
        return with_tokens(document, doc, vocabulary.tokenize), language
    return with_tokens(document, doc), None


class Worked(NamedTuple):
    """One document, from its words to its entities."""

    document: Document
    scheme: str
    given: list[Mention] | None
    scored: Scored
    decoded: Decoded
    language: str | None


class TunedEngine:
    def __init__(self, runtime: Runtime, calibration: Mapping[str, Sequence[float]]) -> None:
        """A scheme with no calibration of its own borrows another's."""
        self.runtime, self.schemes = runtime, tuple(runtime.design.schemes)
        fallback = next(iter(calibration.values()), confidence.UNFITTED)
        self.calibration = {scheme: np.array(calibration.get(scheme, fallback)) for scheme in self.schemes}

    @property
    def on_gpu(self) -> bool:
        return self.runtime.on_gpu

    def resolve(self, requests: Sequence[Request]) -> list[Analysis]:
        """Each document runs alone, so that its result never depends on the others."""
        return [self.analyse(self.work(request), singletons=request.singletons) for request in requests]

    def explain(self, request: Request, at: int) -> "Explanation":
        from corefnn.tuned.explanation import explain

        return explain(request.document, self.work(request), at)

    def work(self, request: Request) -> Worked | None:
        """None for a text with no words."""
        document, language = tokenized(request.document, self.runtime.design, self.runtime.vocabulary, request.doc)
        if not document.tokens:
            return None
        given, spans = own_mentions(document) if request.given else (None, None)
        passage = passage_of(document, own_spacing=request.document.tokens is None)
        scheme = request.scheme or self.runtime.design.default_scheme(language)
        scored = score(self.runtime, passage, scheme, spans, language)
        decoded = decode(scored, request.declared, self.runtime.design.link_bias, language)
        return Worked(document, scheme, given, scored, decoded, language)

    def analyse(self, worked: Worked | None, *, singletons: bool) -> Analysis:
        if worked is None:
            return Analysis((), (), (), (), ())
        document, scheme, given, scored, decoded, language = worked
        confidences = confidence.confidences(scored, decoded, self.calibration[scheme]).tolist()
        found = analysis(document, scored, decoded, confidences, singletons=singletons, given=given)
        return replace(found, language=language)
