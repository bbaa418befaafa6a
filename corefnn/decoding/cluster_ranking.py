"""Rahman & Ng's cluster ranker (2009): left to right, each mention joins the best cluster so far, or starts one.

A cluster's score is a weighted sum of `cluster_features`, in log odds against a new entity. A checkpoint may hold
weights that were learnt for its link scores. Otherwise the fixed ones apply.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corefnn.decoding import Decoder, register
from corefnn.decoding.cluster_features import ClusterFeatures, Features
from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.decoding.ranker_weights import FIXED_WEIGHTS, anaphor_class
from corefnn.decoding.split_antecedents import split_antecedents
from corefnn.scores import LinkScores, MentionInfo, MentionTable, Partition, links_from_labels


class Option(NamedTuple):
    """A cluster that a mention could join."""

    mention: int
    cluster: Cluster
    features: Features


class Decision(NamedTuple):
    mention: int
    options: list[Option]
    scores: list[float]
    cluster: Cluster
    """The one that it joins, which is empty for a new entity."""
    forced: bool
    """Whether its name or its speaker decided, against the scores."""
    group: Sequence[int]
    """The mentions that it sums up, if it is a split antecedent."""

    @property
    def log_odds(self) -> float:
        """Of its cluster against all the other options."""
        odds = {own.cluster: math.exp(min(score, 50)) for own, score in zip(self.options, self.scores, strict=True)}
        chosen, new = (odds.pop(self.cluster, 0), 1) if self.cluster.members else (1, 0)
        return math.log(max(chosen, 1e-9) / max(new + sum(odds.values()), 1e-9))


@register("cluster-ranking")
class ClusterRanking(Decoder):
    """To rank clusters in another way, subclass it and override `score`."""

    def score(self, option: Option, links: LinkScores, mentions: MentionTable) -> float:
        """The log odds that the mention joins this cluster rather than starting an entity.

        Args:
            option: The mention's index, the cluster with its ``members`` so far, and the pair's named features.
            links: The document's link scores, and its mentions' ``vectors``.
            mentions: What is known of each mention.
        """
        weights = _weights(links, mentions.rows[option.mention])
        return sum([weights.get(name, 0) * value for name, value in option.features.items()])

    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        clusters, log_odds, forced, groups = Clusters(mentions), np.zeros(len(links)), np.zeros(len(links), bool), {}
        for decision in self.decisions(links, clusters):
            log_odds[decision.mention], forced[decision.mention] = decision.log_odds, decision.forced
            if decision.group:
                groups[decision.mention] = decision.group
        antecedents = links_from_labels(clusters.of[mention] for mention in range(len(links)))
        return Partition(antecedents, log_odds, forced, dict(sorted(groups.items())))

    def reasons(self, links: LinkScores, mentions: MentionTable, mention: int) -> list[tuple[str, float]]:
        """The weighted features of its best cluster, the strongest first.

        Args:
            links: The engine's scores.
            mentions: What is known of each mention.
            mention: The index of the one to explain.
        """
        decision = next(own for own in self.decisions(links, Clusters(mentions)) if own.mention == mention)
        if not decision.options:
            return []
        best, weights = decision.options[int(np.argmax(decision.scores))], _weights(links, mentions.rows[mention])
        terms = [(name, weights.get(name, 0) * value) for name, value in best.features.items()]
        return sorted((term for term in terms if abs(term[1]) >= 0.005), key=lambda term: -abs(term[1]))

    def decisions(self, links: LinkScores, clusters: Clusters) -> Iterator[Decision]:
        """Decide each mention that has no cluster yet. It is added to ``clusters`` once its decision has been seen.

        Args:
            links: The engine's scores.
            clusters: Those of the mentions that are already decided, if any are.
        """
        mentions, features = clusters.mentions, ClusterFeatures(links, clusters)
        for mention in _owners_first(mentions.rows, start=len(clusters.of)):
            options = [Option(mention, *pair) for pair in features(mention)]
            scores = [self.score(option, links, mentions) for option in options]
            best = options[scores.index(top)].cluster if (top := max(scores, default=0)) > 0 else None
            group = split_antecedents(clusters, mention, best)
            best = None if group else best
            cluster = clusters.required(mentions.rows[mention]) or best or Cluster()
            yield Decision(mention, options, scores, cluster, bool(cluster.members) and cluster is not best, group)
            clusters.add(mention, cluster)


def _weights(links: LinkScores, info: MentionInfo) -> Mapping[str, float]:
    return (links.ranker_weights or FIXED_WEIGHTS)[anaphor_class(info)]


def _owners_first(rows: Sequence[MentionInfo], start: int) -> Iterator[int]:
    """Text order, except that "her" comes before "her sister": who the owner is tells who the sister may be."""
    for mention in range(start, len(rows)):
        if rows[mention].owner is None:
            yield from range(mention, start - 1, -1)
            start = mention + 1
