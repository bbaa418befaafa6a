"""Chooses where tensors live."""

import torch

from corefnn.errors import CorefnnError


def choose_device(name: str | torch.device | None = None) -> torch.device:
    """The GPU if there is one, unless a device is named."""
    if name is None or name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name.lower().replace("gpu", "cuda") if isinstance(name, str) else name)
    except RuntimeError:
        raise CorefnnError(f"unknown device {name!r}: use cpu, cuda or cuda:N") from None
    if device.type == "mps":
        raise CorefnnError(
            "the device 'mps' lacks 64-bit floats and other things that corefnn needs: use the device cpu"
        )
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    present = (
        accelerator is not None
        and accelerator.type == device.type
        and (device.index or 0) < torch.accelerator.device_count()
    )
    if device.type != "cpu" and not present:
        raise CorefnnError(
            f"no GPU {str(device)!r} is available: use the device cpu, or install a torch built for your GPU"
        )
    return device
