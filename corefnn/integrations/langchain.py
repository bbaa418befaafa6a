"""A LangChain document transformer that makes documents, or their chunks, stand alone."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Protocol

from corefnn.errors import CorefnnError, import_extra
from corefnn.resolver import Resolver, load
from corefnn.result import Result

import_extra("langchain_core", "langchain")

from langchain_core.documents import BaseDocumentTransformer, Document  # noqa: E402


class Splitter(Protocol):
    def split_text(self, text: str) -> list[str]: ...


class CorefTransformer(BaseDocumentTransformer):
    """Replaces pronouns by names. With a ``chunk_size`` or a text ``splitter``, it gives chunks that stand alone.

    A chunk has its document's metadata, and its place in the original as ``start_index`` and ``end_index``.
    """

    def __init__(
        self,
        model: str | Path | Resolver = "default",
        *,
        chunk_size: int | None = None,
        splitter: Splitter | None = None,
        format: str | None = None,
        careful: bool = True,
        min_confidence: float = 0.0,
    ) -> None:
        if chunk_size is not None and splitter is not None:
            raise CorefnnError("give either a chunk_size or a splitter")
        self._resolver = model if isinstance(model, Resolver) else load(model)
        self._chunk_size, self._splitter, self._format = chunk_size, splitter, format
        self._options: dict[str, Any] = {"careful": careful, "min_confidence": min_confidence}

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """New documents, in order; the given ones are left as they are."""
        documents = list(documents)
        results = self._resolver.pipe((document.page_content for document in documents), format=self._format)
        return [new for pair in zip(documents, results, strict=True) for new in self._transformed(*pair)]

    def _transformed(self, document: Document, result: Result) -> Iterator[Document]:
        if self._chunk_size is None and self._splitter is None:
            yield document.model_copy(update={"page_content": result.rewrite(**self._options)}, deep=True)
            return
        pieces = None if self._splitter is None else self._splitter.split_text(result.text)
        for chunk in result.chunks(self._chunk_size, spans=pieces, **self._options):
            place = {"start_index": chunk.start, "end_index": chunk.end}
            yield Document(chunk.text, metadata=deepcopy(document.metadata) | place)
