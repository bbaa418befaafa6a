"""Weights in eight bits, with a scale for each output.

A few of a transformer's channels are always huge, and would cost the others their precision. So each input is divided
by its ``smoothing`` and its weights are multiplied by it, as in Xiao et al.'s SmoothQuant.

An x86 processor without VNNI adds the products of inputs 0 and 1, 2 and 3 and so on in 16 bits, and an input can be
255. So the two weights of a pair add up to 128 at most. ONNX Runtime's own remedy, ``session.x64quantprecision``, takes
slow kernels on every x86 processor, even one with VNNI or AMX.
"""

from collections.abc import Mapping

import numpy as np

Tensors = Mapping[str, np.ndarray]
LORA_SCALE = 2
_MOST_IN_PAIR = 128
_WEIGHTS_AT_ONCE = 65_536


def row_slices(matrix: np.ndarray) -> list[slice]:
    """Parts that are small enough to stay in the processor's cache from one step to the next."""
    count = max(_WEIGHTS_AT_ONCE // matrix.shape[1], 1)
    return [slice(first, first + count) for first in range(0, len(matrix), count)]


def quantize(module: str, weight: np.ndarray, smoothing: np.ndarray | None, bits: int = 8) -> dict[str, np.ndarray]:
    """A linear layer's ``[out, in]`` weight becomes ``[in, out]``. An embedding, with no smoothing, stays as it is."""
    levels = np.empty(weight.shape, np.int8, order="C" if smoothing is None else "F")
    scale = np.empty(len(weight), np.float32)
    for rows in row_slices(weight):
        block = np.multiply(weight[rows], 1 if smoothing is None else smoothing, dtype=np.float32, order="C")
        peak = np.abs(block).max(1, initial=1e-8)
        if smoothing is not None:
            peak = np.maximum(peak, np.abs(block[:, :-1:2] + block[:, 1::2]).max(1, initial=0))
        scale[rows] = peak / np.float32(2 ** (bits - 1) - 1)
        block /= scale[rows, None]
        levels[rows] = np.rint(block, out=block).astype(np.int8)
    return {f"{module}.int8": levels if smoothing is None else levels.T, f"{module}.scale": scale}


def without_overflow(tensors: Tensors) -> dict[str, np.ndarray]:
    """Replacements for the linear layers whose pairs are too large, as they are in format version 2."""
    replacements: dict[str, np.ndarray] = {}
    smoothed = (name for name in tensors if name.startswith("encoder.") and name.endswith(".smoothing"))
    for module in (name.removesuffix(".smoothing") for name in smoothed):
        levels, scale = tensors[f"{module}.int8"], tensors[f"{module}.scale"]
        if np.abs(np.add(levels[:-1:2], levels[1::2], dtype=np.int16)).max(initial=0) > _MOST_IN_PAIR:
            replacements |= quantize(module, (levels * scale).T, np.ones(len(levels), np.float32))
    return replacements


def restore(tensors: Tensors) -> dict[str, np.ndarray]:
    """The same tensors with a float weight for each of the encoder's quantized ones."""
    restored = dict(tensors)
    for module in (name.removesuffix(".int8") for name in tensors if name.startswith("encoder.") and ".int8" in name):
        levels, scale = restored.pop(f"{module}.int8"), restored.pop(f"{module}.scale")
        smoothing = tensors.get(f"{module}.smoothing")
        restored[f"{module}.weight"] = levels * scale[:, None] if smoothing is None else (levels * scale).T / smoothing
    return {name: own for name, own in restored.items() if not (name.startswith("encoder.") and ".smoothing" in name)}


def adapted(module: str, weight: np.ndarray, tensors: Tensors) -> np.ndarray:
    """A pretrained weight with its LoRA adapter, if it has one, added in."""
    if f"{module}.lora_A.default.weight" not in tensors:
        return weight
    down, up = (tensors[f"{module}.lora_{part}.default.weight"].astype(np.float32) for part in "AB")
    change = (LORA_SCALE * up) @ down
    return np.add(weight, change, out=change)
