"""Lays packed documents out side by side, for algorithms that go through the mentions one by one."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor


class PaddedGroup(NamedTuple):
    """Documents padded to one length, longest first, so that those which reach a position are the first rows."""

    documents: list[int]
    mentions: Tensor  # [D, n]: the packed mentions; padding repeats a document's last
    real: Tensor  # [D, n]
    active: list[int]
    """How many documents reach each position. Known on the host, so that no loop has to ask the device."""


def cut(lengths: Sequence[int], longest: int) -> list[int]:
    """Cut each document evenly into the fewest blocks of at most ``longest`` mentions, and return their lengths."""
    blocks = []
    for length in lengths:
        count = -(-length // longest)
        blocks += [(length + block) // count for block in range(count)]
    return blocks


def owners(lengths: Sequence[int], device: torch.device) -> tuple[Tensor, Tensor]:  # [M], [M]
    """The number of each mention's document, and that document's first mention."""
    sizes = torch.tensor(lengths, dtype=torch.long, device=device)
    number = torch.repeat_interleave(sizes, output_size=sum(lengths))
    return number, (sizes.cumsum(0) - sizes)[number]


def groups(lengths: Sequence[int], budget: int, device: torch.device) -> Iterator[PaddedGroup]:
    """All documents with mentions, in groups of one document or of at most ``budget`` padded mentions."""
    starts = list(accumulate(lengths, initial=0))
    waiting = sorted((number for number, length in enumerate(lengths) if length), key=lambda n: -lengths[n])
    while waiting:
        width = lengths[waiting[0]]
        count = max(budget // width, 1)
        documents, waiting = waiting[:count], waiting[count:]
        first, sizes = torch.tensor([(starts[n], lengths[n]) for n in documents], device=device).T[..., None]
        position = torch.arange(width, device=device)
        active = [sum(lengths[number] > step for number in documents) for step in range(width)]
        yield PaddedGroup(documents, first + position.minimum(sizes - 1), position < sizes, active)
