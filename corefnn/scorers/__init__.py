"""Scorers give each (anaphor, option) row a number. A new one is a single file: see docs/extending.md."""

from dataclasses import dataclass

from corefnn.errors import needing_full_install
from corefnn.support.registry import SCORERS

with needing_full_install():
    from torch import Tensor, nn

    from corefnn.scorers.batch import Batch
    from corefnn.scorers.rows import Rows

__all__ = ["Batch", "Rows", "Scorer", "Sizes", "register"]

register = SCORERS.register


@dataclass(frozen=True)
class Sizes:
    features: int
    """The number of sparse features."""
    vectors: int
    """The width of ``Batch.vectors``; 0 without an encoder."""


class Scorer(nn.Module):
    """Does no masking, loss or decoding, so one scorer serves all three supervised models.

    Its constructor takes `Sizes`, and then its settings as keyword-only arguments.
    """

    reads_half_precision = False
    """Whether it copes with 16-bit ``Batch.vectors``, which halve the memory that a long document takes."""

    def embed(self, batch: Batch) -> Tensor:  # any shape
        """Whatever is worth computing once per mention."""
        return batch.detection[:, None]

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:  # [A, K]
        """Score the rows; ``mentions`` is what `embed` returned."""
        raise NotImplementedError
