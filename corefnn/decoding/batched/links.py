"""Greedy linking. Scores are ``[M, 1 + K]``: "new entity", then the candidates, with -inf for padding."""

from typing import NamedTuple

import torch
from torch import Tensor

from corefnn.decoding.batched import partition


class Links(NamedTuple):
    """A model's decisions."""

    antecedents: Tensor  # [M]; an entity's first mention is its own antecedent
    scores: Tensor  # [M]; higher is surer, on a scale like log odds that calibration then corrects
    log_odds: Tensor | None = None  # [M, K], each candidate's against "new entity", if the model scores them


def best_first(scores: Tensor) -> Tensor:  # [M]
    return scores.argmax(1)


def closest_first(scores: Tensor) -> Tensor:  # [M]
    """The nearest candidate that beats "new entity"."""
    return (scores > scores[:, :1]).byte().argmax(1)


def options(candidates: Tensor) -> Tensor:  # [M, 1 + K]
    """The mention that each option links to."""
    index = torch.arange(len(candidates), device=candidates.device)
    return torch.cat([index[:, None], candidates.clamp(min=0)], 1)


def with_evidence(antecedents: Tensor, scores: Tensor, candidates: Tensor) -> Links:
    """Score each link by the log odds of the options that lead into its entity against all the others."""
    labels = partition.from_links(antecedents)
    inside = labels[options(candidates)] == labels[:, None]
    inside[:, 0] = False
    support = scores.masked_fill(~inside, -torch.inf).logsumexp(1)
    rivals = scores.masked_fill(inside, -torch.inf).logsumexp(1)
    return Links(antecedents, (support - rivals).clamp(-20, 20), scores[:, 1:] - scores[:, :1])


def follow(choices: Tensor, scores: Tensor, candidates: Tensor) -> Links:
    return with_evidence(options(candidates).gather(1, choices[:, None])[:, 0], scores, candidates)
