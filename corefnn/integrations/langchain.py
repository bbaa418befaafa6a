"""A LangChain document transformer that makes documents, or their chunks, stand alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Protocol

from corefnn.errors import CorefnnError, import_extra
from corefnn.integrations import chunk_metadata
from corefnn.resolver import Resolver, load
from corefnn.result import Result

import_extra("langchain_core", "langchain")

from langchain_core.documents import BaseDocumentTransformer, Document  # noqa: E402


class Splitter(Protocol):
    def split_text(self, text: str) -> Sequence[str | Document]: ...


class CorefTransformer(BaseDocumentTransformer):
    """Replaces pronouns by names. With a ``chunk_size`` or a text ``splitter``, it gives chunks that stand alone.

    A chunk has its document's metadata and any that the splitter gives it, its place in the original as ``start_index``
    and ``end_index``, and its ``original``, ``headings``, ``entities`` and ``edits``.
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
        only: Iterable[str] | None = None,
        names: Mapping[str, str] | None = None,
        flat_metadata: bool = False,
    ) -> None:
        """Load the model.

        Args:
            model: a packaged checkpoint, a folder or a loaded resolver.
            chunk_size: the most characters of the original in a chunk.
            splitter: cuts the chunks instead. It may change nothing but white space.
            format: the texts' format, such as ``markdown``.
            careful: make only sure replacements, as `Result.rewrite` does.
            min_confidence: the least confidence that an edit may have.
            only: replace only the entities with these names.
            names: what to call some entities, by their names in the text.
            flat_metadata: write lists as JSON, for a store that takes only strings and numbers.
        """
        if chunk_size is not None and splitter is not None:
            raise CorefnnError("give either a chunk_size or a splitter")
        self._resolver = model if isinstance(model, Resolver) else load(model)
        self._chunk_size, self._splitter, self._format = chunk_size, splitter, format
        self._flat_metadata = flat_metadata
        self._options: dict[str, Any] = {"careful": careful, "min_confidence": min_confidence, "names": names}
        self._options["only"] = only if isinstance(only, str | None) else list(only)

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """New documents, in order.

        Args:
            documents: They are left as they are.
            **kwargs: Ignored.
        """
        documents = list(documents)
        results = self._resolver.pipe((document.page_content for document in documents), format=self._format)
        return [new for pair in zip(documents, results, strict=True) for new in self._transformed(*pair)]

    def _transformed(self, document: Document, result: Result) -> Iterator[Document]:
        if self._chunk_size is None and self._splitter is None:
            yield document.model_copy(update={"page_content": result.rewrite(**self._options)}, deep=True)
            return
        if self._splitter is None:
            chunks = result.chunks(self._chunk_size, **self._options)
            sections: list[dict[str, Any]] = [{}] * len(chunks)
        else:
            split = self._splitter.split_text(result.text)
            pieces = [piece if isinstance(piece, Document) else Document(piece) for piece in split]
            chunks = result.chunks(spans=[piece.page_content for piece in pieces], **self._options)
            sections = [piece.metadata for piece in pieces]
        for chunk, section in zip(chunks, sections, strict=True):
            own = deepcopy(document.metadata) | section
            place = {"start_index": chunk.start, "end_index": chunk.end}
            yield Document(chunk.text, metadata=own | place | chunk_metadata(chunk, own, flat=self._flat_metadata))
