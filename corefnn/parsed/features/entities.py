"""What Haghighi & Klein's model observes of a mention: its head, its properties, and its salience factors."""

from itertools import product

import torch
from torch import Tensor

from corefnn.decoding.batched import partition
from corefnn.decoding.batched.partition import closure
from corefnn.parsed.attributes import PRONOUNS, Mentions
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import ng
from corefnn.support.keys import pair_key
from corefnn.text import english
from corefnn.text.grammar import Animacy, Gender, Kind, Number, SemanticClass

_NAMED_TYPES = (SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.LOCATION)
_MISC = SemanticClass.OTHER
_EITHER = -1  # never observed: a mention that could be either has no known gender
_TYPES = (*_NAMED_TYPES, _MISC)
_GENDERS = (Gender.MALE, Gender.FEMALE, _EITHER, Gender.NEUTER)
_NUMBERS = (Number.SINGULAR, Number.PLURAL)
PROPERTIES = (_TYPES, _GENDERS, _NUMBERS)

SALIENCE = {  # Table 2: P(pronoun, name, nominal | salience)
    "top": (0.75, 0.17, 0.08),
    "high": (0.55, 0.28, 0.17),
    "mid": (0.39, 0.40, 0.21),
    "low": (0.20, 0.45, 0.35),
    "none": (0.00, 0.88, 0.12),
}
_BUCKETS = ("top", "high", "high", "mid", "mid", "mid", "low", "none")


def salience_factors(m: Mentions[Tensor], floor: float) -> Tensor:  # [M, ranks]
    table = torch.tensor([SALIENCE[bucket] for bucket in _BUCKETS], dtype=torch.float64, device=m.kind.device)
    return table.T.clamp(min=floor)[ng.mention_types(m)]


def known_properties(m: Mentions[Tensor]) -> Tensor:  # [M, 10]
    semantic_type = m.semantic_class.masked_fill(m.semantic_class > max(_NAMED_TYPES), _MISC)
    columns = ((semantic_type, _TYPES), (m.gender, _GENDERS), (m.number, _NUMBERS))
    return torch.stack([column == value for column, values in columns for value in values], 1).double()


def pronoun_tables(device: torch.device) -> tuple[Tensor, Tensor]:  # [pronouns, 32] each
    """Whether each pronoun suits a kind of thing's semantic type, and whether it can have its gender and number.

    All cases of a pronoun share a row.
    """
    things = list(product(*PROPERTIES))
    suits, possible = ([[False] * len(things)] * PRONOUNS for _ in range(2))
    for p in english.PRONOUNS.values():
        suits[p.code] = [
            p.animacy in (Animacy.UNKNOWN, Animacy.ANIMATE if kind == SemanticClass.PERSON else Animacy.INANIMATE)
            for kind, _, _ in things
        ]
        possible[p.code] = [p.gender in (0, gender) and p.number in (0, number) for _, gender, number in things]
    return torch.tensor(suits, device=device), torch.tensor(possible, device=device)


def constraints(m: Mentions[Tensor], *, agreement: bool, speakers: bool) -> tuple[Tensor, Tensor]:  # [M, H] each
    """Agreement as two masks: the traits that each mention has, and the traits that its entity must not have."""
    traits = [(m.gender, len(Gender)), (m.number, len(Number))] if agreement else []
    if speakers:
        traits.append(((m.kind == Kind.PRONOUN) * (1 + (m.person == 3)), 3))
    values = [(column, value) for column, size in traits for value in range(1, size)]
    marks = [column == value for column, value in values]
    bars = [(column != value) & (column != 0) for column, value in values]
    # A gender that the user declared binds even without agreement.
    for gender in range(1, len(Gender)) if not agreement else ():
        has, other, declared = m.gender == gender, (m.gender != gender) & (m.gender != 0), m.declared > 0
        marks += [has, has & declared]
        bars += [other & declared, other]
    return torch.stack(marks, 1), torch.stack(bars, 1)


def head_indices(batch: ParsedBatch, *, speakers: bool) -> Tensor:  # [M]
    """Ng's relaxed heads: one label for all mentions that string matches, aliases or appositions connect.

    With ``speakers``, mentions that stand for the same speaker are connected too.
    """
    related = ng.strong(batch)
    return closure(related | ng.same_participant(batch) if speakers else related, batch.candidates)


def same_heads(batch: ParsedBatch, *, speakers: bool) -> Tensor:  # [M]
    """One label for all of a document's mentions that have the same head word."""
    m, first = batch.mentions, batch.index - batch.position
    words = partition.canonical(pair_key(first, m.head_word))
    if not speakers:
        return words
    return torch.where(ng.deictic(m), closure(ng.same_participant(batch), batch.candidates) + len(batch), words)
