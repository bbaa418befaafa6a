"""The decoders that link each mention on its own scores, whatever the others do."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from corefnn.decoding import Decoder, register
from corefnn.scores import LinkScores, MentionTable, Partition

START_PENALTY = 0.8
"""Ng's δ."""


@register("best-first")
class BestFirst(Decoder):
    """Ng & Cardie 2002: the best candidate, if it beats a new entity."""

    threshold = 0.0

    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        is_linked = links.log_odds[:, 0] > self.threshold
        return links.partition(np.where(is_linked, links.candidates[:, 0], np.arange(len(links))))


@register("closest-first")
class ClosestFirst(Decoder):
    """Soon et al. 2001: the nearest candidate that beats a new entity."""

    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        closest = np.where(links.log_odds > 0, links.candidates, -1).max(1)
        return links.partition(np.where(closest >= 0, closest, np.arange(len(links))))


@register("bell-tree")
class BellTree(BestFirst):
    """The best leaf of the Bell tree, as Ng 2008 scores it. It takes no search: see `batched.bell_tree.best`."""

    def __init__(self, *, start_penalty: Annotated[float, Field(gt=0, le=1)] = START_PENALTY) -> None:
        """``start_penalty`` multiplies a partition's score at each new entity."""
        self.threshold = math.log(start_penalty)


class OwnLinks(Decoder):
    """Keeps the links of a model that decodes for itself, as the papers' models and ensembles do."""

    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        assert links.chosen is not None
        return links.chosen
