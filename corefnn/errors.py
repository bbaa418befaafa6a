"""What corefnn raises and warns about."""

from importlib import import_module
from types import ModuleType


class CorefnnError(Exception):
    """A fault that the user can mend. Its message is one line: the place, the cause, what to do."""


class CorefnnWarning(UserWarning):
    """Something doubtful in the input, or something that an output format can't hold."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library that only an optional extra installs."""
    try:
        return import_module(module)
    except ImportError as error:
        raise CorefnnError(f"{module} is not installed: run pip install 'corefnn[{extra}]'") from error
