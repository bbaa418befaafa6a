"""What runs the network's stages: torch, or ONNX Runtime."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from corefnn.tuned.design import Design
from corefnn.tuned.subwords import Vocabulary, Window


class Runtime(Protocol):
    design: Design
    vocabulary: Vocabulary
    on_gpu: bool

    def encode(self, windows: Sequence[Window]) -> np.ndarray:  # [S, encoder width]
        """The kept parts of one passage's windows, end to end."""

    def run(self, stage: str, *inputs: np.ndarray) -> Sequence[np.ndarray]:
        """Call one of the modules of `network.Network` by name."""
