"""An encoder's matrices as a checkpoint stores them in about four bits a weight. They are expanded as it loads."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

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

    def expanded(self) -> np.ndarray:  # [rows, columns]
        (rows, width), columns = self.levels.shape, len(self.spread)
        digits = _digits(-(-columns // width))
        weight = digits.take(self.levels, 0).reshape(rows, -1)[:, :columns].reshape(*self.step.shape, -1)
        weight *= self.step[..., None].astype(np.float32)
        weight += self.low[..., None].astype(np.float32)
        return weight.reshape(rows, columns) * self.spread + self.centre


def packed(levels: np.ndarray, per_byte: int) -> np.ndarray:  # [rows, columns] -> [rows, columns / per_byte]
    padded = np.pad(levels.astype(np.int64), ((0, 0), (0, -levels.shape[1] % per_byte)))
    return (padded.reshape(len(levels), -1, per_byte) @ LEVELS[per_byte] ** np.arange(per_byte)).astype(np.uint8)


def _digits(per_byte: int) -> np.ndarray:  # [256, per_byte]
    """The levels that each byte stands for."""
    base = LEVELS[per_byte]
    return (np.arange(256)[:, None] // base ** np.arange(per_byte) % base).astype(np.float32)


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
        yield module, np.concatenate([block.expanded() for block in own])
