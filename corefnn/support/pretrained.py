"""What both engines do to a pretrained transformer: load it quietly, find its layers, and prepare it for int8."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide transformers' progress bar and its report on unused weights, and then restore the user's settings."""
    from transformers.utils import logging

    verbosity, progress = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if progress:
            logging.enable_progress_bar()


def layers_of(model: Any) -> nn.ModuleList | None:
    """None if it has no stack of separate layers, as ALBERT hasn't."""
    depth = getattr(model.config, "num_hidden_layers", None)
    return next((own for own in model.modules() if isinstance(own, nn.ModuleList) and len(own) == depth), None)


@torch.no_grad()
def smoothing_factors(linears: Mapping[str, nn.Module], run_sample: Callable[[], object]) -> dict[str, Tensor]:
    """For each linear layer that the sample reaches, an ``[in]`` factor from the largest value of each input.

    A few channels are always huge, and in int8 would cost the others their precision. So each input is divided by its
    factor and its weights are multiplied by it, as in Xiao et al.'s SmoothQuant.
    """
    peaks: dict[nn.Module, Tensor] = {}

    def note_peaks(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [linear.register_forward_pre_hook(note_peaks) for linear in linears.values()]
    run_sample()
    for hook in hooks:
        hook.remove()
    return {name: (peaks[linear] / 1.5).clamp(min=1) ** 0.65 for name, linear in linears.items() if linear in peaks}
