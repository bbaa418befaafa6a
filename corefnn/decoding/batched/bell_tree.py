"""Luo et al.'s search of the Bell tree, as in Figure 1 of Ng 2008.

Joining a cluster multiplies a partition's score by the highest probability of a link into it, and starting
one by ``start_penalty · (1 - the highest probability of any link)``. Pairs come as ``[M, K]`` log odds.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from corefnn.decoding.batched import blocks, links
from corefnn.decoding.batched.links import Links
from corefnn.decoding.greedy import START_PENALTY

_MENTIONS_AT_ONCE = 6144
_LANES = 8
_TIE_BREAK = 1e-12


class NBest(NamedTuple):
    """Each document's N best partitions, best first. Where it has fewer, the rest score -inf."""

    labels: Tensor  # [N, M]
    log_scores: Tensor  # [N, D]


def best(log_odds: Tensor, candidates: Tensor, start_penalty: float = START_PENALTY) -> Links:
    """The best partition, exactly and without a search.

    A mention's best factor is the same whatever came before it, so greedy best-first linking attains them
    all; and ``p > δ · (1 - p)`` just when the log odds exceed ``log δ``.
    """
    scores = functional.pad(log_odds.masked_fill(candidates < 0, -torch.inf), (1, 0), value=math.log(start_penalty))
    return links.follow(links.best_first(scores), scores, candidates)._replace(log_odds=scores[:, 1:])


def n_best(
    log_odds: Tensor, candidates: Tensor, lengths: Sequence[int], n: int = 50, start_penalty: float = START_PENALTY
) -> NBest:
    """What the paper's beam of 2N finds, which is the exact N best.

    Every entry can go on with each mention's best factor, so one outside the N best never gets back in, and
    only those are kept. Time is quadratic in a document's length: `blocks.cut` long ones. Candidates before
    the start of a mention's document are ignored.
    """
    labels = candidates.new_empty((n, len(candidates)))
    log_scores = log_odds.new_full((n, len(lengths)), -torch.inf, dtype=torch.float64)
    log_scores[0] = 0
    for group in blocks.groups(lengths, _MENTIONS_AT_ONCE * (16 if log_odds.is_cuda else 1), labels.device):
        first = group.mentions[:, :1]
        factors = _log_factors(log_odds[group.mentions], candidates[group.mentions] - first[..., None], start_penalty)
        # Relative to each mention's best factor, scores stay near 0, where 32 bits are precise enough.
        highest = factors.amax(2)
        position = torch.arange(factors.shape[2], device=labels.device)
        regrets = factors - highest[..., None] - _TIE_BREAK * (position[: len(group.active), None] - position)
        found, scores = _search(regrets.float(), group.active, n)
        labels[:, group.mentions[group.real]] = (found.transpose(0, 1) + first)[:, group.real]
        log_scores[:, group.documents] = scores.T + (highest * group.real).sum(1)
    return NBest(labels, log_scores)


def _log_factors(log_odds: Tensor, candidates: Tensor, start_penalty: float) -> Tensor:  # [D, n, n padded]
    """Each decision's log factor: a link below the diagonal, a new cluster on it, and -inf above it."""
    count, width, _ = candidates.shape
    dense = log_odds.new_full((count, width, _padded(width)), -torch.inf, dtype=torch.float64)
    dense.scatter_reduce_(2, candidates.clamp(min=0), log_odds.double().masked_fill(candidates < 0, -torch.inf), "amax")
    new = functional.logsigmoid(-dense.amax(2)) + math.log(start_penalty)
    new[:, 0] = 0
    factors = functional.logsigmoid(dense)
    factors.diagonal(0, 1, 2).copy_(new)
    return factors


def _search(factors: Tensor, active: list[int], beam: int) -> tuple[Tensor, Tensor]:  # [D, B, n], [D, B]
    device, count = factors.device, len(factors)
    position = torch.arange(factors.shape[2], device=device)
    found, found_scores = position.new_zeros((count, beam, len(active))), factors.new_empty((count, beam))
    offsets = torch.arange(count, device=device)[:, None] * beam
    scores = factors.new_full((count, beam), -torch.inf)
    scores[:, 0] = 0
    labels = position.new_empty((count, beam, 0))
    for mention, (rows, going_on) in enumerate(zip(active, [*active[1:], 0], strict=True)):
        width = _padded(mention + 1)
        if width > labels.shape[2]:  # mentions yet to come are clusters of their own
            labels = torch.cat([labels, position[mention:width].expand(rows, beam, -1)], 2)
        options = scores.new_full(labels.shape, -torch.inf)  # [rows, B, clusters by first mention]
        options.scatter_reduce_(2, labels, factors[:rows, mention, None, :width].expand_as(options), "amax")
        scores, chosen = _top(options.add_(scores[..., None]).flatten(1), beam)
        parents = chosen // width + offsets[:rows]
        labels = labels.flatten(0, 1).index_select(0, parents.flatten()).view_as(labels)
        labels[..., mention] = (chosen % width).masked_fill_(scores.isinf(), mention)
        if going_on < rows:
            found[going_on:rows, :, : mention + 1] = labels[going_on:, :, : mention + 1]
            found_scores[going_on:rows] = scores[going_on:]
            labels, scores = labels[:going_on], scores[:going_on]
    return found, found_scores


def _top(values: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """``topk`` of each row, but faster: the k highest values lie in the k columns with the highest maxima."""
    lanes = values.view(len(values), _LANES, -1)
    columns = lanes.amax(1).topk(k, sorted=False).indices
    top, place = lanes.gather(2, columns[:, None].expand(-1, _LANES, -1)).flatten(1).topk(k)
    return top, place // k * lanes.shape[2] + columns.gather(1, place % k)


def _padded(width: int) -> int:
    return -(-width // _LANES) * _LANES
