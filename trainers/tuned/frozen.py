"""Makes the encoder's frozen linear layers cheap while adapters are trained around them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.tuned import int8
from corefnn.tuned.network import Network
from corefnn.tuned.network.quantized import smoothings


@contextmanager
def cheapened(network: Network, precision: str, *, in_int8: bool) -> Iterator[None]:
    """A CPU multiplies int8 twice as fast as bfloat16, and the adapters then learn to bear an export's rounding."""
    frozen = {
        name: module
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad and network.design.encoder.tuning == "lora"
    }
    smoothing = smoothings(network) if in_int8 else {}
    for name, linear in frozen.items():
        if in_int8:
            network.set_submodule(name, Int8Linear(linear, smoothing[name.removesuffix(".base_layer")]))
        elif precision == "bf16-mixed":  # what never changes need not be converted at every step
            linear.bfloat16()
    yield
    for name, linear in frozen.items():
        network.set_submodule(name, linear)


class Int8Linear(nn.Module):
    """Both passes round each row of their input to int8, as in Wortsman et al.'s SwitchBack."""

    def __init__(self, linear: nn.Linear, smoothing: np.ndarray) -> None:
        super().__init__()
        levels, scale = int8.quantize("", linear.weight.numpy(), smoothing).values()
        self.for_backward, self.scale = torch.from_numpy(levels).T, torch.from_numpy(scale)  # [out, in], [out]
        self.for_forward = self.for_backward.contiguous().T  # column by column is the faster layout
        self.shrink, self.bias = torch.from_numpy(1 / smoothing), linear.bias

    def forward(self, inputs: Tensor) -> Tensor:  # [..., in] -> [..., out]
        outputs = _Product.apply(inputs.flatten(0, -2), self)
        return outputs.view(*inputs.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        context.layer = layer
        outputs = _rounded_product(inputs * layer.shrink, layer.for_forward).mul_(layer.scale)
        return outputs if layer.bias is None else outputs.add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        layer = context.layer
        return _rounded_product(gradient * layer.scale, layer.for_backward).mul_(layer.shrink), None


def _rounded_product(rows: Tensor, levels: Tensor) -> Tensor:
    """Overwrites ``rows``."""
    step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp(min=1e-20) / 127
    return torch._int_mm(rows.mul_(1 / step).round_().to(torch.int8), levels).float().mul_(step)
