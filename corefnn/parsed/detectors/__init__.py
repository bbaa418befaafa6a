"""Detectors score the spans that could be mentions, and `select` chooses the mentions among those."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from corefnn.document import Span
from corefnn.parsed.batch import Text
from corefnn.parsed.syntax.parse import Parse

_GIVEN_LOGIT = 2.0


class ScoredSpans(NamedTuple):
    start: Tensor  # [S]
    end: Tensor  # [S]
    logit: Tensor  # [S]
    phrase_logit: Tensor | None = None  # [S]: of referring at all, even to something never mentioned again


class Detector(nn.Module):
    """Scores spans as possible mentions.

    Its constructor takes the encoder's width (0 without one), then its settings as keyword-only arguments.
    """

    threshold: float
    """The least probability of a mention. Without singletons it is low: unlinked mentions are dropped anyway."""

    def forward(self, text: Text, vectors: Tensor | None) -> ScoredSpans:
        raise NotImplementedError


class Detected(NamedTuple):
    """One document's mentions, as token spans in text order: by start, the longer first."""

    spans: list[Span]
    logits: list[float]

    @classmethod
    def of(cls, logits: dict[Span, float]) -> "Detected":
        spans = sorted(logits, key=lambda span: (span[0], -span[1]))
        return cls(spans, [logits[span] for span in spans])

    @classmethod
    def given(cls, spans: Sequence[Span]) -> "Detected":
        return cls(list(spans), [_GIVEN_LOGIT] * len(spans))


def above(scored: ScoredSpans, threshold: float) -> ScoredSpans:
    kept = (scored.logit > math.log(threshold / (1 - threshold))).nonzero()[:, 0]
    return ScoredSpans(*(column.detach()[kept] for column in scored[:3]))


def select(scored: ScoredSpans, threshold: float, parses: Sequence[Parse]) -> list[Detected]:
    kept = above(scored, threshold)
    starts, ends, logits = (column.cpu().numpy() for column in (kept.start, kept.end, kept.logit.float()))
    offsets = list(accumulate(map(len, parses), initial=0))
    bounds = np.searchsorted(starts, offsets).tolist()
    return [
        _compatible(
            parse,
            (starts[first:last] - offset).tolist(),
            (ends[first:last] - offset).tolist(),
            logits[first:last].tolist(),
        )
        for parse, offset, first, last in zip(parses, offsets, bounds, bounds[1:], strict=False)
    ]


def _compatible(parse: Parse, starts: list[int], ends: list[int], logits: list[float]) -> Detected:
    """Choose spans, best first. Skip one that crosses a chosen span, or is doubtful and shares its head with one."""
    chosen: dict[Span, float] = {}
    longest_from, longest_to = [0] * (len(parse) + 1), [len(parse)] * (len(parse) + 1)
    heads: set[tuple[int, bool]] = set()
    for logit, *span in sorted(zip(logits, starts, ends, strict=True), reverse=True):
        if len(chosen) >= len(parse):  # only an untrained detector gets here
            break
        start, end = parse.without_emoji(*span)
        if end - start > 1 and (max(longest_from[start + 1 : end]) > end or min(longest_to[start + 1 : end]) < start):
            continue
        head = parse.head_and_coordination(start, end)
        if logit > 0 or head not in heads:
            heads.add(head)
            chosen.setdefault((start, end), logit)
            longest_from[start], longest_to[end] = max(longest_from[start], end), min(longest_to[end], start)
    return Detected.of(chosen)
