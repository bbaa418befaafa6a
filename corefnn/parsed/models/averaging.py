"""Joins separately trained copies of a neural system by averaging their scores.

On a small corpus, runs from different seeds err differently, and beside a frozen encoder a copy costs little.
Their token vectors lie side by side, so each copy of a detector or a scorer reads its own share of the width.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.parsed.batch import Text
from corefnn.parsed.detectors import Detector, ScoredSpans
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.models import Model
from corefnn.parsed.models.supervised import Supervised
from corefnn.scorers import Batch, Rows, Scorer
from corefnn.support.registry import ENCODERS, MODELS, Spec


def build_linker(encoder: Spec | None, model: Spec, copies: int) -> tuple[Encoder | None, Model, int]:
    """An encoder if there is one, the model that reads it, and the width of one copy's vectors."""
    encoders = [ENCODERS.build(encoder) for _ in range(copies)] if encoder else []
    width = encoders[0].width if encoders else 0
    first, *others = (MODELS.build(model, width) for _ in range(copies))
    if not others:
        return (encoders[0] if encoders else None), first, width
    if not encoders or not isinstance(first, Supervised) or first.featurizer.lexical:
        raise CorefnnError("copies needs an encoder, and a supervised model without lexical features")
    first.scorer = Scorers([own.scorer for own in (first, *others)])
    return Encoders(encoders), first, width


class Encoders(Encoder):
    def __init__(self, copies: Sequence[Encoder]) -> None:
        super().__init__()
        self.copies, self._run = nn.ModuleList(copies), type(copies[0]).side_by_side
        self.width, self.reads_parser_vectors = len(copies) * copies[0].width, copies[0].reads_parser_vectors

    def forward(self, text: Text) -> Tensor:
        return self._run(self.copies, text)  # type: ignore[arg-type]


class Detectors(Detector):
    def __init__(self, copies: Sequence[Detector]) -> None:
        super().__init__()
        self.copies, self.threshold = nn.ModuleList(copies), copies[0].threshold

    def forward(self, text: Text, vectors: Tensor | None) -> ScoredSpans:
        assert vectors is not None
        shares = zip(self.copies, vectors.chunk(len(self.copies), 1), strict=True)
        scored = (detector(text, own) for detector, own in shares)
        start, end, logit, phrase = next(scored)
        for own in scored:
            logit = logit + own.logit
            phrase = None if phrase is None or own.phrase_logit is None else phrase + own.phrase_logit
        return ScoredSpans(start, end, logit / len(self.copies), None if phrase is None else phrase / len(self.copies))


class Scorers(Scorer):
    def __init__(self, copies: Sequence[Scorer]) -> None:
        super().__init__()
        self.copies = nn.ModuleList(copies)
        self.reads_half_precision = getattr(copies[0], "reads_half_precision", False)

    def embed(self, batch: Batch) -> Any:  # a list, because stacking would double a novel's memory
        assert batch.vectors is not None
        shares = zip(self.copies, batch.vectors.chunk(len(self.copies), 1), strict=True)
        return [scorer.embed(replace(batch, vectors=own)) for scorer, own in shares]  # type: ignore[operator]

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        return torch.stack([scorer(rows, own) for scorer, own in zip(self.copies, mentions, strict=True)]).mean(0)
