"""A training run's checked settings, and the choice of the engine that they train."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from corefnn import checkpoint
from corefnn.corpora import data_folder
from corefnn.errors import CorefnnError, needing_full_install
from corefnn.support.plugins import import_plugins
from corefnn.support.registry import explain
from corefnn.trainers.data.sources import Sources
from corefnn.trainers.migrations import with_former_default, with_packaged_checkpoints
from corefnn.trainers.settings import Overrides, merge, packaged_configs, read_settings


class _Trainer(NamedTuple):
    """Import paths, so that training one engine never imports another."""

    config: str
    train: str


_TRAINERS = {
    "parsed": _Trainer("corefnn.trainers.parsed.config:Config", "corefnn.trainers.parsed.run:train"),
    "tuned": _Trainer("corefnn.trainers.tuned.config:Config", "corefnn.trainers.tuned.run:train"),
}


class RunConfig(BaseModel):
    """The keys that every engine's config has. An engine's subclass adds the design of its model."""

    model_config = ConfigDict(extra="forbid", validate_default=True)

    engine: str = "parsed"
    description: str = ""
    scheme: str = "that of the training data"
    notes: str = ""
    init: str | None = None
    """A checkpoint to fine-tune: its design and its weights are the start."""
    plugins: list[str] = []
    data: str = Field(default_factory=lambda: str(data_folder()))
    train: Sources = []
    dev: Sources = []
    mentions: Literal["predicted", "given"] = "predicted"
    singletons: Literal["keep", "drop"] = "drop"
    """Whether validation scores entities of one mention."""
    method: Any = None
    """How to train. Each engine's class says what it holds."""
    seed: int = 0
    device: str = "auto"
    devices: Annotated[int, Field(ge=1)] = 1
    nodes: Annotated[int, Field(ge=1)] = 1
    logger: str | dict[str, Any] = "csv"
    """Any Lightning logger: see `loggers.make_logger`."""
    half: bool = False
    output: Path = Path("runs/model")


@needing_full_install()
def load_config(name: str | Path, overrides: Overrides = ()) -> Any:
    """A training run's settings, checked, as its engine's `RunConfig`.

    Args:
        name: A YAML file, or a packaged config's name.
        overrides: ``["--a.b", "value", ...]`` or ``{"a.b": value}``.
    """
    settings = _settings(name, overrides)
    try:
        if isinstance(settings.get("plugins"), str):
            settings["plugins"] = [settings["plugins"]]
        import_plugins(map(str, settings.get("plugins") or ()))
        if settings.get("init"):
            start: dict[str, Any] = {"init": str(settings["init"]), "plugins": settings.get("plugins") or []}
            inherited = _inherited(start["init"])
            settings = merge(inherited, _settings(name, overrides, inherited["engine"]) | start)
        return resolve_name(_trainer(checkpoint.engine_of(settings)).config).model_validate(settings)
    except ValidationError as error:
        raise CorefnnError(f"{name}: {explain(error)}") from None
    except CorefnnError as error:
        raise CorefnnError(f"{name}: {error}") from error


@needing_full_install()
def train(config: RunConfig, *, progress: bool = False) -> Any:
    """Train a model, write its checkpoint to ``config.output``, and return what `corefnn.Resolver` takes.

    Args:
        config: What `load_config` returns.
        progress: Whether to show progress.
    """
    return resolve_name(_trainer(config.engine).train)(config, progress=progress)


def _settings(name: str | Path, overrides: Overrides, engine: str | None = None) -> dict[str, Any]:
    """The file's settings, in today's terms if a user may have saved it with an earlier release."""
    settings = with_former_default(read_settings(name, overrides, engine))
    return settings if name in packaged_configs() else with_packaged_checkpoints(settings, name)


def _trainer(engine: str) -> _Trainer:
    if engine not in _TRAINERS:
        raise CorefnnError(f"can't train the engine {engine!r}: choose from {', '.join(_TRAINERS)}")
    return _TRAINERS[engine]


def _inherited(init: str) -> dict[str, Any]:
    """The settings that fine-tuning takes from its checkpoint."""
    start = checkpoint.read_config(checkpoint.locate(init))
    about = start.get("about", {})
    inherited = {key: about[key] for key in ("scheme", "singletons") if key in about}
    # A checkpoint must not set keys that run code, such as plugins and logger.
    design = {key: value for key, value in start.get("design", {}).items() if key not in RunConfig.model_fields}
    return design | inherited | {"engine": checkpoint.engine_of(start)}
