"""Makes the Lightning logger that a config names."""

import inspect
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pytorch_lightning import loggers

from corefnn.errors import CorefnnError, import_extra

_BUILT_IN = {
    name.lower().removesuffix("logger"): getattr(loggers, name) for name in loggers.__all__ if name != "Logger"
}


def make_logger(spec: str | dict[str, Any], folder: Path) -> loggers.Logger:
    """A logger that writes under ``folder``, unless its settings say otherwise.

    ``spec`` is a name or an import path, or a dictionary of that ``name`` and the constructor's arguments. A logger's
    own argument ``name`` is written ``run_name``.
    """
    settings = dict(spec) if isinstance(spec, dict) else {"name": spec}
    name = str(settings.pop("name", "csv"))
    kind = _find(name)
    parameters = inspect.signature(kind).parameters
    if "run_name" in settings and "run_name" not in parameters:
        settings["name"] = settings.pop("run_name")
    if "save_dir" in parameters:
        settings.setdefault("save_dir", str(folder))
    if kind in (loggers.CSVLogger, loggers.TensorBoardLogger):
        settings.setdefault("name", "logs")
    if kind is loggers.TensorBoardLogger:
        import_extra("tensorboard", "tensorboard")
    try:
        return kind(**settings)
    except (ImportError, TypeError) as error:
        raise CorefnnError(f"logger {name!r}: {error}") from error


def _find(name: str) -> type[loggers.Logger]:
    try:
        kind = _BUILT_IN.get(name.lower().removesuffix("logger")) or resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        kind = None
    if not (isinstance(kind, type) and issubclass(kind, loggers.Logger)):
        raise CorefnnError(
            f"unknown logger {name!r}: choose from {', '.join(_BUILT_IN)}, or give a class's import path"
        )
    return kind
