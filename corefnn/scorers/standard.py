"""The scorers that come with corefnn, and run in either engine."""

import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.scorers import Batch, Rows, Scorer, Sizes, register


@register("linear")
class Linear(Scorer):
    """A weight per feature: with the hinge loss, a linear SVM."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(sizes.features, 1))

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        return rows.sum_features(self.weight).squeeze(-1)


@register("mlp")
class MultilayerPerceptron(Scorer):
    """One hidden layer over the sparse features."""

    def __init__(self, sizes: Sizes, *, hidden: int = 64) -> None:
        super().__init__()
        self.table = nn.Parameter(0.05 * torch.randn(sizes.features, hidden))
        self.output = nn.Linear(hidden, 1)

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        return self.output(rows.sum_features(self.table).relu()).squeeze(-1)


@register("product")
class Product(Scorer):
    """Compares the vectors of two mentions' heads, beside the pair's sparse features. The tuned engine's default."""

    def __init__(self, sizes: Sizes, *, hidden: int = 128) -> None:
        super().__init__()
        if not sizes.vectors:
            raise CorefnnError("the product scorer needs an encoder: set encoder to spacy or huggingface")
        self.views = nn.Linear(sizes.vectors, 5 * hidden)
        self.features = nn.Parameter(0.1 * torch.randn(sizes.features, hidden))
        self.product = nn.Linear(hidden, hidden, bias=False)
        self.link, self.new = nn.Linear(hidden, 1), nn.Linear(hidden, 1)

    def embed(self, batch: Batch) -> Tensor:  # [M, 5 * hidden]
        assert batch.vectors is not None
        return self.views(batch.vectors[batch.mentions.head])

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        # Each mention has a part to add and a part to multiply, as anaphor k and as antecedent j.
        k_sum, k_product, j_sum, j_product, as_new = mentions.chunk(5, 1)
        k, j, hidden = rows.anaphor, rows.antecedent, rows.sum_features(self.features)
        if rows.new:
            return self.new((hidden + as_new[k]).relu())[..., 0]
        hidden = hidden + self.product(k_product[k] * j_product[j]) + k_sum[k] + j_sum[j]
        return self.link(hidden.relu())[..., 0]
