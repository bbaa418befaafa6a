"""What a scorer reads, in either engine: a batch of mentions, and the rows to score. Neither holds a label."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

_SMALL_TABLE = 512


class Positions(Protocol):
    """Each mention's first token, the token after its last, and its head, as ``[M]`` rows of `Batch.vectors`."""

    @property
    def start(self) -> Tensor: ...
    @property
    def end(self) -> Tensor: ...
    @property
    def head(self) -> Tensor: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Batch:
    """``M`` mentions, as every engine gives them. The parsed engine's `ParsedBatch` adds what it knows of each."""

    mentions: Positions
    detection: Tensor
    """``[M]``: the log odds that each is a mention."""
    vectors: Tensor | None = None
    """``[T, Sizes.vectors]``: the encoder's, if there is one. In the tuned engine each mention is one token."""

    def __len__(self) -> int:
        return self.detection.shape[0]

    @property
    def device(self) -> torch.device:
        return self.detection.device

    @property
    def index(self) -> Tensor:  # [M]
        return torch.arange(self.detection.shape[0], device=self.device)


@dataclass(frozen=True)
class Rows:
    """``A`` anaphors with ``K`` options each. An option is an earlier mention, an earlier cluster or "new entity"."""

    anaphor: Tensor
    """``[A, 1]`` indices of mentions."""
    antecedent: Tensor
    """``[A, K]``: for a cluster its nearest member, and for "new entity" the anaphor itself."""
    new: bool
    """Whether these are the "new entity" options; then K is 1."""
    features: Tensor
    """``[A, K, F]`` indices below `Sizes.features`."""
    values: Tensor | None = None
    """``[A, K, F]``, or None if all are 1."""
    cluster: Tensor | None = None
    """``[A, K]``: the option that each mention's features count toward."""

    def sum_features(self, table: Tensor) -> Tensor:  # [features, H] -> [A, K, H]
        """Multiply each option's sparse feature vector by a weight table, which gives ``[A, K, H]``.

        Args:
            table: ``[Sizes.features, H]``.
        """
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
        """The rows of some anaphors, before they are merged into clusters.

        Args:
            anaphors: Which of the ``A`` to keep.
        """
        values = None if self.values is None else self.values[anaphors]
        return Rows(self.anaphor[anaphors], self.antecedent[anaphors], self.new, self.features[anaphors], values)
