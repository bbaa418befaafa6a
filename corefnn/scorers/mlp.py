"""One hidden layer over the sparse features."""

import torch
from torch import Tensor, nn

from corefnn.scorers import Rows, Scorer, Sizes, register


@register("mlp")
class MultilayerPerceptron(Scorer):
    def __init__(self, sizes: Sizes, *, hidden: int = 64) -> None:
        super().__init__()
        self.table = nn.Parameter(0.05 * torch.randn(sizes.features, hidden))
        self.output = nn.Linear(hidden, 1)

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        return self.output(rows.sum_features(self.table).relu()).squeeze(-1)
