"""The files of tensors that training keeps in the cache folder."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from corefnn.support.files import atomic_path


def is_cached(path: Path) -> bool:
    """False for a file that was cut short as for a missing one, so that it is made again."""
    try:
        with safe_open(path, "np"):
            return True
    except (FileNotFoundError, SafetensorError):
        return False


def keep(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as draft:
        draft.write_bytes(content)
