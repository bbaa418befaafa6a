"""A config's ``train`` and ``dev``: which documents to use, and reading them."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from corefnn import formats
from corefnn.corpora import corpus_with
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.trainers.data.sketches import sketches
from corefnn.trainers.data.written import written


class Source(BaseModel):
    """A file or a folder of documents, and which of them to use."""

    model_config = ConfigDict(extra="forbid")

    path: str
    """``$data`` stands for the data folder, ``$written/train`` and ``$written/dev`` for the labelled texts in the
    package, and ``$sketches`` for the short texts that corefnn generates."""
    format: str | None = None
    encoding: str = "utf-8"
    genres: list[str] | None = None
    skip_genres: list[str] = []
    ids: list[str] | None = None
    offset: Annotated[int, Field(ge=0)] = 0
    """How many documents to pass over, before ``limit`` counts."""
    limit: Annotated[int, Field(ge=1)] | None = None
    entity_types: list[str] | None = None
    partial: bool = False
    """Learn only the links among its annotated mentions: for a corpus of another scheme."""
    phrases: str | None = None
    """The same documents with every referring phrase annotated, for a neural detector to learn from too."""
    share: Annotated[float, Field(gt=0, le=1)] = 1.0
    """The part of the documents that each epoch draws."""
    credit: str = ""
    """The data's name and licence, for the model card."""


def as_sources(value: Any) -> Any:
    listed = [] if value is None else value if isinstance(value, list) else [value]
    return [{"path": str(item)} if isinstance(item, str | Path) else item for item in listed]


Sources = Annotated[list[Source], BeforeValidator(as_sources)]


def read_source(source: Source, data: str) -> list[Document]:
    path = source.path.replace("$data", data)
    if "$data" in source.path and not Path(path).exists():
        name = corpus_with(source.path.removeprefix("$data/"))
        advice = f"run corefnn download {name}" if name else "corefnn download doesn't make it, so put it there"
        raise CorefnnError(f"{path}: no such file; {advice}, or set --data")
    wanted = (
        document
        for document in _documents(source, path)
        if document.genre not in source.skip_genres
        and (source.genres is None or document.genre in source.genres)
        and (source.ids is None or document.id in source.ids)
    )
    documents = list(islice(islice(wanted, source.offset, None), source.limit))
    if not documents:
        raise CorefnnError(f"{path}: no document to use")
    return [document.of_types(source.entity_types) for document in documents] if source.entity_types else documents


def _documents(source: Source, path: str) -> Iterable[Document]:
    if path == "$sketches":
        numbered = enumerate(islice(sketches(), source.offset + (source.limit or 1000)), start=1)
        return (formats.from_record(record, f"sketch-{number}") for number, record in numbered)
    if path.startswith("$written"):
        return written(path.removeprefix("$written/"))
    return formats.read(path, source.format, source.encoding, as_key=True)
