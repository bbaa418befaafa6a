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


def solve(instances: csr_array, C: float, tolerance: float, device: torch.device) -> Solution:
    """``instances`` is ``[N, features]``, each row signed so that good weights score it above 1."""
    used = np.flatnonzero(np.bincount(instances.indices, minlength=instances.shape[1]))
    matrix = instances[:, used]  # most hash buckets are empty
    weights, duals = np.zeros(len(used), np.float32), np.zeros(matrix.shape[0], np.float32)
    slack, width = np.ones_like(duals), _FIRST_WIDTH
    for _ in range(_ROUNDS):
        near = np.flatnonzero((duals > 0) | (slack > -_NEAR))
        weights, duals[near], bound = _round(matrix[near], weights, duals[near], slack[near], C, width, device)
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
    matrix: csr_array,
    weights: np.ndarray,
    duals: np.ndarray,
    slack: np.ndarray,
    C: float,
    width: float,
    device: torch.device,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Better weights and dual variables, and the lower bound on the objective that those give."""
    rate = C / width
    # A common feature curves the objective far more than a rare one, so the search is over rescaled weights.
    in_corner = np.abs(duals + rate * slack - C / 2) < C
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    curvature = 1 + rate * (in_corner.astype(np.float32) @ squares)
    start, old_duals, scale = (torch.from_numpy(array).to(device) for array in (weights, duals, curvature**-0.5))
    scores_of, weights_of = _multiplier(matrix, device), _multiplier(matrix.T.tocsr(), device)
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


def _multiplier(matrix: csr_array, device: torch.device) -> Callable[[Tensor], Tensor]:
    """The matrix's product with a vector. Every device has embedding bags, and not every one has sparse tensors."""
    starts, columns, values = (
        torch.from_numpy(part).to(device) for part in (matrix.indptr, matrix.indices, matrix.data)
    )
    return lambda vector: functional.embedding_bag(
        columns, vector[:, None], starts, mode="sum", per_sample_weights=values, include_last_offset=True
    )[:, 0]
