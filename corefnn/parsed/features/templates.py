"""Turns conjunctions of attributes into indices of a weight table.

A template such as ``"k.kind j.role same_head"`` names attributes of the anaphor, of the antecedent and of
the pair. Its index is a sum of a part for each, so the mentions' parts are computed once and only gathered
per pair. Indicators get an exact range each; templates over words share hashed buckets.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import prod

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.parsed import attributes as a
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import pairs
from corefnn.text.grammar import Animacy, Determiner, Gender, Kind, Number, Role, SemanticClass

DETECTION_BOUNDS = (-1.5, -0.75, 0.0, 0.75, 1.5, 3.0)
MENTION_LEVELS = {
    "kind": len(Kind),
    "gender": len(Gender),
    "number": len(Number),
    "animacy": len(Animacy),
    "semantic_class": len(SemanticClass),
    "role": len(Role),
    "determiner": len(Determiner),
    "pronoun": a.PRONOUNS,
    "noun_class": a.NOUN_CLASSES,
    "entity_label": a.ENTITY_LABELS,
    "person": 4,
    "width": 8,
    "repeats": 9,
    "brevity": 3,
    "detection": len(DETECTION_BOUNDS) + 1,
    **dict.fromkeys(("is_pronoun", "is_subject", "is_animate", "nested", "quoted"), 2),
    **dict.fromkeys(("reflexive", "possessive", "coordinated", "expletive"), 2),
}
_PRIME = 0x7FFFFFFF
_SIDES = _ANAPHOR, _ANTECEDENT, _PAIR = range(3)


def mention_columns(batch: ParsedBatch) -> dict[str, Tensor]:  # [M] each
    """What templates can name after ``j.`` or ``k.``."""
    m = batch.mentions
    return m._asdict() | {
        "is_pronoun": (m.kind == Kind.PRONOUN).long(),
        "is_subject": (m.role == Role.SUBJECT).long(),
        "is_animate": (m.animacy == Animacy.ANIMATE).long(),
        "brevity": batch.text.tokens.brevity[m.head],
        "repeats": batch.text.tokens.repeats[m.head],
        "detection": torch.bucketize(batch.detection, batch.detection.new_tensor(DETECTION_BOUNDS)),
        # Each pronoun is a type of its own, and common nouns differ by determiner.
        "type": torch.where(
            m.kind == Kind.PRONOUN, 32 + m.pronoun, 8 * m.kind + m.determiner * (m.kind == Kind.NOMINAL)
        ),
    }


def mix(values: Tensor, salt: Tensor | int) -> Tensor:
    """Scatter non-negative values below 2³² over 31 bits, without overflow."""
    mixed = (values * 1_103_515_245 + salt) % _PRIME
    return (mixed ^ mixed >> 15) * 1_540_483_477 % _PRIME


class Templates(nn.Module):
    """Gives each pair one index per template: exact, or hashed into ``buckets``, a power of two."""

    slots: Tensor  # [sides, atoms, templates]
    factors: Tensor  # [sides, atoms, templates]
    base: Tensor  # [templates]: where each one's indices start

    def __init__(self, templates: Sequence[str], buckets: int | None = None) -> None:
        super().__init__()
        self.templates, self.buckets = tuple(templates), buckets
        atoms = [template.split() for template in templates]
        self.names = sorted({atom[2:] for template in atoms for atom in template if "." in atom} | {"kind"})
        if buckets:
            self.size, base = buckets, [0] * len(atoms)
            factors = [{atom: a.word_hash(f"{atom} in {template}") for atom in template} for template in atoms]
        else:
            radices = [[levels(atom) for atom in template] for template in atoms]
            *base, self.size = accumulate(map(prod, radices), initial=0)
            factors = [
                {atom: prod(sizes[:place]) for place, atom in enumerate(template)}
                for template, sizes in zip(atoms, radices, strict=True)
            ]

        self._lay_out(factors)
        self.register_buffer("base", torch.tensor(base, dtype=torch.long), persistent=False)

    def _lay_out(self, factors: list[dict[str, int]]) -> None:
        """Tabulate each template's atoms by side: the column that each reads, and its factor. Padding has factor 0."""
        depth = max(map(len, factors), default=0)
        shape = (len(_SIDES), depth, len(factors))
        slots, scales = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self.depths = [0] * len(_SIDES)
        """The most atoms that any template has on each side."""
        for template, factor_of in enumerate(factors):
            for side in _SIDES:
                atoms = [atom for atom in factor_of if _side(atom) == side]
                self.depths[side] = max(self.depths[side], len(atoms))
                for row, atom in enumerate(atoms):
                    slots[side, row, template] = pairs.AXIS[atom] if side == _PAIR else self.names.index(atom[2:])
                    scales[side, row, template] = factor_of[atom]
        self.register_buffer("slots", torch.tensor(slots), persistent=False)
        self.register_buffer("factors", torch.tensor(scales), persistent=False)

    def __len__(self) -> int:
        return len(self.templates)

    def mention_parts(self, columns: dict[str, Tensor]) -> tuple[Tensor, Tensor]:  # [M, templates] for k, for j
        table = torch.stack([columns[name] for name in self.names], 1)
        parts = []
        for side, start in ((_ANAPHOR, self.base), (_ANTECEDENT, torch.zeros_like(self.base))):
            part = start.expand(len(table), -1)
            for depth in range(self.depths[side]):
                values, factors = table.index_select(1, self.slots[side, depth]), self.factors[side, depth]
                part = part + (mix(values, factors) * (factors > 0) if self.buckets else values * factors)
            parts.append(self._wrap(part).int())
        return parts[0], parts[1]

    def indices(self, k_part: Tensor, j_part: Tensor, codes: Tensor) -> Tensor:  # [M, K, templates]
        """Each pair's indices, from its mentions' parts, ``[M, 1, templates]`` and ``[M, K, templates]``."""
        total = k_part + j_part
        for depth in range(self.depths[_PAIR]):
            chosen = codes.gather(2, self.slots[_PAIR, depth].expand_as(total))
            total += chosen * self._wrap(self.factors[_PAIR, depth]).int()
        return self._wrap(total)

    def _wrap(self, values: Tensor) -> Tensor:
        return values & self.buckets - 1 if self.buckets else values


def levels(atom: str) -> int:
    return MENTION_LEVELS[atom[2:]] if "." in atom else pairs.LEVELS[atom]


def _side(atom: str) -> int:
    return {"k.": _ANAPHOR, "j.": _ANTECEDENT}.get(atom[:2], _PAIR)
