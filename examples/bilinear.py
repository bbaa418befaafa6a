"""A scorer of one's own that reads the encoder: a low-rank product of two mentions' vectors, plus their features."""

import torch
from torch import Tensor, nn

from corefnn.scorers import Batch, Rows, Scorer, Sizes, register


@register("bilinear")
class Bilinear(Scorer):
    def __init__(self, sizes: Sizes, *, rank: int = 32) -> None:
        super().__init__()
        self.views = nn.Linear(sizes.vectors, 2 * rank)
        self.weights = nn.Parameter(torch.zeros(sizes.features, 1))

    def embed(self, batch: Batch) -> Tensor:  # [mentions, 2 * rank]
        return self.views(batch.vectors[batch.mentions.head])

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:  # [anaphors, options]
        as_anaphor, as_antecedent = mentions.chunk(2, 1)
        product = (as_anaphor[rows.anaphor] * as_antecedent[rows.antecedent]).mean(-1)
        return product + rows.sum_features(self.weights)[..., 0]
