"""The seven features of Ng 2008, Table 1, in their three groups, and our regrouping of them."""

from collections.abc import Callable
from math import prod

import torch
from torch import Tensor

from corefnn.parsed.attributes import Mentions
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.pairs import AXIS, COMPATIBLE, INCOMPATIBLE, LEVELS
from corefnn.text.grammar import Kind

STRONG = ("same_nonpronoun_string", "alias", "appositive")
GROUPS = {
    "printed": (STRONG, ("gender", "number", "semantic_class"), ("mention_types",)),
    "extended": (("match", "voice_types"), ("clash", "semantic_class"), ("nearness",)),
}
"""The features of a group are generated together, and the groups independently. A released set never changes."""


def code(batch: ParsedBatch, name: str) -> Tensor:  # [M, K]
    return batch.codes[..., AXIS[name]]


def mention_types(m: Mentions[Tensor]) -> Tensor:  # [M]
    """Ng's three types: pronoun, name, and nominal for everything else."""
    return m.kind.clamp(max=Kind.NOMINAL)


def deictic(m: Mentions[Tensor]) -> Tensor:  # [M]
    return (m.kind == Kind.PRONOUN) & (m.person < 3)


def strong(batch: ParsedBatch) -> Tensor:  # [M, K]
    return _any(batch, *STRONG)


def same_participant(batch: ParsedBatch) -> Tensor:  # [M, K]
    """Whether two mentions stand for one speaker, or repeat "I", "we" or "you" with no sign of another speaker."""
    m = batch.mentions
    repeated = (code(batch, "same_pronoun") == COMPATIBLE) & deictic(m)[:, None]
    same_speaker = (code(batch, "same_speaker") != INCOMPATIBLE) & (m.quoted[batch.candidates] == m.quoted[:, None])
    participant = code(batch, "same_participant")
    return (participant == COMPATIBLE) | repeated & same_speaker & (participant != INCOMPATIBLE)


def _any(batch: ParsedBatch, *names: str, value: int = COMPATIBLE) -> Tensor:
    return torch.stack([code(batch, name) == value for name in names]).any(0)


def _type_pair(batch: ParsedBatch, types: Tensor, count: int) -> Tensor:
    return types[batch.candidates] * count + types[:, None]


def _voice_types(batch: ParsedBatch) -> Tensor:
    """The pair of mention types, with "I", "we" and "you" as a fourth type."""
    return _type_pair(batch, mention_types(batch.mentions).masked_fill(deictic(batch.mentions), 3), 4)


def _match(batch: ParsedBatch) -> Tensor:
    """How well two mentions match: 0 not at all, 1 weakly, 2 strongly."""
    names = (code(batch, "substring") > 0) & (code(batch, "both_names") == COMPATIBLE)
    nouns = _any(batch, "same_head", "copular", "any_apposition") & (code(batch, "both_pronouns") == INCOMPATIBLE)
    pronouns = (code(batch, "same_pronoun") == COMPATIBLE) & ~deictic(batch.mentions)[:, None]
    return (names | nouns | pronouns).long().masked_fill(strong(batch) | same_participant(batch), 2)


def _clash(batch: ParsedBatch) -> Tensor:
    apart = _any(batch, "gender", "number", "animacy", "same_participant", "neither_spans", value=INCOMPATIBLE)
    return apart | (code(batch, "same_person") == 0) & (code(batch, "same_participant") != COMPATIBLE)


_DERIVED: dict[str, tuple[int, Callable[[ParsedBatch], Tensor]]] = {
    "mention_types": (9, lambda batch: _type_pair(batch, mention_types(batch.mentions), 3)),
    "voice_types": (16, _voice_types),
    "match": (3, _match),
    "clash": (2, _clash),
    "nearness": (4, lambda batch: code(batch, "sentence_distance").clamp(max=3)),
}


def _levels(name: str) -> int:
    return _DERIVED[name][0] if name in _DERIVED else LEVELS[name]


def group_sizes(features: str) -> list[int]:
    return [prod(map(_levels, group)) for group in GROUPS[features]]


def patterns(batch: ParsedBatch, features: str) -> Tensor:  # [M, K]
    """All of a pair's feature values as one number: an index into a table with an axis per group."""
    pattern = torch.zeros_like(batch.candidates)
    for name in (name for group in GROUPS[features] for name in group):
        pattern.mul_(_levels(name)).add_(_DERIVED[name][1](batch) if name in _DERIVED else code(batch, name))
    return pattern
