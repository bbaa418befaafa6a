"""A scorer of one's own: a gated layer over the sparse features."""

import torch
from torch import Tensor, nn

from corefnn.scorers import Rows, Scorer, Sizes, register


@register("gated")
class Gated(Scorer):
    def __init__(self, sizes: Sizes, *, hidden: int = 16) -> None:
        super().__init__()
        self.table = nn.Parameter(0.05 * torch.randn(sizes.features, 2 * hidden))
        self.output = nn.Linear(hidden, 1)

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:  # [anaphors, options]
        return self.output(nn.functional.glu(rows.sum_features(self.table))).squeeze(-1)
