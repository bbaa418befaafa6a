"""A training run's YAML file, with overrides from the command line."""

import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.parsed.system import Design
from corefnn.support.plugins import import_plugins
from corefnn.support.registry import Registry, Spec, explain

METHODS = Registry("training method", "corefnn.trainers.methods", "gradient")


class Source(BaseModel):
    """A file or a folder of documents, and which of them to use."""

    model_config = ConfigDict(extra="forbid")

    path: str
    """``$data`` stands for the data folder, and ``$sketches`` for the short texts that corefnn generates."""
    format: str | None = None
    encoding: str = "utf-8"
    genres: list[str] | None = None
    skip_genres: list[str] = []
    ids: list[str] | None = None
    limit: Annotated[int, Field(ge=1)] | None = None
    entity_types: list[str] | None = None
    partial: bool = False
    """Learn only the links among its annotated mentions: for a corpus of another scheme."""
    phrases: str | None = None
    """The same documents with every referring phrase annotated, for a neural detector to learn from too."""
    share: Annotated[float, Field(gt=0, le=1)] = 1.0
    """The part of the documents that each epoch draws."""
    credit: str = ""
    """The data's name and licence, for the model card."""


def _as_sources(value: Any) -> Any:
    listed = [] if value is None else value if isinstance(value, list) else [value]
    return [{"path": str(item)} if isinstance(item, str | Path) else item for item in listed]


Sources = Annotated[list[Source], BeforeValidator(_as_sources)]


class Config(Design):
    """A `Design`, and how to train it."""

    description: str = ""
    scheme: str = "that of the training data"
    notes: str = ""
    init: str | None = None
    """A checkpoint to fine-tune: its design and its weights are the start."""
    plugins: list[str] = []
    data: str = Field(default_factory=lambda: os.environ.get("COREFNN_DATA", "data"))
    train: Sources = []
    dev: Sources = []
    mentions: Literal["predicted", "given"] = "predicted"
    singletons: Literal["keep", "drop"] = "drop"
    """Whether validation scores entities of one mention."""
    method: Annotated[Spec, METHODS.validator()] = {"name": "gradient"}
    seed: int = 0
    device: str = "auto"
    devices: Annotated[int, Field(ge=1)] = 1
    nodes: Annotated[int, Field(ge=1)] = 1
    logger: Literal["csv", "tensorboard"] = "csv"
    half: bool = False
    output: Path = Path("runs/model")

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})


def packaged_configs() -> dict[str, Path]:
    root = Path(str(files("corefnn.configs")))
    return {path.relative_to(root).with_suffix("").as_posix(): path for path in sorted(root.rglob("*.yaml"))}


def load_config(name: str | Path, overrides: Sequence[str] | dict[str, Any] = ()) -> Config:
    """``overrides`` are ``["--a.b", "value", ...]`` or ``{"a.b": value}``."""
    settings = _read(str(name), Path(), ())
    settings.setdefault("output", f"runs/{Path(name).stem}")
    changes = overrides if isinstance(overrides, dict) else parse_overrides(overrides)
    if "train" in changes and "$data" not in str(changes["train"]) and "$data" in str(settings.get("dev")):
        del settings["dev"]  # a packaged config's corpus says nothing about the user's own, and may be absent
    for key, value in changes.items():
        for part in reversed(key.split(".")):
            value = {part: value}
        settings = _merge(settings, value)
    try:
        if isinstance(settings.get("plugins"), str):
            settings["plugins"] = [settings["plugins"]]
        import_plugins(map(str, settings.get("plugins") or ()))
        if settings.get("init"):
            start = checkpoint.read_config(checkpoint.locate(str(settings["init"])))
            about = start.get("about", {})
            inherited = {key: about[key] for key in ("scheme", "singletons") if key in about}
            settings = _merge(start.get("design", {}) | inherited, settings)
        return Config.model_validate(settings)
    except ValidationError as error:
        raise CorefnnError(f"{name}: {explain(error)}") from None
    except CorefnnError as error:
        raise CorefnnError(f"{name}: {error}") from error


def parse_overrides(arguments: Sequence[str]) -> dict[str, Any]:
    overrides, rest = {}, iter(arguments)
    for argument in rest:
        key, equals, value = argument.removeprefix("--").partition("=")
        text = value if equals else next(rest, None)
        if not argument.startswith("--") or text is None:
            raise CorefnnError(f"{argument}: an override is --key value, such as --method.epochs 3")
        overrides[key.replace("-", "_")] = _yaml(text, argument)
    return overrides


def _read(name: str, folder: Path, chain: tuple[Path, ...]) -> dict[str, Any]:
    """A file's settings, laid over those of the config that it ``extends``."""
    known = packaged_configs()
    path = folder / name if (folder / name).is_file() else known.get(name.lower())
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
    return _merge(_read(str(base), path.parent, (*chain, path.resolve())), settings) if base else settings


def _yaml(text: str | bytes, place: object) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CorefnnError(f"{place}{line}: invalid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise CorefnnError(f"{place}: invalid YAML: {str(error).splitlines()[0]}") from None


def _merge(base: Any, changes: Any) -> Any:
    """Deep, except that a part given another name starts from its own defaults."""
    if not isinstance(changes, dict):
        return changes
    if isinstance(base, str):
        base = {"name": base}
    if not isinstance(base, dict) or changes.get("name", base.get("name")) != base.get("name", changes.get("name")):
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}
