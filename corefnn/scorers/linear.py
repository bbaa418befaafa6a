"""A weight per feature: with the hinge loss, a linear SVM."""

import torch
from torch import Tensor, nn

from corefnn.scorers import Rows, Scorer, Sizes, register


@register("linear")
class Linear(Scorer):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(sizes.features, 1))

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        return rows.sum_features(self.weight).squeeze(-1)
