"""Runs the network on torch: on a GPU, in training, and for a checkpoint that hasn't been exported."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefnn.tuned.runtime import Array, Block
from corefnn.tuned.subwords import Window

if TYPE_CHECKING:
    from corefnn.tuned.network import Network

_SUBWORDS_AT_ONCE = 65_536
_GPU_BATCH_WORDS = 32_000


class TorchRuntime:
    unbatched: frozenset[str] = frozenset()
    pairs_at_once = 8_000_000

    def __init__(self, network: "Network", *, with_gradients: bool = False) -> None:
        """``with_gradients`` also leaves mixed precision to the caller."""
        self.network, self.design, self.vocabulary = network, network.design, network.vocabulary
        self.device, self._dtype = network.encoder.mix.device, network.encoder.mix.dtype
        self.on_gpu, self.scorer_reads_context = self.device.type != "cpu", network.fine.reads_context
        self.batch_words = _GPU_BATCH_WORDS if self.on_gpu else 1  # alone, a text's rounding errors are its own
        self._with_gradients, self._is_batched = with_gradients, with_gradients or self.on_gpu
        self._bfloat16 = not with_gradients and (
            any(weight.dtype == torch.bfloat16 for weight in network.encoder.parameters())
            or (self.device.type == "cuda" and torch.cuda.is_bf16_supported(False))
        )
        network.encoder.fuse_attention(self.device.type == "cuda")

    def encode(self, windows: Sequence[Window]) -> Tensor:
        lengths = np.array([len(window.ids) for window in windows])
        order, states, places, rows = np.argsort(-lengths, kind="stable"), [], np.zeros(len(windows), np.int64), 0
        while len(order):  # the longest first, so that little is padding
            longest = lengths[order[0]]
            chosen, order = np.split(order, [max(_SUBWORDS_AT_ONCE // longest, 1) if self._is_batched else 1])
            states.append(self._encode_padded([windows[number] for number in chosen], lengths[chosen]))
            places[chosen] = rows + longest * np.arange(len(chosen))
            rows += longest * len(chosen)
        kept = [np.arange(own.kept.start, own.kept.stop) + place for own, place in zip(windows, places, strict=True)]
        return self.take(_concatenated(states), np.concatenate(kept))

    def _encode_padded(self, windows: Sequence[Window], lengths: np.ndarray) -> Tensor:  # [windows * longest, width]
        is_real = np.arange(lengths.max()) < lengths[:, None]
        ids, shapes = np.zeros((2, *is_real.shape), np.int64)
        ids[is_real], shapes[is_real] = (np.concatenate([window[field] for window in windows]) for field in (0, 1))
        inputs = self.tensor(ids), self.tensor(shapes), None if is_real.all() else self.tensor(is_real.astype(np.int64))
        if self._with_gradients:
            return self.network.encoder(*inputs).flatten(0, 1).to(self._dtype)
        with torch.no_grad(), torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            return self.network.encoder(*inputs).flatten(0, 1).to(self._dtype)

    def run(self, stage: str, calls: Sequence[Sequence[Array]]) -> list[Tensor]:
        module, results = self.network.get_submodule(stage), []
        with self._for_heads():
            for inputs in calls:
                outputs = module(*map(self.tensor, inputs))
                results.append([own for own in outputs if own is not None] if isinstance(outputs, tuple) else [outputs])
            return [_concatenated(column) for column in zip(*results, strict=True)]

    def score_coarse(
        self, vectors: Array, blocks: Sequence[Block], anaphors: np.ndarray, pools: np.ndarray, codes: np.ndarray
    ) -> Tensor:
        used = np.unique(pools[pools >= 0])
        inputs = self.take(vectors, used), np.searchsorted(used, anaphors), codes, np.searchsorted(used, pools)
        return self.take(self.run("coarse", [inputs])[0].flatten(0, 1), np.flatnonzero(anaphors >= 0))

    def take(self, array: Array, rows: np.ndarray) -> Tensor:
        if isinstance(array, np.ndarray):
            return self.tensor(array[rows])
        taken = array.index_select(0, self.tensor(rows.ravel()))  # whose gradient is faster than indexing's
        return taken if rows.ndim == 1 else taken.view(*rows.shape, *array.shape[1:])

    def fetch(self, *arrays: Tensor) -> list[np.ndarray]:
        flat = torch.cat([array.detach().flatten() for array in arrays]).float().cpu().numpy()
        parts = np.split(flat, np.cumsum([array.numel() for array in arrays[:-1]], dtype=np.int64))
        return [part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True)]

    def tensor(self, array: Array) -> Tensor:
        """On the device, without waiting for it. Floats get the network's type."""
        if isinstance(array, Tensor):
            return array
        tensor = torch.from_numpy(np.ascontiguousarray(array)).to(self.device, non_blocking=self.device.type == "cuda")
        return tensor.to(self._dtype) if tensor.is_floating_point() else tensor

    @contextmanager
    def _for_heads(self) -> Iterator[None]:
        """The heads cost little, and their sums need full precision."""
        with_gradients = self._with_gradients and torch.is_grad_enabled()
        with torch.autocast(self.device.type, enabled=False), torch.set_grad_enabled(with_gradients):
            yield


def _concatenated(tensors: Sequence[Tensor]) -> Tensor:
    """Narrower ones are padded."""
    if len(tensors) == 1:
        return tensors[0]
    if len(widths := {tensor.shape[1:] for tensor in tensors}) > 1:
        tensors = [functional.pad(tensor, (0, max(widths)[0] - tensor.shape[1])) for tensor in tensors]
    return torch.cat(list(tensors))
