"""What runs the network's stages: torch, or ONNX Runtime."""

import ctypes
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from corefnn.tuned.design import Design
from corefnn.tuned.subwords import Vocabulary, Window

if TYPE_CHECKING:
    from corefnn.tuned.storage import Stored


Array: TypeAlias = Any
"""A runtime's own: a torch tensor on its device, or a numpy array. Wherever one is wanted, numpy will do."""


class WordScores(NamedTuple):
    vectors: Array  # [T, width]
    tags: Array  # [T, len(TAGS)]
    relations: Array  # [T, len(RELATIONS)]
    sentence_starts: Array  # [T]
    zeros: Array | None = None  # [T]: whether it is a verb whose subject is dropped


class MentionScores(NamedTuple):
    vectors: Array  # [M, width]
    heads: Array  # [M, widest]: a score for each of its words
    corrections: Array  # [M], to add to the span's score
    types: Array  # [M, len(TYPES)]


class Block(NamedTuple):
    """Some anaphors of one passage, and the mentions that they are scored against, themselves included."""

    anaphors: np.ndarray  # [A]
    pool: np.ndarray  # [N], in text order


class Runtime(Protocol):
    design: Design
    vocabulary: Vocabulary
    on_gpu: bool
    batch_words: int
    """How many words of short passages to score at once."""
    pairs_at_once: int
    unbatched: frozenset[str]
    """The stages that run once for each passage, so that no rounding error depends on its batch."""
    scorer_reads_context: bool
    """Whether the scorer's view of one mention depends on the others that it is given."""

    def encode(self, windows: Sequence[Window]) -> Array:  # [S, encoder width]
        """The windows' kept parts, end to end."""

    def run(self, stage: str, calls: Sequence[Sequence[Array]]) -> list[Array]:
        """Call a module of `network.Network` with each set of inputs. The outputs' rows are joined, and padded."""

    def score_coarse(
        self, vectors: Array, blocks: Sequence[Block], anaphors: np.ndarray, pools: np.ndarray, codes: np.ndarray
    ) -> Array:  # [all the blocks' anaphors, N]
        """``anaphors`` and ``pools`` are the blocks', padded with -1 to ``[G, A]`` and ``[G, N]``."""

    def take(self, array: Array, rows: np.ndarray) -> Array:
        """``array[rows]``, ready for `run`."""

    def fetch(self, *arrays: Array) -> list[np.ndarray]:
        """As numpy. This alone waits for a device."""


def sections(runtime: Runtime, stage: str, offsets: np.ndarray) -> list[slice]:
    """The rows for each call of a stage, from each passage's first row and the end."""
    edges = offsets.tolist() if stage in runtime.unbatched else [0, int(offsets[-1])]
    return [slice(first, end) for first, end in pairwise(edges) if first < end]


def load_runtime(stored: "Stored", device: Any) -> Runtime:
    """An exported checkpoint runs on a CPU without torch. One that holds its own encoder stays there by default."""
    if device in (None, "auto") and stored.is_exported and (stored.is_whole or not _has_gpu_driver()):
        device = "cpu"
    if str(device).lower() != "cpu":
        from corefnn.support.devices import choose_device

        device = choose_device(device)
    if str(device).lower() == "cpu" and stored.is_exported:
        from corefnn.tuned.onnx_runtime import OnnxRuntime

        return OnnxRuntime(stored)
    from corefnn.tuned.network import saving
    from corefnn.tuned.torch_runtime import TorchRuntime

    return TorchRuntime(saving.load(stored).to(str(device).lower()))


def _has_gpu_driver() -> bool:
    """NVIDIA's or AMD's. Without either, torch would find no GPU, and importing it to ask takes seconds."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return Path("/dev/kfd").exists()
    return True
