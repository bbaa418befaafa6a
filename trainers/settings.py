"""Reads a training run's YAML file, the files that it extends, and overrides, into one unchecked dict."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from corefnn.errors import CorefnnError
from corefnn.trainers.migrations import with_engine_section

Overrides = Sequence[str] | dict[str, Any]
"""``["--a.b", "value", ...]`` or ``{"a.b": value}``."""
# Names and paths, which stay as typed where YAML would see a number, a date or "no".
_TEXT_KEYS = {"output", "init", "data", "train", "dev", "path", "phrases", "labelled", "detector_data", "teacher"}
_TEXT_KEYS |= {"checkpoint", "pipeline", "pretrained", "revision", "description", "notes", "scheme", "credit"}


def packaged_configs() -> dict[str, Path]:
    root = Path(str(files("corefnn.configs")))
    return {path.relative_to(root).with_suffix("").as_posix(): path for path in sorted(root.rglob("*.yaml"))}


def read_settings(name: str | Path, overrides: Overrides = (), engine: str | None = None) -> dict[str, Any]:
    """``engine`` is that of ``init``. A packaged config ``NAME-ENGINE`` is then read in place of ``NAME``."""
    settings = with_engine_section(_read(str(name), Path(), (), engine), engine)
    settings.setdefault("output", f"runs/{Path(name).stem}")
    changes = overrides if isinstance(overrides, dict) else parse_overrides(overrides)
    if "train" in changes and "$data" not in str(changes["train"]) and "$data" in str(settings.get("dev")):
        del settings["dev"]  # a packaged config's corpus says nothing about the user's own, and may be absent
    for key, value in changes.items():
        for part in reversed(key.split(".")):
            value = {part: value}
        settings = merge(settings, value)
    return settings


def parse_overrides(arguments: Sequence[str]) -> dict[str, Any]:
    overrides, rest = {}, iter(arguments)
    for argument in rest:
        key, equals, value = argument.removeprefix("--").partition("=")
        text = value if equals else next(rest, None)
        if not argument.startswith("--") or text is None:
            raise CorefnnError(f"{argument}: an override is --key value, such as --method.epochs 3")
        key, parsed = key.replace("-", "_"), _yaml(text, argument)
        is_text = key.rpartition(".")[2] in _TEXT_KEYS and not isinstance(parsed, str | list | dict | None)
        overrides[key] = text if is_text else parsed
    return overrides


def _read(name: str, folder: Path, chain: tuple[Path, ...], engine: str | None) -> dict[str, Any]:
    """A file's settings, laid over those of the config that it ``extends``."""
    known = packaged_configs()
    packaged = known.get(f"{name.lower()}-{engine}") or known.get(name.lower())
    path = folder / name if (folder / name).is_file() else packaged
    if path is None:
        raise CorefnnError(
            f"{name}: no such file; the packaged configs are {', '.join(n for n in known if '/' not in n)}"
        )
    if path.resolve() in chain:
        raise CorefnnError(f"{path}: extends itself")
    settings = _yaml(path.read_bytes(), path)
    if not isinstance(settings, dict):
        raise CorefnnError(f"{path}: expected keys and values, such as 'train: corpus.jsonl'")
    if isinstance(plugins := settings.get("plugins"), list):
        settings["plugins"] = [str(path.parent / p) if (path.parent / str(p)).is_file() else p for p in plugins]
    base = settings.pop("extends", None)
    return merge(_read(str(base), path.parent, (*chain, path.resolve()), engine), settings) if base else settings


def _yaml(text: str | bytes, place: object) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CorefnnError(f"{place}{line}: invalid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise CorefnnError(f"{place}: invalid YAML: {str(error).splitlines()[0]}") from None


def merge(base: Any, changes: Any) -> Any:
    """Lay changes over settings, key by key at every depth. A part given another name starts afresh."""
    if not isinstance(changes, dict):
        return changes
    if isinstance(base, str):
        base = {} if "path" in changes else {"name": base}  # a corpus is known by its path, and a part by its name
    if not isinstance(base, dict) or changes.get("name", base.get("name")) != base.get("name", changes.get("name")):
        return changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}
