"""Chooses each anaphor's candidate antecedents."""

import torch
from torch import Tensor

from corefnn.decoding.batched import partition
from corefnn.parsed.attributes import Mentions
from corefnn.support.keys import pair_key
from corefnn.text.grammar import Gender, Kind, SemanticClass

_FAR = 10


def candidates(mentions: Mentions[Tensor], position: Tensor, longest: int, window: int | None) -> Tensor:  # [M, K]
    """The ``window`` nearest earlier mentions and a few farther matches, so that cost is linear in length.

    Without a window, all earlier mentions, as in the papers. ``longest`` is the longest document's count.
    """
    index = torch.arange(len(position), device=position.device)
    first = index - position
    reach = max(longest - 1, 1)
    near = index[:, None] - torch.arange(1, min(window or reach, reach) + 1, device=position.device)
    found = near.masked_fill(near < first[:, None], -1)
    if window and window < reach:
        far = _matches(mentions, first, index)
        far = far.masked_fill(far >= (index - window)[:, None], -1).sort(descending=True).values
        far[:, 1:] = far[:, 1:].masked_fill(far[:, 1:] == far[:, :-1], -1)
        found = torch.cat([found, far.sort(descending=True).values[:, :_FAR]], 1)
    return found.masked_fill(_declared_apart(mentions, found.clamp(min=0)), -1)


def _matches(m: Mentions[Tensor], first: Tensor, index: Tensor) -> Tensor:  # [M, hops]
    def earlier(key: Tensor, hops: int) -> list[Tensor]:
        previous = partition.to_links(torch.where(key != 0, pair_key(first, key), -1 - index))
        chain = [previous]
        while len(chain) < hops:
            chain.append(previous[chain[-1]])
        return chain

    is_pronoun, is_name = m.kind == Kind.PRONOUN, m.kind == Kind.NAME
    # A personal pronoun also sees the last people named, however far back.
    named = is_name & (m.semantic_class == SemanticClass.PERSON)
    last_named = torch.where(named, index, -1).cummax(0).values
    before_that = last_named[(last_named - 1).clamp(min=0)]
    people = [person.masked_fill(~is_pronoun | (person < first), -1) for person in (last_named, before_that)]
    return torch.stack(
        [
            *earlier(torch.where(is_pronoun, m.pronoun, m.lemma), 5),
            *earlier(m.core, 2),
            *earlier(m.string, 1),
            *earlier(m.given_name, 2),
            *earlier(m.acronym, 1),
            *earlier(m.participant, 1),
            *people,
        ],
        1,
    )


def _declared_apart(m: Mentions[Tensor], j: Tensor) -> Tensor:  # [M, K]
    """Which pairs may not be linked, because they disagree with a gender that the user declared."""
    gender = m.gender[:, None]
    clash = (m.gender[j] != gender) & (m.gender[j] != Gender.UNKNOWN) & (gender != Gender.UNKNOWN)
    return clash & ((m.declared[j] | m.declared[:, None]) > 0)
