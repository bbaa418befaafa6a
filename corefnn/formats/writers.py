"""From a format's name to its writer."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from typing import TextIO

from corefnn.document import Document, HasDocument, document_of
from corefnn.errors import CorefnnError
from corefnn.formats import conll_writer, conllu_writer, jsonl, text
from corefnn.formats.tables import TABLE_FORMATS, delimited_writer, parquet
from corefnn.formats.tables.rows import Table
from corefnn.formats.text import TEXT_FORMATS
from corefnn.formats.writing import Losses
from corefnn.support.files import printable

_OF_TEXT: dict[str, Callable[[Iterable[Document], Losses], Iterator[str]]] = {
    "text": text.write,
    "jsonl": jsonl.write,
    "json": jsonl.write_json,
    "conll": conll_writer.write,
    "conllu": conllu_writer.write,
}
WRITERS = (*_OF_TEXT, *TABLE_FORMATS)
"""The formats that `write` takes."""

_NO_ROWS = Table(("id", "text"), ("id", "text"))


def write(documents: Iterable[Document | HasDocument], stream: TextIO, format: str, *, empty: Table = _NO_ROWS) -> None:
    """Write documents as they come, then warn of whatever the format couldn't hold.

    Args:
        documents: Documents, or a resolver's results.
        stream: An open text file. Parquet goes to its ``buffer``.
        format: One of `WRITERS`.
        empty: The table to write if there are no documents.
    """
    format = "text" if format in TEXT_FORMATS else format
    if format not in WRITERS:
        raise CorefnnError(f"can't write {format!r}: the formats are {', '.join(WRITERS)}")
    if isinstance(stream, str | PathLike):
        raise CorefnnError(f"{stream}: write takes an open file, not its path")
    pending: Iterable[Document] = map(document_of, documents)
    losses, is_terminal = Losses(format), stream.isatty()
    if format == "parquet":
        if is_terminal or not hasattr(stream, "buffer"):
            raise CorefnnError("Parquet isn't text: write it to a file")
        parquet.write(pending, losses, empty, stream.buffer)
    else:
        if format not in ("jsonl", "json"):
            pending = (_without_null(document, format) for document in pending)
        writer = _OF_TEXT.get(format) or partial(delimited_writer.write, empty=empty, format=format)
        for chunk in writer(pending, losses):
            stream.write(printable(chunk) if is_terminal else chunk)
    losses.warn()


def _without_null(document: Document, format: str) -> Document:
    """Readers take a file with a null character for a binary one, and only JSON can escape it."""
    strings = (document.text, document.id, document.genre or "", *(turn.speaker for turn in document.turns))
    if any("\0" in string for string in strings):
        raise CorefnnError(f"{document.place} has a null character, which {format} can't hold; write JSON Lines")
    return document
