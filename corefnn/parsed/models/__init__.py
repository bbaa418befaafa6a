"""One file per published model. A model takes a batch and links its mentions."""

from torch import Tensor, nn

from corefnn.decoding.batched import partition
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch


class Model(nn.Module):
    """Chooses each mention's antecedent.

    Its constructor takes the encoder's width (0 without one), then its settings as keyword-only arguments.
    """

    @property
    def reads_half_precision(self) -> bool:
        """Whether it copes with 16-bit ``ParsedBatch.vectors``."""
        return False

    def forward(self, batch: ParsedBatch) -> Links:
        raise NotImplementedError

    def partition(self, batch: ParsedBatch) -> Tensor:  # [M]
        return partition.from_links(self(batch).antecedents)
