"""Chooses where tensors live."""

import torch

from corefnn.errors import CorefnnError

_HEADROOM = 1.5
_CONTEXT_BYTES = 1e9
"""For what CUDA itself holds in each process, which torch doesn't count."""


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


def room_for_copies() -> int:
    """How many more processes like this one fit on the CUDA device that it has used most."""
    if not torch.cuda.is_available():
        return 0
    device = max(range(torch.cuda.device_count()), key=torch.cuda.max_memory_reserved)
    needed = _HEADROOM * torch.cuda.max_memory_reserved(device) + _CONTEXT_BYTES
    torch.cuda.empty_cache()
    return int(torch.cuda.mem_get_info(device)[0] / needed)
