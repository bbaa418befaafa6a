"""Holds any decoder's partition to the rules that the cluster ranker keeps as it goes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.scores import LinkScores, MentionInfo, MentionTable, Partition, links_from_labels


def obey_declarations(partition: Partition, links: LinkScores, mentions: MentionTable) -> Partition:
    """Any decoder's partition, held to the user's table of names."""
    if not any(info.is_declared or info.same_as is not None for info in mentions.rows):
        return partition
    return _rerouted(partition, links, mentions, Clusters.declared, Cluster.contradicts_user)


def obey_rules(partition: Partition, links: LinkScores, mentions: MentionTable) -> Partition:
    """The same, and with one entity for each recurring character and each speaker's "I"."""
    return _rerouted(partition, links, mentions, Clusters.required, Cluster.bars)


def _rerouted(
    partition: Partition,
    links: LinkScores,
    mentions: MentionTable,
    required: Callable[[Clusters, MentionInfo], Cluster | None],
    bars: Callable[[Cluster, MentionInfo], bool],
) -> Partition:
    """Left to right, a barred link gives way to the best one that isn't, or else to a new entity."""
    clusters, forced = Clusters(mentions), partition.forced.copy()
    for mention, (info, antecedent) in enumerate(zip(mentions.rows, partition.antecedents.tolist(), strict=True)):
        cluster = chosen = clusters.of.get(antecedent)
        if chosen and bars(chosen, info):
            others = (clusters.of[own] for own in links.candidates[mention, links.log_odds[mention] > 0].tolist())
            cluster = next((other for other in others if not bars(other, info)), None)
        cluster = required(clusters, info) or cluster
        forced[mention] |= cluster is not chosen
        clusters.add(mention, cluster or Cluster())
    antecedents = np.where(forced, links_from_labels(clusters.of.values()), partition.antecedents)
    return replace(partition, antecedents=antecedents, forced=forced)
