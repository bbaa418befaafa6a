"""Packs parsed documents into a `Text`, and their mentions with their candidate antecedents into a `ParsedBatch`."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corefnn.decoding.batched import partition
from corefnn.parsed.attributes import POSITIONS, Mentions, Spans, Tokens
from corefnn.parsed.batch import ParsedBatch, Text
from corefnn.parsed.features.pairs import FEATURES, Pairs
from corefnn.parsed.syntax.candidates import propose
from corefnn.parsed.syntax.mentions import Description
from corefnn.parsed.syntax.parse import Parse
from corefnn.support.keys import pair_key
from corefnn.text.grammar import Gender, Kind, SemanticClass

_FAR_CANDIDATES = 10
PAIRS_AT_ONCE = 16_384
"""Work is done in chunks of anaphors with about this many pairs, which bounds memory and suits a CPU's cache."""


def chunks(candidates: Tensor) -> list[slice]:
    count, width = candidates.shape
    at_once = PAIRS_AT_ONCE * (32 if candidates.is_cuda else 1)
    step = max(at_once // width, 1)
    return [slice(start, start + step) for start in range(0, max(count, 1), step)]


def pack_text(parses: Sequence[Parse]) -> Text:
    lengths = [len(parse) for parse in parses]
    vectors = [parse.vectors for parse in parses if len(parse)] or [parses[0].vectors]
    return Text(
        tokens=_pack(Tokens, [parse.table for parse in parses], lengths),
        document=torch.from_numpy(np.repeat(np.arange(len(parses)), lengths)),
        spans=_pack(Spans, [propose(parse) for parse in parses], lengths),
        vectors=torch.from_numpy(vectors[0] if len(vectors) == 1 else np.concatenate(vectors)),
        words=[parse.words for parse in parses],
        spaces=[parse.spaces for parse in parses],
    )


def pack_mentions(
    text: Text, descriptions: Sequence[Description], detection: Sequence[Sequence[float]], window: int | None
) -> ParsedBatch:
    """Make the `ParsedBatch` of the described mentions and their pairs, on the text's device."""
    device = text.document.device
    lengths = tuple(len(description.table) for description in descriptions)
    mentions = _pack(Mentions, [description.table for description in descriptions], list(map(len, text.words)), device)
    position = torch.from_numpy(np.concatenate([np.arange(length) for length in lengths])).to(device)
    containment = np.array(sorted(chain([0], *(description.containment for description in descriptions))))
    candidates = candidate_antecedents(mentions, position, max(lengths), window)
    return ParsedBatch(
        mentions=mentions,
        lengths=lengths,
        position=position,
        detection=torch.tensor(list(chain(*detection)), dtype=torch.float32, device=device),
        candidates=candidates,
        codes=_codes(mentions, candidates, torch.from_numpy(containment).to(device)),
        text=text,
    )


def _codes(mentions: Mentions[Tensor], candidates: Tensor, containment: Tensor) -> Tensor:  # [M, K, F]
    codes = candidates.new_empty((*candidates.shape, len(FEATURES)), dtype=torch.uint8)
    index = torch.arange(len(candidates), device=candidates.device)
    for chunk in chunks(candidates):
        j = candidates[chunk].clamp(min=0)
        pairs = Pairs(
            j=Mentions(*(column.take(j) for column in mentions)),
            k=Mentions(*(column[chunk, None] for column in mentions)),
            distance=index[chunk, None] - j,
            containment=containment,
            real=candidates[chunk] >= 0,
        )
        codes[chunk] = torch.stack([feature(pairs).to(torch.uint8) for feature in FEATURES.values()]).permute(1, 2, 0)
    return codes


def _pack(record: Any, tables: list[np.ndarray], token_counts: list[int], device: torch.device | str = "cpu") -> Any:
    """Join ``[rows, fields]`` tables into a record of columns, shifting token positions."""
    columns = np.ascontiguousarray(np.concatenate(tables).T)
    shift = np.repeat([0, *accumulate(token_counts[:-1])], [len(table) for table in tables])
    for name, column in zip(record._fields, columns, strict=True):
        if name in POSITIONS:
            column += shift * (column >= 0)
    return record._make(torch.from_numpy(columns).to(device).unbind())


def candidate_antecedents(
    mentions: Mentions[Tensor], position: Tensor, longest: int, window: int | None
) -> Tensor:  # [M, K]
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
        found = torch.cat([found, far.sort(descending=True).values[:, :_FAR_CANDIDATES]], 1)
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
