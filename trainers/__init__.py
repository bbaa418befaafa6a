"""Training with Lightning. Inference never imports this package."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corefnn.errors import needing_full_install

with needing_full_install():
    from corefnn.trainers.config import load_config, train

if TYPE_CHECKING:
    from corefnn.trainers.tuned.data import CorefDataModule
    from corefnn.trainers.tuned.module import CorefModule

__all__ = ["CorefDataModule", "CorefModule", "load_config", "train"]

# Imported at first use, so that training one engine never imports the libraries of another.
_MODULES = {"CorefDataModule": "data", "CorefModule": "module"}


@needing_full_install()
def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.tuned.{_MODULES[name]}"), name)
