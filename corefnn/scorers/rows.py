"""The rows that a scorer scores: an anaphor with an earlier mention, an earlier cluster or "new entity"."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

_SMALL_TABLE = 512


@dataclass(frozen=True)
class Rows:
    """``A`` anaphors with ``K`` options each."""

    anaphor: Tensor  # [A, 1]
    antecedent: Tensor  # [A, K]: a cluster's nearest member; for "new entity", the anaphor itself
    new: bool
    """Whether these are the "new entity" options; then K is 1."""
    features: Tensor  # [A, K, F], indices below `Sizes.features`
    values: Tensor | None = None  # [A, K, F]; None if all are 1
    cluster: Tensor | None = None  # [A, K]: the option that each mention's features count toward

    def sum_features(self, table: Tensor) -> Tensor:  # [features, H] -> [A, K, H]
        """Multiply each option's sparse feature vector by a weight table."""
        if table.shape[1] == 1:  # far faster than a bag of one column
            weights = table[:, 0].index_select(0, self.features.flatten()).view_as(self.features)
            sums = (weights if self.values is None else weights * self.values).sum(-1, keepdim=True)
        elif len(table) <= _SMALL_TABLE and torch.is_grad_enabled():  # a bag's gradient is slow
            dense = table.new_zeros((*self.antecedent.shape, len(table)))
            entries = dense.new_ones(()).expand_as(self.features) if self.values is None else self.values.to(dense)
            sums = dense.scatter_add_(2, self.features.long(), entries) @ table
        else:
            values = None if self.values is None else self.values.flatten(0, 1).to(table.dtype)
            sums = functional.embedding_bag(self.features.flatten(0, 1), table, mode="sum", per_sample_weights=values)
            sums = sums.unflatten(0, self.antecedent.shape)
        if self.cluster is None:
            return sums
        return torch.zeros_like(sums).scatter_add(1, self.cluster[..., None].expand_as(sums), sums)

    def select(self, anaphors: slice) -> "Rows":
        values = None if self.values is None else self.values[anaphors]
        return Rows(self.anaphor[anaphors], self.antecedent[anaphors], self.new, self.features[anaphors], values)
