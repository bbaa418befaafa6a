"""A small classifier of the phrases that the parse proposes. It needs no encoder."""

from functools import reduce
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from corefnn.parsed.attributes import word_hash
from corefnn.parsed.batch import Text
from corefnn.parsed.detectors import Detector, ScoredSpans
from corefnn.parsed.features.templates import mix
from corefnn.support.registry import DETECTORS

_TEMPLATES = (
    *(
        f"{place}.{name}"
        for place in ("head", "first", "last", "before", "after", "parent")
        for name in ("word", "tag")
    ),
    *(f"head.{name}" for name in ("relation", "entity_label", "noun_class", "repeats", "shape", "gender", "quoted")),
    *(f"{place}.{name}" for place in ("first", "last", "before", "after") for name in ("relation", "entity_label")),
    "first.entity_start after.entity_start",
    "head.brevity",
    "head.brevity head.relation",
    "first.repeats",
    "last.repeats",
    "parent.relation",
    "parent.repeats head.relation",
    "variant",
    "repeats",
    "width",
    "tail",
    "variant after.tag",
    "variant after.relation",
    "head.word variant",
    "head.word parent.word",
    "head.word after.word",
    "head.word before.word",
    "head.tag head.repeats repeats",
    "head.noun_class head.relation",
)
_SPANS_AT_ONCE = 16_384


@DETECTORS.register("candidates")
class CandidateClassifier(Detector):
    def __init__(
        self,
        vectors: int,
        *,
        threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5,
        hash_bits: Annotated[int, Field(ge=4, le=22)] = 15,
        width: int = 16,
    ) -> None:
        super().__init__()
        self.threshold = threshold
        self.table = nn.Parameter(0.01 * torch.randn(2**hash_bits, width))
        self.output = nn.Sequential(nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, 1))

    def weight_layout(self) -> object:
        return _TEMPLATES

    def forward(self, text: Text, vectors: Tensor | None) -> ScoredSpans:
        logits = [self.classify(features) for features in self.features(text).split(_SPANS_AT_ONCE)]
        return ScoredSpans(text.spans.start, text.spans.end, torch.cat(logits))

    def classify(self, features: Tensor, weights: Tensor | None = None) -> Tensor:  # [S, F] -> [S]
        return self.output(nn.functional.embedding_bag(features, self.table, mode="sum", per_sample_weights=weights))[
            :, 0
        ]

    def features(self, text: Text) -> Tensor:  # [S, F]
        spans, tokens = text.spans, text.tokens
        (previous, has_previous), (following, has_following) = text.neighbours(-1), text.neighbours(1)
        last = spans.end - 1
        places = {
            "head": (spans.head, 1),
            "first": (spans.start, 1),
            "last": (last, 1),
            "parent": (tokens.parent[spans.head], 1),
            "before": (previous[spans.start], has_previous[spans.start]),
            "after": (following[last], has_following[last]),
        }
        own = {
            "variant": spans.variant,
            "repeats": spans.repeats,
            "width": (spans.end - spans.start).clamp(max=12),
            "tail": (last - spans.head).clamp(max=8),
        }

        def value(atom: str) -> Tensor:
            place, _, name = atom.partition(".")
            return getattr(tokens, name)[places[place][0]] * places[place][1] if name else own[place]

        hashes = (
            [mix(value(atom), word_hash(atom + template)) for atom in template.split()] for template in _TEMPLATES
        )
        return torch.stack([(reduce(torch.add, atoms) & len(self.table) - 1).int() for atoms in hashes], 1)
