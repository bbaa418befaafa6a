"""Losses over ``[M, 1 + K]`` option scores, summed over instances as an SVM's are."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

UNKNOWN = -1
"""The label of a mention that a partial annotation says nothing about."""


@dataclass(frozen=True)
class Objective:
    loss: Literal["hinge", "likelihood"] = "hinge"
    antecedent: Literal["closest", "any"] = "closest"
    """The papers' instances, or a latent choice among all correct antecedents."""
    missed_link_cost: float = 1.0
    false_link_cost: float = 1.0
    """With ``any``: the margins against "new entity" for an anaphor, and against any link for a first mention."""


class Targets(NamedTuple):
    right: Tensor  # [M, 1 + K]
    wrong: Tensor  # [M, 1 + K]; an option that is neither takes no part


def targets(labels: Tensor, candidates: Tensor, complete: Tensor) -> Targets:
    """Which options are right and which are wrong, from the mentions' entity labels.

    ``complete`` is false for the ``[M]`` mentions whose antecedent may be among the unlabelled ones.
    """
    theirs, own = labels[candidates.clamp(min=0)], labels[:, None]
    known = (candidates >= 0) & (theirs != UNKNOWN) & (own != UNKNOWN)
    right = known & (theirs == own)
    anaphoric = right.any(1, keepdim=True)
    wrong = known & (theirs != own) & (anaphoric | complete[:, None])
    return Targets(torch.cat([~anaphoric & complete[:, None], right], 1), torch.cat([anaphoric, wrong], 1))


def up_to_closest(target: Targets) -> Targets:
    """Soon et al.'s instances: an anaphor's closest antecedent, and the mentions between the two."""
    nearer = target.right[:, 1:].cumsum(1) - target.right[:, 1:].long() == 0
    kept = functional.pad(nearer, (1, 0), value=True)
    return Targets(target.right & kept, target.wrong & kept)


def classification_loss(scores: Tensor, target: Targets, objective: Objective) -> Tensor:
    """The loss of judging each pair on its own, from ``[M, K]`` scores and targets."""
    margins = torch.where(target.right, scores, -scores).masked_fill(~(target.right | target.wrong), torch.inf)
    return (1 - margins).relu().sum() if objective.loss == "hinge" else -functional.logsigmoid(margins).sum()


def ranking_loss(scores: Tensor, target: Targets, objective: Objective) -> Tensor:
    # A large finite value, unlike -inf, leaves rows without a right option a clean zero gradient.
    absent = -1e9
    right, wrong = scores.masked_fill(~target.right, absent), scores.masked_fill(~target.wrong, absent)
    costs = torch.where(target.right[:, :1], objective.false_link_cost, torch.ones_like(scores))
    costs[:, 0] = objective.missed_link_cost
    if objective.loss == "likelihood":
        losses = functional.softplus((wrong + costs.log()).logsumexp(1) - right.logsumexp(1))
    elif objective.antecedent == "any":
        losses = ((wrong + costs).max(1).values - right.max(1).values).relu()
    else:  # SVM-light's ranker: every pairwise difference is an instance
        losses = (1 + wrong - right.max(1, keepdim=True).values).relu().sum(1)
    return (losses * target.right.any(1)).sum()
