"""Scorers give each (anaphor, option) row a number. A new one is a single file: see docs/extending.md."""

from dataclasses import dataclass

from corefnn.errors import needing_full_install
from corefnn.support.registry import SCORERS

with needing_full_install():
    from torch import Tensor, nn

    from corefnn.scorers.inputs import Batch, Rows

__all__ = ["Batch", "Rows", "Scorer", "Sizes", "register"]

register = SCORERS.register
"""``@register(name)`` on a subclass of `Scorer` lets configs and checkpoints use it by that name."""


@dataclass(frozen=True)
class Sizes:
    """What a scorer's constructor is told of its inputs."""

    features: int
    """The number of sparse features."""
    vectors: int
    """The width of ``Batch.vectors``; 0 without an encoder."""


class Scorer(nn.Module):
    """Does no masking, loss or decoding, so one scorer serves the three supervised models and the tuned engine.

    Its constructor takes `Sizes`, and then its settings as keyword-only arguments.
    """

    reads_half_precision = False
    """Whether it copes with 16-bit ``Batch.vectors``, which halve the memory that a long document takes."""

    def embed(self, batch: Batch) -> Tensor:  # any shape
        """Compute whatever depends on one mention alone, once for all its rows.

        Args:
            batch: The mentions, and the encoder's vectors.
        """
        return batch.detection[:, None]

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:  # [A, K]
        """Score each option of each anaphor, as an ``[A, K]`` tensor.

        Args:
            rows: The anaphors and their options.
            mentions: What `embed` returned.
        """
        raise NotImplementedError
