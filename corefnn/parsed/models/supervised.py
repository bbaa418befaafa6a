"""What the three supervised models share: a feature set and a scorer."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

import torch
from pydantic import Field
from torch import Tensor

from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.featurizer import Featurizer
from corefnn.parsed.features.packing import chunks
from corefnn.parsed.features.sets import FEATURE_SETS, FeatureSetName
from corefnn.parsed.models import Model
from corefnn.parsed.models.losses import Objective, Targets
from corefnn.scorers import Rows, Scorer, Sizes
from corefnn.support.registry import SCORERS, ScorerSpec


class Supervised(Model):
    ranks_clusters: ClassVar[bool] = False

    def __init__(
        self,
        vectors: int,
        *,
        features: FeatureSetName = "conventional",
        scorer: ScorerSpec = {"name": "linear"},  # noqa: B006
        hash_bits: Annotated[int, Field(ge=4, le=22)] = 18,
        link_bias: float = 0.0,
    ) -> None:
        """``link_bias`` is added to every link when resolving: it trades precision for recall."""
        super().__init__()
        self.featurizer = Featurizer(FEATURE_SETS[features], 2**hash_bits, clusters=self.ranks_clusters)
        self.scorer: Scorer = SCORERS.build(scorer, Sizes(self.featurizer.size, vectors))
        self.link_bias = link_bias

    @property
    def reads_half_precision(self) -> bool:
        return getattr(self.scorer, "reads_half_precision", False)  # a plugin's may be a bare nn.Module

    def instances(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Targets:
        """The options that this model learns from."""
        raise NotImplementedError

    def loss(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Tensor:
        raise NotImplementedError

    def rows(self, batch: ParsedBatch, labels: Tensor | None = None) -> Iterator[tuple[Rows, Rows]]:
        """The "new entity" rows and the link rows, by chunks of anaphors; with ``[M]`` labels, links to clusters."""
        parts, index = self.featurizer.parts(batch), batch.index
        for chunk in chunks(batch.candidates):
            links = self.featurizer.pair_rows(batch, parts, index[chunk])
            if labels is not None:
                links = self.featurizer.cluster_rows(links, cluster_labels(labels, batch.candidates[chunk]))
            yield self.featurizer.new_rows(parts, index[chunk]), links

    def scores(self, batch: ParsedBatch, labels: Tensor | None = None) -> Tensor:  # [M, 1 + K]
        mentions = self.scorer.embed(batch)
        # Filled in place: small results kept between large temporaries would fragment a novel's heap.
        scores = batch.detection.new_empty((len(batch), 1 + batch.candidates.shape[1]))
        for chunk, (new, links) in zip(chunks(batch.candidates), self.rows(batch, labels), strict=True):
            scores[chunk] = torch.cat([self.score_new(new, mentions), self.scorer(links, mentions)], 1)
        return scores.masked_fill(torch.nn.functional.pad(batch.candidates < 0, (1, 0)), -torch.inf)

    def score_new(self, rows: Rows, mentions: Tensor) -> Tensor:  # [A, 1]
        return self.scorer(rows, mentions)

    def biased(self, scores: Tensor) -> Tensor:
        return torch.cat([scores[:, :1] - self.link_bias, scores[:, 1:]], 1)


def cluster_labels(labels: Tensor, candidates: Tensor) -> Tensor:  # [A, K]
    """The candidates' labels, with the padding in a cluster of its own."""
    return labels[candidates.clamp(min=0)].masked_fill(candidates < 0, -2)
