"""The state that an interrupted run resumes from."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.plugins import TorchCheckpointIO

from corefnn.errors import CorefnnWarning
from corefnn.support.files import atomic_path


class WholeStates(TorchCheckpointIO):
    """Lightning's own writer copies over the last state, so a full disk would lose both."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()  # writing to a file, torch would hide why it failed
        torch.save(checkpoint, content)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(Path(path)) as draft:
            draft.write_bytes(content.getbuffer())


def resumable(path: Path) -> Path | None:
    """The path, if it holds a whole state."""
    if zipfile.is_zipfile(path):
        return path
    if path.exists():
        warnings.warn(f"{path}: is damaged, so training starts again", CorefnnWarning, stacklevel=1)
    return None
