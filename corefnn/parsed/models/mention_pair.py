"""The mention-pair model (Soon et al. 2001): a classifier of pairs, then clustering."""

from typing import Any, Literal

import torch
from torch import Tensor

from corefnn.decoding.batched import bell_tree, links
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.models.losses import Objective, Targets, classification_loss, up_to_closest
from corefnn.parsed.models.supervised import Supervised
from corefnn.scorers import Rows
from corefnn.support.registry import MODELS


@MODELS.register("mention-pair")
class MentionPairModel(Supervised):
    def __init__(
        self,
        vectors: int,
        *,
        decoder: Literal["closest-first", "best-first", "bell-tree"] = "closest-first",
        **settings: Any,
    ) -> None:
        super().__init__(vectors, **settings)
        self.decoder = decoder

    def score_new(self, rows: Rows, mentions: Tensor) -> Tensor:
        """The option "new entity" always scores 0, so a pair is linked when its own score is positive."""
        return torch.zeros_like(rows.anaphor, dtype=torch.float32)

    def instances(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Targets:
        if objective.antecedent == "closest":
            anaphoric = target.wrong[:, :1]
            target = up_to_closest(Targets(target.right, target.wrong & anaphoric))
        return Targets(target.right[:, 1:], target.wrong[:, 1:])

    def loss(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Tensor:
        return classification_loss(
            self.scores(batch)[:, 1:], self.instances(batch, labels, target, objective), objective
        )

    def forward(self, batch: ParsedBatch) -> Links:
        scores = self.biased(self.scores(batch))
        if self.decoder == "bell-tree":
            return bell_tree.best(scores[:, 1:] - scores[:, :1], batch.candidates)
        choose = links.closest_first if self.decoder == "closest-first" else links.best_first
        return links.follow(choose(scores), scores, batch.candidates)
