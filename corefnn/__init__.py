"""Coreference resolution: text in, the groups of phrases that refer to the same thing out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corefnn.document import Document, Entity, Mention
from corefnn.errors import CorefnnError, CorefnnWarning

if TYPE_CHECKING:
    from corefnn.resolver import Resolver, load
    from corefnn.result import Result

__all__ = ["CorefnnError", "CorefnnWarning", "Document", "Entity", "Mention", "Resolver", "Result", "load"]

# Imported at first use: every command, and every spaCy pipeline, imports this package as it starts.
_LAZY = {"Resolver": "resolver", "load": "resolver", "Result": "result"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'corefnn' has no attribute {name!r}")
    return getattr(import_module(f"corefnn.{_LAZY[name]}"), name)
