"""What corefnn raises and warns about."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

LEFT_OUT_OF_THE_LIGHT_INSTALL = {
    *("filelock", "networkx", "numba", "onnx", "peft", "pooch", "pytorch_lightning", "rattler", "scipy", "sklearn"),
    *("spacy", "torch", "torchmetrics", "transformers", "yaml"),
}
"""By the names under which they are imported."""


class CorefnnError(Exception):
    """A fault that the user can mend. Its message is one line: the place, the cause, what to do."""


class MissingLibraryError(CorefnnError, ImportError):
    """A library isn't installed. The message gives the command that installs it."""


class CorefnnWarning(UserWarning):
    """Something doubtful in the input, or something that an output format can't hold."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library that only an optional extra installs."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingLibraryError(f"{module} is not installed: run {_pip_install(f'corefnn[{extra}]')}") from error


@contextmanager
def needing_full_install() -> Iterator[None]:
    """Say what to install if the block, or the decorated function, imports a library that the light install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library not in LEFT_OUT_OF_THE_LIGHT_INSTALL:
            raise
        advice = f"run {_pip_install('corefnn')} to add the rest of corefnn's libraries"
        raise MissingLibraryError(f"{library} is not installed: {advice}", name=library) from None


def _pip_install(requirement: str) -> str:
    """This Python's pip sees that corefnn is installed, and adds only what it lacks. Another would search PyPI."""
    command = [sys.executable, "-m", "pip", "install", requirement]
    if os.name == "nt":
        return " ".join(f'"{word}"' if " " in word else word for word in command)
    return shlex.join(command)
