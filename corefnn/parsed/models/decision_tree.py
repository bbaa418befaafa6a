"""Ng's supervised row: a decision tree over pairs, and the Bell tree.

A substitute: the paper's 34 features are published elsewhere, so this has the 39 of Rahman & Ng 2009.
"""

from collections.abc import Iterator
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from corefnn.decoding.batched import bell_tree
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.packing import chunks
from corefnn.parsed.features.sets import FEATURE_SETS
from corefnn.parsed.features.templates import Templates, mention_columns
from corefnn.parsed.models import Model
from corefnn.support.registry import MODELS


@MODELS.register("decision-tree")
class DecisionTree(Model):
    """Classifies pairs by a tree whose nodes test one template for one value. A leaf's children are itself."""

    template: Tensor  # [nodes]
    indicator: Tensor  # [nodes]
    children_of: Tensor  # [nodes, no and yes]
    node_log_odds: Tensor  # [nodes]

    def __init__(
        self,
        vectors: int,
        *,
        leaves: Annotated[int, Field(ge=2, le=100_000)] = 500,
        depth: Annotated[int, Field(ge=1, le=100)] = 20,
        start_penalty: Annotated[float, Field(gt=0, le=1)] = bell_tree.START_PENALTY,
    ) -> None:
        """``leaves`` and ``depth`` are upper bounds."""
        super().__init__()
        self.leaves, self.depth, self.start_penalty = leaves, depth, start_penalty
        features = FEATURE_SETS["conventional"]
        self.templates = Templates(features.of_anaphor + features.of_antecedent + features.of_pair)
        nodes = 2 * leaves - 1
        for name, shape in {"template": (nodes,), "indicator": (nodes,), "children_of": (nodes, 2)}.items():
            self.register_buffer(name, torch.zeros(shape, dtype=torch.long))
        self.register_buffer("node_log_odds", torch.zeros(nodes))

    def forward(self, batch: ParsedBatch) -> Links:
        log_odds = batch.detection.new_zeros(batch.candidates.shape)
        for chunk, indicators in self.indicators(batch):
            real = batch.candidates[chunk] >= 0
            log_odds[chunk][real] = self.classify(indicators[real])
        return bell_tree.best(log_odds, batch.candidates, self.start_penalty)

    def indicators(self, batch: ParsedBatch) -> Iterator[tuple[slice, Tensor]]:  # [A, K, templates]
        """The indicator that holds for each template, by chunks of anaphors."""
        of_k, of_j = self.templates.mention_parts(mention_columns(batch))
        for chunk in chunks(batch.candidates):
            yield (chunk, self.templates.indices(of_k[chunk, None], of_j[batch.candidates[chunk]], batch.codes[chunk]))

    def classify(self, indicators: Tensor) -> Tensor:  # [P], from [P, templates]
        node = self.template.new_zeros((len(indicators), 1))
        for _ in range(self.depth):
            holds = indicators.gather(1, self.template.take(node)) == self.indicator.take(node)
            node = self.children_of.take(2 * node + holds)
        return self.node_log_odds.take(node[:, 0])
