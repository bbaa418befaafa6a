"""What runs the network's stages: torch, or ONNX Runtime."""

import ctypes
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from corefnn.tuned.design import Design
from corefnn.tuned.subwords import Vocabulary, Window

if TYPE_CHECKING:
    from corefnn.tuned.storage import Stored


class Runtime(Protocol):
    design: Design
    vocabulary: Vocabulary
    on_gpu: bool

    def encode(self, windows: Sequence[Window]) -> np.ndarray:  # [S, encoder width]
        """The kept parts of one passage's windows, end to end."""

    def run(self, stage: str, *inputs: np.ndarray) -> Sequence[np.ndarray]:
        """Call one of the modules of `network.Network` by name."""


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
