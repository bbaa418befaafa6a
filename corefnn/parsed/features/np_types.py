"""The ten types of noun phrase for which an ensemble can choose a best member. The division is ours."""

import torch
from torch import Tensor

from corefnn.parsed.features.pairs import AXIS
from corefnn.scorers.batch import Batch
from corefnn.text.grammar import PERSONAL_PRONOUNS, Gender, Kind

NP_TYPES = (
    *(f"{kind}, {match} match" for kind in ("name", "common noun") for match in ("exact", "partial", "no")),
    "first or second person",
    "gendered third person",
    "ungendered third person",
    "other pronoun",
)


def np_types(batch: Batch) -> Tensor:  # [M]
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
