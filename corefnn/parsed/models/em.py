"""Ng's generative model (2008): pairs' features given coreference, with partitions from the Bell tree."""

import math
from functools import reduce
from typing import Annotated, Literal, NamedTuple

import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from corefnn.decoding.batched import bell_tree, blocks, partition
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import ng
from corefnn.parsed.models import Model
from corefnn.support.keys import pair_key
from corefnn.support.registry import MODELS

_LONGEST_SEARCH = 1024
"""The E-step takes a longer document in blocks of at most this many mentions."""


class Evidence(NamedTuple):
    """All that EM needs of a batch."""

    patterns: Tensor  # [M, K]
    candidates: Tensor  # [M, K]
    lengths: tuple[int, ...]


@MODELS.register("em")
class GenerativeModel(Model):
    counts: Tensor  # [not coreferent and coreferent, each group's values in turn]

    def __init__(
        self,
        vectors: int,
        *,
        partitions: PositiveInt = 50,
        start_penalty: Annotated[float, Field(gt=0, le=1)] = bell_tree.START_PENALTY,
        features: Literal["printed", "extended"] = "printed",
        pairs: Literal["all", "closest"] = "all",
        prior: Annotated[float, Field(gt=0, lt=1)] | None = None,
    ) -> None:
        """``partitions`` is N. The defaults are the paper's, and the last three settings are ours:

        ``pairs="closest"`` counts only each anaphor's closest antecedent and the mentions between, and
        ``prior`` fixes P(coreferent), which is otherwise the coreferent share of the pairs counted.
        """
        super().__init__()
        self.partitions, self.start_penalty = partitions, start_penalty
        self.features, self.pairs, self.prior = features, pairs, prior
        self.sizes = ng.group_sizes(features)
        self.register_buffer("counts", torch.zeros(2, sum(self.sizes), dtype=torch.float64))

    def weight_layout(self) -> object:
        return ng.GROUPS[self.features], self.sizes, ng.STRONG

    def forward(self, batch: ParsedBatch) -> Links:
        return bell_tree.best(self.log_odds(self.evidence(batch)), batch.candidates, self.start_penalty)

    def evidence(self, batch: ParsedBatch) -> Evidence:
        return Evidence(ng.patterns(batch, self.features), batch.candidates, batch.lengths)

    def multinomials(self) -> list[Tensor]:  # [2, values] for each group
        """P(a group's values | coreference), with add-one smoothing."""
        return [counts / counts.sum(1, keepdim=True) for counts in (self.counts + 1).split(self.sizes, 1)]

    def log_odds(self, evidence: Evidence) -> Tensor:  # [M, K]
        """Each pair's log odds of coreference, by Bayes' rule."""
        apart, together = self.counts[:, : self.sizes[0]].sum(1) + 1
        prior = (together / apart).log() if self.prior is None else math.log(self.prior / (1 - self.prior))
        ratios = [(given[1] / given[0]).log() for given in self.multinomials()]
        table = reduce(lambda total, ratio: total[..., None] + ratio, ratios) + prior
        return table.float().take(evidence.patterns)

    def labelled_counts(self, evidence: Evidence, labels: Tensor) -> Tensor:  # as `counts`
        """The counts of a known partition, from ``[M]`` labels that are comparable within each document."""
        _, first = blocks.owners(evidence.lengths, labels.device)
        known = partition.canonical(pair_key(first, labels.unique(return_inverse=True)[1]))
        return self._count(evidence, first, known[None], self.counts.new_ones((1, len(labels))))

    def expected_counts(self, evidence: Evidence) -> tuple[Tensor, Tensor]:  # as `counts`, []
        """The E-step over each document's N best partitions, and the sum of the best ones' log scores."""
        lengths = blocks.cut(evidence.lengths, _LONGEST_SEARCH)
        labels, log_scores = bell_tree.n_best(
            self.log_odds(evidence), evidence.candidates, lengths, self.partitions, self.start_penalty
        )
        block, first = blocks.owners(lengths, labels.device)
        return self._count(evidence, first, labels, log_scores.softmax(0)[:, block]), log_scores[0].sum()

    def _count(self, evidence: Evidence, first: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
        """Count feature values, weighting each of the ``[N, M]`` partitions by its ``[N, M]`` probabilities."""
        counted = evidence.candidates >= first[:, None]
        count = _all_pairs if self.pairs == "all" else _closest_pairs
        shares, patterns = count(evidence.candidates, labels, weights)[:, counted], evidence.patterns[counted]
        joint = shares.new_zeros((2, math.prod(self.sizes))).index_add_(1, patterns, shares).view(2, *self.sizes)
        return torch.cat([joint.movedim(axis, 1).flatten(2).sum(2) for axis in range(1, joint.ndim)], 1)


# How likely each pair is to count as not coreferent, and as coreferent. The N best partitions differ on few
# mentions, so only those are looked up in all of them.


def _all_pairs(candidates: Tensor, labels: Tensor, weights: Tensor) -> Tensor:  # [2, M, K]
    together = (labels[0][candidates] == labels[0, :, None]).double()
    unsure = (labels != labels[0]).any(0)
    anaphor, place = ((unsure[candidates] | unsure[:, None]) & (candidates >= 0)).nonzero().T.contiguous()
    antecedent, share = candidates[anaphor, place], weights.new_zeros(len(anaphor))
    for own, weight in zip(labels, weights, strict=True):
        same = own.index_select(0, anaphor) == own.index_select(0, antecedent)
        share.addcmul_(weight.index_select(0, anaphor), same)
    together[anaphor, place] = share.clamp(max=1)
    return torch.stack([1 - together, together])


def _closest_pairs(candidates: Tensor, labels: Tensor, weights: Tensor) -> Tensor:  # [2, M, K]
    links = partition.to_links(labels)[..., None]
    shares = torch.stack([candidates > links[0], candidates == links[0]]).double()
    unsure = (links != links[0]).any(0)[:, 0]
    candidates, links, weights = candidates[unsure], links[:, unsure], weights[:, unsure, None]
    shares[:, unsure] = sum(
        weight * torch.stack([candidates > closest, candidates == closest])
        for closest, weight in zip(links, weights, strict=True)
    )
    return shares
