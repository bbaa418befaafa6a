"""The mention-ranking model (Denis & Baldridge 2008), learning anaphoricity jointly (Rahman & Ng 2009)."""

from typing import Any, Literal

import torch
from pydantic import PositiveInt
from torch import Tensor

from corefnn.decoding.batched import links
from corefnn.decoding.batched.links import Links
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.models.losses import Objective, Targets, ranking_loss, up_to_closest
from corefnn.parsed.models.supervised import Supervised
from corefnn.support.registry import MODELS


@MODELS.register("mention-ranking")
class MentionRankingModel(Supervised):
    def __init__(
        self,
        vectors: int,
        *,
        lexical_pronouns: Literal["form", "lemma"] | None = None,
        first_mention_rivals: PositiveInt | None = None,
        **settings: Any,
    ) -> None:
        """``lexical_pronouns`` says what a pronoun's word is in the lexical features.

        They know no distance, so with forms "my" always prefers an earlier "my", and never joins the chain of "I".
        So the default is ``lemma`` where they are the only features, and otherwise ``form``.

        ``first_mention_rivals`` is how many of the nearest candidates a first mention is trained against. With all,
        one "you" that starts an entity outweighs dozens that continue one.
        """
        super().__init__(vectors, **settings)
        self.first_mention_rivals = first_mention_rivals
        if self.featurizer.lexical:
            default = "lemma" if settings.get("features") == "lexical" else "form"
            self.featurizer.lexical.pronoun_lemmas = (lexical_pronouns or default) == "lemma"

    def instances(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Targets:
        if self.first_mention_rivals:
            is_far = torch.arange(target.wrong.shape[1], device=labels.device) > self.first_mention_rivals
            target = Targets(target.right, target.wrong & ~(target.right[:, :1] & is_far))
        return up_to_closest(target) if objective.antecedent == "closest" else target

    def loss(self, batch: ParsedBatch, labels: Tensor, target: Targets, objective: Objective) -> Tensor:
        return ranking_loss(self.scores(batch), self.instances(batch, labels, target, objective), objective)

    def forward(self, batch: ParsedBatch) -> Links:
        scores = self.biased(self.scores(batch))
        return links.follow(links.best_first(scores), scores, batch.candidates)
