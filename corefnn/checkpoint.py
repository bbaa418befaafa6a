"""Finds, reads and writes checkpoints of any engine.

A checkpoint is a folder of JSON, safetensors and a model card: no code, no pickle.
"""

import hashlib
import json
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from corefnn.errors import CorefnnError
from corefnn.support import hub
from corefnn.support.files import atomic_folder
from corefnn.support.migrations import migrated

FORMAT_VERSION = 3
"""The newest that can be read. Version 2 adds the tuned engine, and version 3 its rounded encoders."""
DEFAULT = "base"
CONFIG, WEIGHTS, CARD = "config.json", "weights.safetensors", "README.md"
_FILES = ("config.json", "tokenizer.json", "*.safetensors", "*.onnx", CARD)
_HUB_PREFIX = "hf:"
_NO_LONGER_PACKAGED = {"transformer": "base", "fiction": "base with the scheme litbank"}


def packaged() -> dict[str, Path]:
    root = Path(str(files("corefnn.checkpoints")))
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{CONFIG}"))}


def locate(model: str | Path) -> Path:
    """The folder of a packaged name, a path or ``hf:OWNER/NAME[@REVISION]``.

    A packaged name wins over a folder of that name: write ``./name``.
    """
    if isinstance(model, str) and model.startswith(_HUB_PREFIX):
        repository, _, revision = model.removeprefix(_HUB_PREFIX).partition("@")
        return hub.download(repository, revision or None, _FILES)
    known = packaged()
    if isinstance(model, str) and (name := DEFAULT if model.lower() == "default" else model.lower()) in known:
        return known[name]
    if not (folder := Path(model).expanduser()).is_dir():
        if advice := _NO_LONGER_PACKAGED.get(str(model).lower()):
            raise CorefnnError(f"{model}: is no longer packaged: use {advice}, or give the folder of a saved copy")
        raise CorefnnError(f"{model}: no such checkpoint folder; the packaged ones are default, {', '.join(known)}")
    return folder


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / CONFIG
    try:
        config = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CorefnnError(f"{path}: {error.strerror}; is this a checkpoint folder?") from error
    except (ValueError, RecursionError) as error:
        raise CorefnnError(f"{path}: damaged: {error}") from error
    version = config.get("format_version") if isinstance(config, dict) else None
    if not isinstance(version, int) or version < 1:
        raise CorefnnError(f"{path}: has no format_version, so it is not a corefnn checkpoint")
    if version > FORMAT_VERSION:
        raise CorefnnError(f"{path}: format version {version} is newer than this corefnn reads: upgrade corefnn")
    if not isinstance(config.get("about", {}), dict):
        raise CorefnnError(f"{path}: damaged: 'about' must hold keys and values")
    return migrated(config)


def engine_of(config: dict[str, Any]) -> str:
    """A config.json that names no engine is the parsed engine's."""
    return str(config.get("engine", "parsed"))


def check_replaceable(folder: Path) -> None:
    """Refuse a folder that holds anything but a checkpoint, since saving replaces all of it."""
    if not folder.exists():
        return
    own = {CONFIG, WEIGHTS, CARD}
    with suppress(CorefnnError):
        own |= set(read_config(folder).get("files", ()))
    if not folder.is_dir() or {path.name for path in folder.iterdir()} - own:
        raise CorefnnError(f"{folder}: holds other things than a checkpoint; name a new folder")


def write(
    folder: Path, config: dict[str, Any], weights: bytes, card: str = "", others: dict[str, bytes] | None = None
) -> None:
    """Write the folder whole or not at all. The format's version and the files' checksums join the config."""
    check_replaceable(folder)
    version = 1 if engine_of(config) == "parsed" else FORMAT_VERSION
    config = {"format_version": version, "weights_sha256": checksum(weights)} | config
    if others:
        config["files"] = {name: checksum(content) for name, content in others.items()}
    with atomic_folder(folder) as draft:
        for name, content in {WEIGHTS: weights, **(others or {})}.items():
            (draft / name).write_bytes(content)
        (draft / CONFIG).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
        (draft / CARD).write_text(card or f"# {folder.name}\n", encoding="utf-8")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def verify(path: Path, content: bytes, expected: str | None) -> None:
    """Refuse a file's content if the config gives another checksum for it."""
    if expected and checksum(content) != expected:
        raise CorefnnError(f"{path}: damaged: its checksum is not the one in {CONFIG}")
