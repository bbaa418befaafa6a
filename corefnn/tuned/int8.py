"""Weights in eight bits, with a scale for each output.

A few of a transformer's channels are always huge, and would cost the others their precision. So each input is divided
by its ``smoothing`` and its weights are multiplied by it, as in Xiao et al.'s SmoothQuant.
"""

from collections.abc import Mapping

import numpy as np

Tensors = Mapping[str, np.ndarray]
LORA_SCALE = 2
_ROWS = 1024
"""Quantized at once: each temporary copy of a whole multilingual embedding would take 770 MB."""


def quantize(module: str, weight: np.ndarray, smoothing: np.ndarray | None) -> dict[str, np.ndarray]:
    """A linear layer's ``[out, in]`` weight becomes ``[in, out]``. An embedding, with no smoothing, stays as it is."""
    levels, scale = np.empty(weight.shape, np.int8), np.empty(len(weight), np.float32)
    for rows in (slice(first, first + _ROWS) for first in range(0, len(weight), _ROWS)):
        block = weight[rows].astype(np.float32) * (np.float32(1) if smoothing is None else smoothing)
        scale[rows] = np.maximum(np.abs(block).max(1), 1e-8) / np.float32(127)
        levels[rows] = np.rint(block / scale[rows, None])
    return {f"{module}.int8": levels if smoothing is None else np.ascontiguousarray(levels.T), f"{module}.scale": scale}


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
    return weight + (LORA_SCALE * up) @ down
