"""Minimizes a linear SVM's objective, ½‖w‖² + C · Σ max(0, 1 − x·w), on any device, and proves how near it came.

This is the method of multipliers. Each round smooths the hinge around the present dual variables, and minimizes that
by L-BFGS over the instances near their margin. Any dual variables bound the minimum from below, which ends the search.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

_ROUNDS = 200
_STEPS = 30  # of L-BFGS, in a round
_NEAR = 0.5  # an instance takes part in a round if it clears its margin by less than this
_FIRST_WIDTH, _NARROWING, _LEAST_WIDTH = 2.0, 0.7, 0.3  # of the hinge's smoothed corner


class Solution(NamedTuple):
    weights: Tensor  # [features]
    objective: float
    excess: float
    """The most by which the objective can be above its minimum, as a share of that."""


class _Sparse(NamedTuple):
    """A matrix by rows, on the device. Every device has embedding bags, and not every one has sparse tensors."""

    starts: Tensor  # [rows + 1]
    columns: Tensor  # [entries]
    values: Tensor  # [entries]

    @classmethod
    def of(cls, matrix: csr_array, device: torch.device) -> "_Sparse":
        return cls(*(torch.from_numpy(part).to(device) for part in (matrix.indptr, matrix.indices, matrix.data)))

    def times(self, vector: Tensor) -> Tensor:
        return functional.embedding_bag(
            self.columns,
            vector[:, None],
            self.starts,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )[:, 0]

    def with_rows(self, kept: Tensor) -> "_Sparse":  # [rows], a mask
        counts = self.starts.diff()
        entries, starts = kept.repeat_interleave(counts), functional.pad(counts[kept].cumsum(0), (1, 0))
        return _Sparse(starts.to(self.starts), self.columns[entries], self.values[entries])

    def with_columns(self, kept: Tensor) -> "_Sparse":  # [columns], a mask
        entries, numbers = kept[self.columns], kept.cumsum(0, dtype=self.columns.dtype) - 1
        starts = functional.pad(entries.cumsum(0, dtype=self.starts.dtype), (1, 0))[self.starts]
        return _Sparse(starts, numbers[self.columns[entries]], self.values[entries])


def solve(instances: csr_array, C: float, tolerance: float, device: torch.device) -> Solution:
    """``instances`` is ``[N, features]``, each row signed so that good weights score it above 1."""
    used = np.flatnonzero(np.bincount(instances.indices, minlength=instances.shape[1]))
    matrix = instances[:, used]  # most hash buckets are empty
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    by_instance, by_feature = _Sparse.of(matrix, device), _Sparse.of(matrix.T.tocsr(), device)
    weights, duals = np.zeros(len(used), np.float32), np.zeros(matrix.shape[0], np.float32)
    slack, width = np.ones_like(duals), _FIRST_WIDTH
    for _ in range(_ROUNDS):
        near, rate = (duals > 0) | (slack > -_NEAR), C / width
        # A common feature curves the objective far more than a rare one, so the search is over rescaled weights.
        in_corner = near & (np.abs(duals + rate * slack - C / 2) < C)
        curvature = 1 + rate * (in_corner.astype(np.float32) @ squares)
        kept, start, old_duals, scale = (
            torch.from_numpy(own).to(device) for own in (near, weights, duals[near], curvature**-0.5)
        )
        scores_of, weights_of = by_instance.with_rows(kept).times, by_feature.with_columns(kept).times
        weights, duals[near], bound = _round(scores_of, weights_of, start, old_duals, scale, C, rate)
        slack = 1 - matrix @ weights
        objective = float(np.square(weights).sum(dtype=np.float64) / 2 + C * slack.clip(min=0).sum(dtype=np.float64))
        excess = objective / bound - 1 if bound > 0 else np.inf
        if excess <= tolerance:
            break
        width = max(width * _NARROWING, _LEAST_WIDTH)
    full = np.zeros(instances.shape[1], np.float32)
    full[used] = weights
    return Solution(torch.from_numpy(full).to(device), objective, excess)


def _round(
    scores_of: Callable[[Tensor], Tensor],
    weights_of: Callable[[Tensor], Tensor],
    start: Tensor,
    old_duals: Tensor,
    scale: Tensor,
    C: float,
    rate: float,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Better weights and dual variables, and the lower bound on the objective that those give."""
    step = torch.zeros_like(start)

    def at_step() -> tuple[Tensor, Tensor, Tensor]:
        """The weights, the instances' slack, and the dual variables that suit them."""
        new_weights = start + scale * step
        new_slack = 1 - scores_of(new_weights)
        return new_weights, new_slack, (old_duals + rate * new_slack).clamp(0, C)

    def smoothed_objective() -> Tensor:
        new_weights, new_slack, new_duals = at_step()
        step.grad = scale * (new_weights - weights_of(new_duals))
        losses = new_duals * new_slack - (new_duals - old_duals).square() / (2 * rate)
        return new_weights.square().sum(dtype=torch.float64) / 2 + losses.sum(dtype=torch.float64)

    torch.optim.LBFGS([step], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe").step(smoothed_objective)
    new_weights, _, new_duals = at_step()
    bound = new_duals.sum(dtype=torch.float64) - weights_of(new_duals).square().sum(dtype=torch.float64) / 2
    return new_weights.cpu().numpy(), new_duals.cpu().numpy(), bound.item()
