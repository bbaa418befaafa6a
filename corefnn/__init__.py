"""Coreference resolution: text in, the groups of phrases that refer to the same thing out."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefnn.document import Document, Entity, Mention
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.support import telemetry

if TYPE_CHECKING:
    from corefnn.conversation import Conversation
    from corefnn.index import Index
    from corefnn.resolver import Resolver, load
    from corefnn.result import Result

__all__ = [
    "Conversation",
    "CorefnnError",
    "CorefnnWarning",
    "Document",
    "Entity",
    "Index",
    "Mention",
    "Resolver",
    "Result",
    "load",
]

telemetry.switch_off()

# A clone without symlinks, as on Windows, has a small file in place of each link to a top-level folder.
if Path(__file__).with_name("checkpoints").is_file():
    __path__.append(str(Path(__file__).parents[1]))

# Imported at first use: every command, and every spaCy pipeline, imports this package as it starts.
_LAZY = {
    "Conversation": "conversation",
    "Index": "index",
    "Resolver": "resolver",
    "load": "resolver",
    "Result": "result",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'corefnn' has no attribute {name!r}")
    return getattr(import_module(f"corefnn.{_LAZY[name]}"), name)
