"""Saves and loads systems. A checkpoint is a folder of JSON, safetensors and a model card: no code, no pickle."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_folder

if TYPE_CHECKING:
    from corefnn.parsed.system import System

FORMAT_VERSION = 1
DEFAULT = "neural"
CONFIG, WEIGHTS, CARD = "config.json", "weights.safetensors", "README.md"


def packaged() -> dict[str, Path]:
    root = Path(str(files("corefnn.checkpoints")))
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{CONFIG}"))}


def locate(model: str | Path) -> Path:
    """A packaged name wins over a folder of that name, which ``./name`` then selects."""
    known = packaged()
    if isinstance(model, str) and (name := DEFAULT if model.lower() == "default" else model.lower()) in known:
        return known[name]
    if not (folder := Path(model).expanduser()).is_dir():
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
    return config


def fingerprint(system: "System") -> str:
    """Changes whenever a saved weight would come to mean another feature."""
    from corefnn.parsed.features.templates import Templates, levels
    from corefnn.parsed.syntax import labels

    layouts = [
        [(atom, 0 if module.buckets else levels(atom)) for template in module.templates for atom in template.split()]
        for module in system.modules()
        if isinstance(module, Templates)
    ]
    schema = [layouts, labels.TAGS, labels.RELATIONS, labels.ENTITY_LABELS]
    return hashlib.sha256(json.dumps(schema).encode()).hexdigest()[:16]


def check_replaceable(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold nothing else."""
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - {CONFIG, WEIGHTS, CARD}):
        raise CorefnnError(f"{folder}: holds other things than a checkpoint; name a new folder")


def save(
    system: "System", folder: Path, about: dict[str, Any] | None = None, card: str = "", *, half: bool = False
) -> None:
    """``half`` stores the large weight tables in 16 bits."""
    from safetensors.torch import save as serialize

    check_replaceable(folder)
    tensors = {
        name: (tensor.half() if half and tensor.is_floating_point() and tensor.numel() > 1000 else tensor.clone())
        .cpu()
        .contiguous()
        for name, tensor in system.state_dict().items()
    }
    weights = serialize(tensors)
    config = {
        "format_version": FORMAT_VERSION,
        "feature_schema": fingerprint(system),
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "design": system.design.model_dump(mode="json"),
        "about": about or {},
    }
    with atomic_folder(folder) as draft:
        (draft / WEIGHTS).write_bytes(weights)
        (draft / CONFIG).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
        (draft / CARD).write_text(card or f"# {folder.name}\n", encoding="utf-8")


def load(model: str | Path) -> "System":
    """On the CPU, ready to resolve."""
    import torch
    from pydantic import ValidationError

    from corefnn.parsed.system import Design, System
    from corefnn.support.registry import explain

    folder = locate(model)
    config = read_config(folder)
    try:
        with torch.random.fork_rng(devices=[]):  # the user's random numbers are not ours to use up
            system = System(Design.model_validate(config.get("design")))
    except ValidationError as error:
        raise CorefnnError(f"{folder / CONFIG}: design: {explain(error)}") from None
    except CorefnnError as error:
        raise CorefnnError(f"{folder / CONFIG}: {error}") from error
    if config.get("feature_schema") != fingerprint(system):
        raise CorefnnError(f"{folder / CONFIG}: made with another feature schema than this corefnn has: train it again")
    _load_weights(system, folder / WEIGHTS, config.get("weights_sha256"))
    return system.eval()


def _load_weights(system: "System", path: Path, checksum: str | None) -> None:
    from safetensors import SafetensorError
    from safetensors.torch import load as deserialize

    try:
        weights = path.read_bytes()
        missing, unexpected = system.load_state_dict(deserialize(weights), strict=False)
    except OSError as error:
        raise CorefnnError(f"{path}: {error.strerror}") from error
    except (SafetensorError, RuntimeError) as error:
        raise CorefnnError(f"{path}: damaged: {' '.join(str(error).split())}") from error
    if missing or unexpected:
        raise CorefnnError(f"{path}: {'missing' if missing else 'unexpected'} tensor {(missing or unexpected)[0]!r}")
    if checksum and hashlib.sha256(weights).hexdigest() != checksum:
        raise CorefnnError(f"{path}: damaged: its checksum is not the one in {CONFIG}")
