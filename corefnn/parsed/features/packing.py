"""Packs parsed documents into a `Text`, and their mentions into a `ParsedBatch`."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corefnn.parsed.attributes import POSITIONS, Mentions, Spans, Tokens
from corefnn.parsed.batch import ParsedBatch, Text
from corefnn.parsed.features import antecedents
from corefnn.parsed.features.pairs import FEATURES, Pairs
from corefnn.parsed.syntax.candidates import propose
from corefnn.parsed.syntax.mentions import Description
from corefnn.parsed.syntax.parse import Parse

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
    candidates = antecedents.candidates(mentions, position, max(lengths), window)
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
