"""An encoder's matrices as a checkpoint stores them in about four bits a weight. They are expanded as it loads."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from corefnn.tuned.int8 import row_slices

EMBEDDINGS, LAYERS = "encoder-embeddings.safetensors", "encoder-layers.safetensors"
FILES = (EMBEDDINGS, LAYERS)
LEVELS = {1: 256, 2: 16, 3: 6}
"""How many levels a weight has, by how many weights share a byte."""


class Block(NamedTuple):
    """Some rows of a matrix. Each row is cut into groups, whose levels are evenly spaced."""

    levels: np.ndarray  # [rows, columns / weights in a byte], uint8
    step: np.ndarray  # [rows, groups]
    low: np.ndarray  # [rows, groups]
    spread: np.ndarray  # [columns]: each column was divided by this before rounding
    centre: np.ndarray  # [columns]: and had this taken off before that

    def expanded(self, out: np.ndarray | None = None) -> np.ndarray:  # [rows, columns]
        weight = np.empty((len(self.levels), len(self.spread)), np.float32) if out is None else out
        for rows in row_slices(weight):
            _unpack(self.levels[rows], weight[rows])
            groups = weight[rows].reshape(*self.step[rows].shape, -1)
            groups *= self.step[rows, :, None].astype(np.float32)
            groups += self.low[rows, :, None].astype(np.float32)
            weight[rows] *= self.spread
            weight[rows] += self.centre
        return weight


def packed(levels: np.ndarray, per_byte: int) -> np.ndarray:  # [rows, columns] -> [rows, columns / per_byte]
    padded = np.pad(levels.astype(np.int64), ((0, 0), (0, -levels.shape[1] % per_byte)))
    return (padded.reshape(len(levels), -1, per_byte) @ LEVELS[per_byte] ** np.arange(per_byte)).astype(np.uint8)


def _unpack(levels: np.ndarray, out: np.ndarray) -> None:  # [rows, columns / per_byte] into [rows, columns]
    per_byte = -(-out.shape[1] // levels.shape[1])
    for place in range(per_byte):
        columns, higher = out[:, place::per_byte], levels // np.uint16(LEVELS[per_byte])
        columns[:] = (levels - higher * LEVELS[per_byte])[:, : columns.shape[1]]
        levels = higher


def as_tensors(module: str, blocks: list[Block]) -> dict[str, np.ndarray]:
    return {
        f"{module}/{number}/{field}": np.ascontiguousarray(array)
        for number, block in enumerate(blocks)
        for field, array in block._asdict().items()
    }


def matrices(tensors: Mapping[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Each module's name and its weight in float32, from one of `FILES`."""
    blocks: dict[str, list[Block]] = {}
    for prefix in sorted({name.rpartition("/")[0] for name in tensors}):
        block = Block(*(tensors[f"{prefix}/{field}"] for field in Block._fields))
        blocks.setdefault(prefix.partition("/")[0], []).append(block)
    for module, own in blocks.items():
        edges = list(accumulate((len(block.levels) for block in own), initial=0))
        weight = np.empty((edges[-1], len(own[0].spread)), np.float32)
        for block, (first, end) in zip(own, pairwise(edges), strict=True):
            block.expanded(weight[first:end])
        yield module, weight
