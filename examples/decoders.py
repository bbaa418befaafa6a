"""A decoder and a cluster scorer. Use one with: --plugin examples/decoders.py --decoder sure-links"""

import math

import numpy as np

from corefnn import CorefnnError
from corefnn.decoding import Decoder, register
from corefnn.decoding.cluster_ranking import ClusterRanking


@register("sure-links")
class SureLinks(Decoder):
    """Links a mention to its best candidate only if the model is sure of that link."""

    def __init__(self, *, probability: float = 0.9):
        self.threshold = math.log(probability / (1 - probability))

    def __call__(self, links, mentions):
        is_sure = links.log_odds[:, 0] > self.threshold
        return links.partition(np.where(is_sure, links.candidates[:, 0], np.arange(len(links))))


@register("similar-clusters")
class SimilarClusters(ClusterRanking):
    """The cluster ranker, with a bonus for a cluster whose latest members' vectors are like the mention's."""

    def __init__(self, *, weight: float = 1.0):
        self.weight = weight

    def score(self, option, links, mentions):
        if links.vectors is None:
            raise CorefnnError("similar-clusters needs the mentions' vectors: use a tuned checkpoint, such as small")
        own, *members = links.vectors[[option.mention, *option.cluster.members[-8:]]].astype(float)
        centre = np.mean(members, axis=0)
        cosine = own @ centre / (np.linalg.norm(own) * np.linalg.norm(centre))
        return super().score(option, links, mentions) + self.weight * cosine
