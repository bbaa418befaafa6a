"""Quantizes a transformer's linear layers for a CPU."""

import copy
import warnings

import torch
from torch import Tensor, nn


def quantize(model: nn.Module, sample_ids: Tensor) -> nn.Module:
    """An int8 copy. A few channels are always huge and would cost all the others their precision, so part
    of each one's range, as the sample shows it, is moved into the weights first (Xiao et al.'s SmoothQuant).
    """
    model = copy.deepcopy(model)
    linears = {name: module for name, module in model.named_modules() if isinstance(module, nn.Linear)}
    peaks: dict[nn.Module, Tensor] = {}

    def note_peaks(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [linear.register_forward_pre_hook(note_peaks) for linear in linears.values()]
    with torch.no_grad():
        model(input_ids=sample_ids)
    for hook in hooks:
        hook.remove()
    for name, linear in linears.items():
        if linear in peaks:
            model.set_submodule(name, _Smoothed(linear, (peaks[linear] / 1.5).clamp(min=1) ** 0.65))
    with warnings.catch_warnings(action="ignore"):  # deprecated, but its successor is a further package
        from torch.ao import quantization

        return quantization.quantize_dynamic(model, {nn.Linear: quantization.per_channel_dynamic_qconfig}, inplace=True)


class _Smoothed(nn.Module):
    def __init__(self, linear: nn.Linear, scale: Tensor) -> None:
        super().__init__()
        linear.weight.data = linear.weight.data * scale
        self.linear, self.shrink = linear, 1 / scale

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear(inputs * self.shrink)
