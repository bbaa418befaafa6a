"""The state that an interrupted run resumes from."""

import inspect
import io
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.plugins import TorchCheckpointIO

from corefnn.errors import CorefnnWarning
from corefnn.support.files import atomic_path

_LIBRARIES = ("corefnn", "lightning_fabric", "peft", "pytorch_lightning", "torch", "torchmetrics", "transformers")


class WholeStates(TorchCheckpointIO):
    """Lightning's own writer copies over the last state, so a full disk would lose both."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()  # writing to a file, torch would hide why it failed
        torch.save(checkpoint, content)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(Path(path)) as draft:
            draft.write_bytes(content.getbuffer())


def users_code(module: torch.nn.Module, plugins: Iterable[str]) -> list[object]:
    """What changes when a user edits a part: its source, and its weights' names and shapes."""
    files = {plugin for plugin in plugins if plugin.endswith(".py")}
    for kind in {base for part in module.modules() for base in type(part).__mro__}:
        with suppress(TypeError, OSError):  # it has no file
            files |= set() if kind.__module__.partition(".")[0] in _LIBRARIES else {inspect.getfile(kind)}
    sources = {Path(file).read_text(encoding="utf-8", errors="replace") for file in files if Path(file).is_file()}
    return [sorted(sources), [(name, *weight.shape) for name, weight in module.named_parameters()]]


def resumable(path: Path) -> Path | None:
    """The path, if it holds a whole state."""
    if zipfile.is_zipfile(path):
        return path
    if path.exists():
        warnings.warn(f"{path}: is damaged, so training starts again", CorefnnWarning, stacklevel=1)
    return None
