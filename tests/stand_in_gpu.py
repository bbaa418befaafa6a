"""A device that holds real values and refuses what a GPU refuses: mixed devices, and ``.numpy()``.

Ask for the fixture ``gpu``, and pass it wherever a device's name goes. It is "cuda" where there is one. The stand-in
has no autocast, so check mixed precision apart, with ``bf16-mixed`` on the CPU.
"""

from contextlib import contextmanager
from functools import cache, partial
from unittest.mock import patch

import pytorch_lightning as pl
import torch
from pytorch_lightning.accelerators import CPUAccelerator
from pytorch_lightning.strategies import SingleDeviceStrategy
from torch.utils import backend_registration
from torch.utils._pytree import tree_leaves, tree_map

NAME = "standin"
aten = torch.ops.aten
_COPIES = {aten.copy_, aten._to_copy}
_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
# Every other way to make a tensor is built on these.
_FACTORIES = (aten.empty.memory_format, aten.empty_strided.default, aten.eye.default, aten.randperm.default)
_RANGES = (aten.arange.default, aten.arange.start, aten.arange.start_step)


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        with torch.inference_mode(False):  # or it could be no view of a weight
            tensor = cls._make_wrapper_subclass(
                cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=f"{NAME}:0"
            )
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, *args, **kwargs or {})

    def __repr__(self):
        return f"OnDevice({self.held!r})"

    def __reduce_ex__(self, protocol):
        return self.held.__reduce_ex__(protocol)

    def tolist(self):
        return self.held.tolist()


def _run(operation, *args, **kwargs):
    if (decomposed := operation.decompose(*args, **kwargs)) is not NotImplemented:
        return decomposed
    tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
    _refuse_mixed_devices(operation, args, tensors)
    leaves_device = torch.device(kwargs.get("device") or NAME).type == "cpu"
    if kwargs.get("device"):
        kwargs["device"] = torch.device("cpu")
    result = operation(*tree_map(_held, args), **tree_map(_held, kwargs))
    changed = {id(_held(tensor)): tensor for tensor in tensors} if operation._schema.is_mutable else {}

    def on_device(value):
        if not isinstance(value, torch.Tensor) or leaves_device:
            return value
        if (own := changed.get(id(value))) is None:
            return OnDevice(value)
        if own.shape != value.shape:
            with torch.no_grad():
                own.data = OnDevice(value)
        return own

    return tree_map(on_device, result)


def _held(value):
    return value.held if isinstance(value, OnDevice) else value


def _refuse_mixed_devices(operation, args, tensors):
    """As CUDA does, it allows copies, a CPU's scalars, and a CPU's indices into a tensor on the device."""
    if operation.overloadpacket in _COPIES:
        return
    if operation.overloadpacket in _INDEXING:
        tensors = [args[0], *(value for value in args[2:] if isinstance(value, torch.Tensor))]
    if any(not isinstance(tensor, OnDevice) and tensor.dim() for tensor in tensors):
        raise RuntimeError(f"{operation}: expected all tensors to be on the same device, but found {NAME} and cpu")


def _become(weight, moved):
    """``torch.utils.swap_tensors``, less its refusal of a weight that a graph still holds."""
    if weight.device != moved.device or _held(weight).data_ptr() != _held(moved).data_ptr():
        weight.__class__, moved.__class__ = moved.__class__, weight.__class__
        weight.__dict__, moved.__dict__ = moved.__dict__, weight.__dict__
        torch._C._swap_tensor_impl(weight, moved)


class _Backend(backend_registration._DummyBackendModule):
    in_use = False

    def is_available(self):
        return self.in_use

    def get_amp_supported_dtype(self):
        return [torch.bfloat16, torch.float16]

    def get_rng_state(self, device=None):
        return torch.get_rng_state()

    def set_rng_state(self, state, device=None):
        torch.set_rng_state(state)


class _Accelerator(CPUAccelerator):
    def setup_device(self, device):
        pass


@cache
def _register():
    """Torch can't undo this, so between uses the device only says that it is absent."""
    backend_registration._setup_privateuseone_for_python_backend(NAME, _Backend())
    library = torch.library.Library("aten", "IMPL")
    for operation in (*_FACTORIES, *_RANGES):
        library.impl(operation, partial(_run, operation), "PrivateUse1")
    library.impl("_copy_from", lambda source, target, *_: _run(aten.copy_.default, target, source), "PrivateUse1")
    return library


@contextmanager
def stand_in_gpu():
    _register()
    make_trainer = pl.Trainer.__init__

    def trainer_on_device(self, **options):
        if options.get("accelerator") == NAME:
            options |= {"accelerator": _Accelerator(), "devices": 1, "strategy": SingleDeviceStrategy(f"{NAME}:0")}
        make_trainer(self, **options)

    with (
        patch.object(_Backend, "in_use", True),
        patch.object(pl.Trainer, "__init__", trainer_on_device),
        # A weight that moves to a GPU stays the same object.
        patch.object(torch.__future__, "_swap_module_params_on_conversion", True),
        patch.object(torch.utils, "swap_tensors", _become),
        # Autograd has threads only for the devices that it knew at its first use.
        torch.autograd.set_multithreading_enabled(False),
    ):
        yield NAME
