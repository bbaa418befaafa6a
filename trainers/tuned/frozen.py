"""Makes the encoder's frozen linear layers cheap while adapters are trained around them."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.tuned.network import Network
from corefnn.tuned.network.quantized import smoothings

_ZERO = 128  # oneDNN's fast kernels take unsigned inputs
_NUMBERS_AT_ONCE = 98_304
"""For each thread. So few stay in the processor's cache from one pass over them to the next."""


def quantize(network: Network) -> None:
    """A CPU multiplies int8 faster than floats, and the adapters then learn to bear rounding, as an export needs."""
    if frozen := _frozen_layers(network):
        smoothing = smoothings(network)
        for name, linear in frozen.items():
            network.set_submodule(name, Int8Linear(linear, smoothing[name.removesuffix(".base_layer")]))


def to_bfloat16(network: Network) -> None:
    """What never changes need not be converted at every step of mixed precision."""
    for linear in _frozen_layers(network).values():
        linear.bfloat16()


def restore(network: Network) -> None:
    """Undo `quantize` and `to_bfloat16`."""
    for name, module in list(network.named_modules()):
        if isinstance(module, Int8Linear):
            network.set_submodule(name, module.original)
    for linear in _frozen_layers(network).values():
        linear.to(network.encoder.mix.dtype)


def _frozen_layers(network: Network) -> dict[str, nn.Linear]:
    return {
        name: module
        for name, module in network.encoder.named_modules(prefix="encoder")
        if isinstance(module, nn.Linear) and not module.weight.requires_grad and ".lora_" not in name
        if network.design.encoder.tuning == "lora"
    }


class Int8Linear(nn.Module):
    """Both passes round each row of their input to int8, as in Wortsman et al.'s SwitchBack."""

    def __init__(self, linear: nn.Linear, smoothing: np.ndarray) -> None:
        super().__init__()
        self.original, self.shrink = linear, torch.from_numpy(1 / smoothing)  # [in]
        self.for_forward, self.for_backward = _Levels(linear.weight / self.shrink), _Levels(linear.weight.T)

    @property
    def weight(self) -> Tensor:
        return self.original.weight

    @property
    def bias(self) -> Tensor | None:
        return self.original.bias

    def forward(self, inputs: Tensor) -> Tensor:  # [..., in] -> [..., out]
        outputs = _Product.apply(inputs.flatten(0, -2), self)
        return outputs.view(*inputs.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else torch.float32
        context.layer, context.dtype = layer, inputs.dtype
        return layer.for_forward.times(inputs, layer.shrink, layer.bias, dtype)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.for_backward.times(gradient, torch.ones(1), None, context.dtype), None


class _Levels:
    """An ``[out, in]`` matrix in int8, for oneDNN. ``torch._int_mm`` is far slower than floats without AVX-512."""

    def __init__(self, weight: Tensor) -> None:
        # Without VNNI, pairs of products are summed in 16 bits. Their overflow would ruin the gradients.
        has_vnni = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_vnni", "avx_vnni"))
        self.scale = weight.abs().amax(1).clamp(min=1e-8) / (127 if has_vnni else 63)
        levels = (weight / self.scale[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros_like(self.scale, dtype=torch.int64)

    def __deepcopy__(self, _: object) -> Self:
        return self  # it never changes, and oneDNN's tensors can't be copied

    def times(self, rows: Tensor, factors: Tensor, bias: Tensor | None, dtype: torch.dtype) -> Tensor:
        """``[rows, out]`` from ``[rows, in]``, whose columns are first multiplied by ``factors``."""
        levels, steps = torch.empty(rows.shape, dtype=torch.uint8), torch.empty(len(rows), 1, dtype=dtype)
        at_once = max(_NUMBERS_AT_ONCE * torch.get_num_threads() // rows.shape[1], 1)
        for part, own_levels, step in zip(*(own.split(at_once) for own in (rows, levels, steps)), strict=True):
            scaled = part.float() * factors
            # A step in bfloat16 may be rounded down, so 126 leaves room.
            step.copy_(scaled.abs().amax(1, keepdim=True).clamp(min=1e-20) / 126)
            own_levels.copy_(scaled.mul_(1 / step.float()).add_(_ZERO + 0.5))
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, self.packed, self.scale, self.zeros, None, 1.0, 0, dtype, "none", [], ""
        )
        return product.mul_(steps) if bias is None else torch.addcmul(bias.to(dtype), product, steps, out=product)
