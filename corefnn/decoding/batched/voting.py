"""Rahman & Ng's ways of combining members' decisions. ``choices`` are ``[N, M]`` links, a row per member."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from corefnn.decoding.batched import partition

Combination = Literal["best-per-type", "antecedent-voting", "cluster-voting", "weighted-voting"]


class Ballot(NamedTuple):
    options: Tensor  # [M, O]: earlier mentions, nearest first and padded with -1, then "new entity"
    votes: Tensor  # [N, M, O]


def _options(choices: Tensor, candidates: Tensor) -> Tensor:  # [M, O]
    index = torch.arange(len(candidates), device=candidates.device)[:, None]
    chosen = choices.T.masked_fill(index == choices.T, -1)
    return torch.cat([torch.cat([candidates, chosen], 1).sort(descending=True).values, index], 1)


def antecedent_ballot(choices: Tensor, candidates: Tensor) -> Ballot:
    """Method 2: each member votes for its antecedent."""
    options = _options(choices, candidates)
    return Ballot(options, choices[..., None] == options)


def cluster_ballot(choices: Tensor, candidates: Tensor) -> Ballot:
    """Methods 3 and 4: each member votes for every earlier mention in the cluster that it chose."""
    options = _options(choices, candidates)
    votes = []
    for links, labels in zip(choices, partition.from_links(choices), strict=True):
        together = (labels[options[:, :-1].clamp(min=0)] == labels[:, None]) & (options[:, :-1] >= 0)
        votes.append(torch.cat([together, (links == options[:, -1])[:, None]], 1))
    return Ballot(options, torch.stack(votes))


BALLOTS = {"antecedent-voting": antecedent_ballot, "cluster-voting": cluster_ballot, "weighted-voting": cluster_ballot}


def elect(ballot: Ballot, weights: Tensor) -> tuple[Tensor, Tensor]:  # [M], [M]
    """The antecedents, and their shares of the ``[N]`` weights. Ties go to the closest mention."""
    tally = weights.new_zeros(ballot.options.shape)
    for votes, weight in zip(ballot.votes, weights, strict=True):
        tally.addcmul_(votes, weight)
    winner = tally.masked_fill(ballot.options < 0, -1).argmax(1, keepdim=True)
    return ballot.options.gather(1, winner)[:, 0], tally.gather(1, winner)[:, 0] / weights.sum()


def right_choices(choices: Tensor, labels: Tensor) -> Tensor:  # [N, M]
    """Whether each member links each mention into the entity of its ``[M]`` label, or rightly starts one."""
    index = torch.arange(len(labels), device=labels.device)
    return torch.where(choices == index, partition.canonical(labels) == index, labels[choices] == labels)


def best_members(right: Tensor, types: Tensor, type_count: int) -> Tensor:  # [types]
    """Method 1: the member that is most often ``[N, M]`` right on each type; ties go to the best overall."""
    by_type = right.new_zeros((len(right), type_count), dtype=torch.long).index_add(1, types, right.long())
    return (by_type * (right.shape[1] + 1) + right.sum(1, keepdim=True)).argmax(0)


def hill_climb(quality: Callable[[list[float]], float], members: int, grid: Sequence[float]) -> list[float]:
    """Method 4: from equal weights, take strict gains one member at a time, until a pass changes nothing."""
    weights = [1.0] * members
    best, changed = quality(weights), True
    while changed:
        changed = False
        for member in range(members):
            for value in grid:
                trial = [*weights[:member], value, *weights[member + 1 :]]
                if trial != weights and any(trial) and (reached := quality(trial)) > best:
                    weights, best, changed = trial, reached, True
    return weights
