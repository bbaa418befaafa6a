"""Runs the network on torch: on a GPU, in training, and for a checkpoint that hasn't been exported."""

from collections.abc import Sequence

import numpy as np
import torch

from corefnn.tuned.network import Network
from corefnn.tuned.subwords import Window


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self.network, self.design, self.vocabulary = network, network.design, network.vocabulary
        self.device = next(network.parameters()).device
        self.on_gpu = self.device.type != "cpu"
        in_16_bits = any(weight.dtype == torch.bfloat16 for weight in network.encoder.parameters())
        self._bfloat16 = in_16_bits or (self.device.type == "cuda" and torch.cuda.is_bf16_supported(False))

    @torch.inference_mode()
    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        at_once, kept = len(windows) if self.on_gpu else 1, []
        for first in range(0, len(windows), at_once):
            ids, shapes, parts = zip(*windows[first : first + at_once], strict=True)
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
                states = self.network.encoder(self._tensor(np.stack(ids)), self._tensor(np.stack(shapes)))
            kept += [row[part] for row, part in zip(states, parts, strict=True)]
        return torch.cat(kept).float().cpu().numpy()

    @torch.inference_mode()
    def run(self, stage: str, *inputs: np.ndarray) -> list[np.ndarray]:
        with torch.autocast(self.device.type, enabled=False):
            outputs = self.network.get_submodule(stage)(*map(self._tensor, inputs))
        listed = outputs if isinstance(outputs, tuple) else [outputs]
        return [output.cpu().numpy() for output in listed if output is not None]

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)
