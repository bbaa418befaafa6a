"""Adds a checkpoint's adapters to its frozen encoder, in int8. That is slow, so the result is cached."""

import json
import mmap
import os
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save_file

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_path, cache_folder
from corefnn.tuned import int8, rounded
from corefnn.tuned.storage import PRETRAINED_WEIGHTS, Stored, pretrained_folder, views

_CACHE_BYTES = 2_000_000_000
_CRC_BYTES = 4
_VERSION = "2"
"""Changes whenever `int8.quantize` would give other levels."""


def merged_encoder(stored: Stored) -> dict[str, np.ndarray]:
    """The int8 tensors that the encoder's graph leaves for its loader to give."""
    path = cache_folder() / "encoders" / f"{_identity(stored)}.int8"
    with suppress(OSError, ValueError), path.open("rb") as stream:  # an empty file can't be mapped
        content = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        if _crc(content[:-_CRC_BYTES]) == content[-_CRC_BYTES:]:  # a damaged one is made again, as a missing one is
            return views(content)
    ours = stored.tensors()
    tensors: dict[str, np.ndarray] = {}
    for module, weight in stored.frozen_matrices():
        tensors |= int8.quantize(module, int8.adapted(module, weight, ours), ours.get(f"{module}.smoothing"))
    with suppress(OSError, SafetensorError, CorefnnError):  # a cache that can't be written only costs time
        _keep(tensors, path)
    return tensors


def _identity(stored: Stored) -> str:
    """Reads the checkpoint's own parts, so that the cache hides no damage to them."""
    parts = [_VERSION, stored.checksum(checkpoint.WEIGHTS)]
    if stored.design.encoder.rounded:
        parts += map(stored.checksum, rounded.FILES)
    else:
        file = (pretrained_folder(stored.design.encoder) / PRETRAINED_WEIGHTS).resolve()
        parts += [str(file), str(file.stat().st_mtime_ns)]
    return checkpoint.checksum(json.dumps(parts).encode())[:32]


def _crc(content: mmap.mmap | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CRC_BYTES)


def _keep(tensors: dict[str, np.ndarray], path: Path) -> None:
    """As safetensors, and then their checksum. The oldest files make room."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as draft:
        save_file(tensors, draft)
        with draft.open("r+b") as stream:
            with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
                crc = _crc(content)
            stream.seek(0, os.SEEK_END)
            stream.write(crc)
    total = 0
    for other in sorted(path.parent.glob("*.int8"), key=lambda own: -own.stat().st_mtime):
        if (total := total + other.stat().st_size) > _CACHE_BYTES and other != path:
            other.unlink()
