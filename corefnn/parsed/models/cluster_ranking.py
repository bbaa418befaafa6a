"""The cluster-ranking model (Rahman & Ng 2009): each mention joins the best cluster so far, or starts one.

A cluster is seen through those of its members that are the anaphor's candidates: all, without a window.
"""

from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefnn.decoding.batched import links, partition
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.packing import PAIRS_AT_ONCE
from corefnn.parsed.models.losses import UNKNOWN, Objective, Targets, ranking_loss
from corefnn.parsed.models.supervised import Supervised, cluster_labels
from corefnn.support.batching import by_budget
from corefnn.support.registry import MODELS


@MODELS.register("cluster-ranking")
class ClusterRankingModel(Supervised):
    ranks_clusters = True

    def __init__(self, vectors: int, *, lexical_pooling: Literal["sum", "mean"] | None = None, **settings: Any) -> None:
        """``lexical_pooling`` makes a cluster's lexical features from its members'.

        With sums, a word pair's weight shrinks to suit large clusters, and a second mention seldom joins a first.
        So the default is ``mean`` with the poster's feature sets, and ``sum`` only with ``extended``.
        """
        super().__init__(vectors, **settings)
        default = "sum" if settings.get("features") == "extended" else "mean"
        self.featurizer.lexical_means = (lexical_pooling or default) == "mean"

    def instances(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Targets:
        cluster = partition.canonical(cluster_labels(labels, batch.candidates))
        kept = functional.pad(_stands_for_cluster(cluster), (1, 0), value=True)
        return Targets(target.right & kept, target.wrong & kept)

    def loss(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Tensor:
        labels = torch.where(labels == UNKNOWN, -3 - batch.index, labels)
        return ranking_loss(self.scores(batch, labels), self.instances(batch, labels, target, objective), objective)

    def forward(self, batch: ParsedBatch) -> Links:
        """Left to right; each step resolves the mention at one position in every document."""
        parts, mentions = self.featurizer.parts(batch), self.scorer.embed(batch)
        labels, antecedents, options = batch.index, batch.index, links.options(batch.candidates)
        scores = batch.detection.new_zeros(options.shape)
        by_position = batch.position.argsort(stable=True)
        done = 0
        for steps in _groups_of_steps(batch):
            group = by_position[done : done + sum(steps)]
            done += len(group)
            pairs = self.featurizer.pair_rows(batch, parts, group)
            new = self.scorer(self.featurizer.new_rows(parts, group), mentions) - self.link_bias
            start = 0
            for size in steps:
                step = slice(start, start := start + size)
                anaphors = group[step]
                candidates = batch.candidates[anaphors]
                rows = self.featurizer.cluster_rows(pairs.select(step), cluster_labels(labels, candidates))
                assert rows.cluster is not None
                offered = _stands_for_cluster(rows.cluster) & (candidates >= 0)
                scored = torch.cat([new[step], self.scorer(rows, mentions).masked_fill(~offered, -torch.inf)], 1)
                chosen = options[anaphors, scored.argmax(1)]
                antecedents[anaphors], labels[anaphors], scores[anaphors] = (chosen, labels[chosen], scored.float())
        return links.with_evidence(antecedents, scores, batch.candidates)


def _stands_for_cluster(cluster: Tensor) -> Tensor:  # [A, K]
    return cluster == torch.arange(cluster.shape[1], device=cluster.device)


def _groups_of_steps(batch: ParsedBatch) -> list[list[int]]:
    """How many documents take part in each step, in groups whose pair features are computed together."""
    active = np.bincount(batch.lengths)[::-1].cumsum()[::-1][1:].tolist()
    width = batch.candidates.shape[1]
    return list(by_budget(active, lambda size: size * width, PAIRS_AT_ONCE))
