"""Detectors score the spans that could be mentions."""

from typing import NamedTuple

from torch import Tensor, nn

from corefnn.parsed.batch import Text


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
