"""A LlamaIndex transformation that makes nodes, or their chunks, stand alone."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import SerializeAsAny

from corefnn.document import Span
from corefnn.errors import CorefnnError, import_extra
from corefnn.integrations import chunk_metadata
from corefnn.resolver import Resolver, load
from corefnn.result import Result
from corefnn.text.chunks import Chunk
from corefnn.text.cutting import locate

import_extra("llama_index.core", "llama-index")

from llama_index.core.node_parser import NodeParser, SentenceWindowNodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import BaseNode, NodeRelationship, RelatedNodeInfo, TransformComponent  # noqa: E402


class CorefTransformation(TransformComponent):
    """Replaces pronouns by names. With a ``chunk_size`` or a ``splitter``, it gives chunks that stand alone.

    A chunk's ``start_char_idx`` and ``end_char_idx`` are its place in the original. Its metadata gains
    ``original``, ``headings``, ``entities`` and ``edits``, of which only the headings are embedded or shown to an LLM.
    The other settings are those of `corefnn.integrations.langchain.CorefTransformer`.
    """

    model: str | Path = "default"
    device: str | None = None
    chunk_size: int | None = None
    # A pipeline's cache is keyed by these fields, so all of the splitter's settings must show.
    splitter: SerializeAsAny[NodeParser] | None = None
    format: str | None = None
    careful: bool = True
    min_confidence: float = 0.0
    only: list[str] | None = None
    names: dict[str, str] | None = None
    flat_metadata: bool = False

    @classmethod
    def class_name(cls) -> str:
        return "CorefTransformation"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        """New nodes, in order.

        Args:
            nodes: They are left as they are.
            **kwargs: Ignored.
        """
        if self.chunk_size is not None and self.splitter is not None:
            raise CorefnnError("give either a chunk_size or a splitter")
        results = _resolver(self.model, self.device).pipe((node.get_content() for node in nodes), format=self.format)
        return [new for pair in zip(nodes, results, strict=True) for new in self._transformed(*pair)]

    def _transformed(self, node: BaseNode, result: Result) -> list[BaseNode]:
        options: dict[str, Any] = {name: getattr(self, name) for name in ("careful", "min_confidence", "only", "names")}
        if self.splitter is not None:
            pieces = self.splitter([node])
            chunks = result.chunks(spans=_places(result, pieces), **options)
        elif self.chunk_size is not None:
            chunks = result.chunks(self.chunk_size, **options)
            pieces = _children(node, [chunk.text for chunk in chunks])
        else:
            return [_with_text(node, result.rewrite(**options))]
        nodes = [self._as_chunk(piece, chunk) for piece, chunk in zip(pieces, chunks, strict=True)]
        if isinstance(self.splitter, SentenceWindowNodeParser):
            _rewrite_windows(nodes, self.splitter)
        _update_relationships(nodes)
        return nodes

    def _as_chunk(self, piece: BaseNode, chunk: Chunk) -> BaseNode:
        node = _with_text(piece, chunk.text, start_char_idx=chunk.start, end_char_idx=chunk.end)
        added = chunk_metadata(chunk, node.metadata, flat=self.flat_metadata)
        hidden = [key for key in added if not (key.endswith("headings") and chunk.headings)]
        node.metadata.update(added)
        node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *hidden]
        node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *hidden]
        return node


def _places(result: Result, pieces: Sequence[BaseNode]) -> list[Span]:
    """Where each piece lies. A hierarchy's parents come before their children, who are sought inside them."""
    ids = {piece.node_id for piece in pieces}
    families: dict[str | None, list[BaseNode]] = defaultdict(list)
    for piece in pieces:
        parent = piece.parent_node.node_id if piece.parent_node else None
        families[parent if parent in ids else None].append(piece)
    places: dict[str | None, Span] = {}
    for parent, children in families.items():
        found = locate(result.document, [child.get_content() for child in children], places.get(parent))
        places |= zip((child.node_id for child in children), found, strict=True)
    return [places[piece.node_id] for piece in pieces]


def _rewrite_windows(nodes: Sequence[BaseNode], parser: SentenceWindowNodeParser) -> None:
    for place, node in enumerate(nodes):
        window = nodes[max(place - parser.window_size, 0) : place + parser.window_size + 1]
        node.metadata[parser.window_metadata_key] = " ".join(other.get_content() for other in window)


def _update_relationships(nodes: Sequence[BaseNode]) -> None:
    """What a node keeps of its neighbours, parent and children includes their hashes and metadata."""
    current = {node.node_id: node.as_related_node_info() for node in nodes}

    def updated(related: RelatedNodeInfo) -> RelatedNodeInfo:
        return current.get(related.node_id, related)

    for node in nodes:
        for kind, related in node.relationships.items():
            node.relationships[kind] = list(map(updated, related)) if isinstance(related, list) else updated(related)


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
