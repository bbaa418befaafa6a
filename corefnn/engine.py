"""The seam between the resolver and a model: documents in; mentions, entities and confidences out.

Everything here is plain Python, so what lies above the seam needs neither torch nor spaCy.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from corefnn import checkpoint
from corefnn.document import Document, Group, Mention, Quotation, Span, Turn
from corefnn.errors import CorefnnError, needing_full_install
from corefnn.text.names import Declared
from corefnn.text.wording import Wording

if TYPE_CHECKING:
    from corefnn.decoding import Decoder
    from corefnn.explanation import Explanation


@dataclass(frozen=True)
class Request:
    """One document to resolve."""

    document: Document
    """It has no entities, and no mentions unless they are given."""
    given: bool = False
    """Whether to link the document's own mentions instead of finding them."""
    singletons: bool = True
    """Whether mentions that are linked to nothing are wanted. If not, an engine may save time by leaving them out."""
    declared: Declared = field(default_factory=dict)
    """The user's own names."""
    doc: Any = None
    """The user's spaCy Doc, if the text came as one."""
    scheme: str | None = None
    """Whose annotation rules to follow: one of the engine's ``schemes``, if it has such, or None for its default."""
    decoder: "Decoder | None" = None
    """None is the engine's own."""


class ResolvedMention(NamedTuple):
    """A mention that an engine found, and its entity."""

    mention: Mention
    """With its tokens, its head and, unless it starts an entity, its confidence."""
    entity: int
    """Entities are numbered from 0, in the order of their first mentions."""
    wording: Wording
    type: str | None = None
    """Its entity's class, such as ``person``."""
    shortcuts: tuple[tuple[int, float], ...] = ()
    """Earlier mentions of its entity that it links to directly, by index, each with that link's probability."""


@dataclass(frozen=True)
class Analysis:
    """What an engine found in one document."""

    tokens: tuple[Span, ...]
    """Each token's characters: the document's own tokens, if it has any."""
    sentences: tuple[int, ...]
    """Each sentence's first token."""
    mentions: tuple[ResolvedMention, ...]
    """In text order: by first token, and the longer first."""
    quotations: tuple[Quotation, ...] | None = None
    """With no ``speaker_name`` yet. None if the engine doesn't look for them."""
    groups: tuple[Group, ...] | None = None
    language: str | None = None
    """The code of the language that the engine read it as, unless that is English."""


@runtime_checkable
class Engine(Protocol):
    """What a resolver needs. `corefnn.pipeline.Pipeline` gives all of it to an engine that can score links."""

    @property
    def on_gpu(self) -> bool:
        """An engine on a GPU gets larger batches."""

    def resolve(self, requests: Sequence[Request]) -> list[Analysis]:
        """One analysis per request, in order."""

    def explain(self, request: Request, at: int) -> "Explanation":
        """Why the shortest mention that holds the character ``at`` was linked as it was."""


Loader = Callable[[Path, Any], Engine]
"""Takes a checkpoint's folder, and the device as the user named it (None for the best one)."""

# Ours are import paths, so that loading one engine never imports the libraries of another.
_LOADERS: dict[str, Loader | str] = {
    "parsed": "corefnn.parsed.engine:load",
    "tuned": "corefnn.tuned.engine:load",
    "ensemble": "corefnn.ensemble:load",
}


def register(name: str) -> Callable[[Loader], Loader]:
    """Decorates the loader of the checkpoints whose config.json has this ``engine``."""

    def add(loader: Loader) -> Loader:
        _LOADERS[name] = loader
        return loader

    return add


@needing_full_install()
def load_engine(model: str | Path, device: Any) -> Engine:
    """Load a checkpoint with the engine that its config.json names."""
    folder = checkpoint.locate(model)
    if (name := checkpoint.engine_of(checkpoint.read_config(folder))) not in _LOADERS:
        raise CorefnnError(
            f"{folder / checkpoint.CONFIG}: unknown engine {name!r}: choose from {', '.join(_LOADERS)}, "
            "upgrade corefnn, or name its file as a plugin"
        )
    loader = _LOADERS[name]
    return (resolve_name(loader) if isinstance(loader, str) else loader)(folder, device)


def cut_at_edges(document: Document, tokens: list[Span]) -> list[Span]:
    """A tokenizer's tokens, cut so that none crosses the edge of a turn or of a given mention."""
    stretches: list[Turn | Mention] = [*document.turns, *(document.mentions or ())]
    edges = sorted({edge for stretch in stretches for edge in (stretch.start, stretch.end)})
    if not edges:
        return tokens
    return [
        piece
        for start, end in tokens
        for piece in pairwise([start, *edges[bisect_left(edges, start + 1) : bisect_left(edges, end)], end])
    ]


def own_mentions(document: Document) -> tuple[list[Mention], list[Span]]:
    """A tokenized document's own mentions in the order of an `Analysis`, and their token spans.

    One with no token, such as a CoNLL-U empty node, gets the span of the next token.
    """
    if not document.tokens:
        return [], []
    spans = {}
    for mention in document.mentions or ():
        start, end = document.token_span(mention.start, mention.end)
        start = min(start, len(document.tokens) - 1)
        spans[mention] = (start, max(end, start + 1))
    mentions = sorted(spans, key=lambda mention: (spans[mention][0], -spans[mention][1]))
    return mentions, [spans[mention] for mention in mentions]


def placed(own: Mention, span: Span, confidence: float | None) -> Mention:
    """One of `own_mentions` as an `Analysis` holds it. One with no characters covers no token."""
    start, end = span
    return replace(own, token_start=start, token_end=end if own.end > own.start else start, confidence=confidence)
