"""A LlamaIndex transformation that makes nodes, or their chunks, stand alone."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import SerializeAsAny

from corefnn.errors import CorefnnError, import_extra
from corefnn.resolver import Resolver, load
from corefnn.result import Result

import_extra("llama_index.core", "llama-index")

from llama_index.core.node_parser import NodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import BaseNode, NodeRelationship, TransformComponent  # noqa: E402


class CorefTransformation(TransformComponent):
    """Replaces pronouns by names. With a ``chunk_size`` or a ``splitter``, it gives chunks that stand alone.

    A chunk's ``start_char_idx`` and ``end_char_idx`` are its place in the original.
    """

    model: str | Path = "default"
    device: str | None = None
    chunk_size: int | None = None
    # A pipeline's cache is keyed by these fields, so all of the splitter's settings must show.
    splitter: SerializeAsAny[NodeParser] | None = None
    format: str | None = None
    careful: bool = True
    min_confidence: float = 0.0

    @classmethod
    def class_name(cls) -> str:
        return "CorefTransformation"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        """New nodes, in order; the given ones are left as they are."""
        if self.chunk_size is not None and self.splitter is not None:
            raise CorefnnError("give either a chunk_size or a splitter")
        results = _resolver(self.model, self.device).pipe((node.get_content() for node in nodes), format=self.format)
        return [new for pair in zip(nodes, results, strict=True) for new in self._transformed(*pair)]

    def _transformed(self, node: BaseNode, result: Result) -> list[BaseNode]:
        options: dict[str, Any] = {"careful": self.careful, "min_confidence": self.min_confidence}
        if self.splitter is not None:
            pieces = self.splitter([node])
            chunks = result.chunks(spans=[piece.get_content() for piece in pieces], **options)
        elif self.chunk_size is not None:
            chunks = result.chunks(self.chunk_size, **options)
            pieces = _children(node, [chunk.text for chunk in chunks])
        else:
            return [_with_text(node, result.rewrite(**options))]
        return [
            _with_text(piece, chunk.text, start_char_idx=chunk.start, end_char_idx=chunk.end)
            for piece, chunk in zip(pieces, chunks, strict=True)
        ]


@lru_cache(maxsize=2)
def _resolver(model: str | Path, device: str | None) -> Resolver:
    """Kept outside the transformation, which a pipeline pickles for its workers."""
    return load(model, device=device)


def _children(node: BaseNode, texts: list[str]) -> list[BaseNode]:
    children: list[BaseNode] = list(build_nodes_from_splits(texts, node))
    for child in children:
        child.metadata = deepcopy(node.metadata)
        child.relationships = {NodeRelationship.SOURCE: node.source_node or node.as_related_node_info()}
    for earlier, later in pairwise(children):
        earlier.relationships[NodeRelationship.NEXT] = later.as_related_node_info()
        later.relationships[NodeRelationship.PREVIOUS] = earlier.as_related_node_info()
    return children


def _with_text(node: BaseNode, text: str, **fields: int) -> BaseNode:
    copy = node.model_copy(update=fields, deep=True)
    if text != node.get_content():
        copy.set_content(text)
    return copy
