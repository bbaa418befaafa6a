"""Rahman & Ng 2011: several models, each keeping its own partition, combined in one of four ways."""

from dataclasses import replace
from typing import Annotated

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from corefnn.decoding.batched import voting
from corefnn.decoding.batched.links import Links
from corefnn.decoding.batched.voting import Combination
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.pairs import AXIS
from corefnn.parsed.models import Model
from corefnn.parsed.models.averaging import build_linker
from corefnn.support.registry import MODELS, EncoderSpec, ModelSpec
from corefnn.text.grammar import PERSONAL_PRONOUNS, Gender, Kind

NP_TYPES = (
    *(f"{kind}, {match} match" for kind in ("name", "common noun") for match in ("exact", "partial", "no")),
    "first or second person",
    "gendered third person",
    "ungendered third person",
    "other pronoun",
)
"""The types of noun phrase for which an ensemble can choose a best member. The division is ours."""


def np_types(batch: ParsedBatch) -> Tensor:  # [M]
    """Each mention's index in `NP_TYPES`. Any earlier mention can match it, so that no annotation is read."""
    m = batch.mentions

    def any_earlier(feature: str) -> Tensor:
        return ((batch.codes[..., AXIS[feature]] > 0) & (batch.candidates >= 0)).any(1)

    match = torch.where(
        any_earlier("same_string"), 0, torch.where(any_earlier("shared_words") | any_earlier("substring"), 1, 2)
    )
    gendered = (m.gender == Gender.MALE) | (m.gender == Gender.FEMALE)
    third_person = torch.where(gendered, 7, torch.where(m.pronoun <= PERSONAL_PRONOUNS, 8, 9))
    return torch.where(
        m.kind == Kind.PRONOUN, torch.where(m.person < 3, 6, third_person), match + 3 * (m.kind != Kind.NAME)
    )


class MemberDesign(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: str
    model: ModelSpec
    encoder: EncoderSpec | None = None
    copies: Annotated[int, Field(ge=1, le=16)] = 1


class Member(Model):
    """Any model, with its own encoder if it needs one."""

    def __init__(self, design: MemberDesign) -> None:
        super().__init__()
        self.label = design.label
        self.encoder, self.model, _ = build_linker(design.encoder, design.model, design.copies)

    def forward(self, batch: ParsedBatch) -> Links:
        return self.model(replace(batch, vectors=self.encoder(batch.text)) if self.encoder else batch)


@MODELS.register("ensemble")
class Ensemble(Model):
    weights: Tensor  # [N]
    best_per_type: Tensor  # [NP types]

    def __init__(
        self,
        vectors: int,
        *,
        members: list[MemberDesign] = [],  # noqa: B006
        combine: Combination = "weighted-voting",
    ) -> None:
        """Training fills in ``members``."""
        super().__init__()
        self.members = nn.ModuleList(Member(MemberDesign.model_validate(member)) for member in members)
        self.combine = combine
        self.register_buffer("weights", torch.ones(len(members)))
        self.register_buffer("best_per_type", torch.zeros(len(NP_TYPES), dtype=torch.long))

    def weight_layout(self) -> object:
        return NP_TYPES

    def forward(self, batch: ParsedBatch) -> Links:
        return self.decide(batch, self.poll(batch), self.combine)

    def poll(self, batch: ParsedBatch) -> Links:  # [N, M] each
        """The members' decisions, all from the one batch of features."""
        return Links(*map(torch.stack, zip(*(member(batch)[:2] for member in self.members), strict=True)))

    def decide(self, batch: ParsedBatch, polled: Links, combine: Combination) -> Links:
        choices = polled.antecedents
        if combine == "best-per-type":
            member = self.best_per_type[np_types(batch)][None]
            return Links(choices.gather(0, member)[0], polled.scores.gather(0, member)[0])
        weights = self.weights if combine == "weighted-voting" else torch.ones_like(self.weights)
        antecedents, share = voting.elect(voting.BALLOTS[combine](choices, batch.candidates), weights)
        mean_score = weights @ polled.scores.clamp(-4, 4) / weights.sum()
        return Links(antecedents, 4 * share - 2 + mean_score / 2)
