"""A command's output: which format its name asks for, and writing documents in it."""

import io
import mimetypes
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from corefnn import formats, views
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.inputs import Choices, Input
from corefnn.formats.paths import extension, told_format
from corefnn.formats.records import RecordSource
from corefnn.formats.tables import TABLE_FORMATS, delimited, parquet
from corefnn.formats.tables.reading import Table
from corefnn.formats.tables.writing import with_columns
from corefnn.support.files import atomic_file, name_if_full

# Formats that Python's own table of media types lacks.
_FOREIGN = {".docx", ".xlsx", ".pptx", ".odt", ".ods", ".epub", ".rtf", ".yaml", ".yml", ".toml", ".gexf", ".ann"}
_FOREIGN |= {".arrow", ".feather", ".avro", ".orc", ".pkl", ".pickle", ".spacy", ".db", ".sqlite"}
_FOREIGN |= {".bz2", ".xz", ".zst", ".7z"}


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """The file, written whole or not at all, or else standard output; UTF-8 with line ends as given."""
    if path is not None and str(path) != "-":
        with atomic_file(path) as stream:
            yield stream
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        name_if_full(error, error.filename or "standard output")
        raise


def output_format(path: Path | None) -> str | None:
    """The format that an output's extension names, if it names one. One that we can't write is refused."""
    if path is None:
        return None
    suffix, told = extension(path), told_format(path)
    if suffix in views.EXTENSIONS:
        return views.EXTENSIONS[suffix]
    if told in formats.WRITERS or told == "markdown":
        return "text" if told == "markdown" else told
    if told in ("vtt", "srt"):
        raise CorefnnError(f"{path}: subtitles are written only from subtitles, with --to rewritten")
    if told or suffix in _FOREIGN or mimetypes.MimeTypes().types_map[True].get(suffix, "text/plain") != "text/plain":
        raise CorefnnError(f"{path}: can't write {suffix} files; choose another extension, or name a format with --to")
    return None


def write_output(documents: Iterable[Document], args: Namespace, format: str, columns: Iterable[str] = ()) -> None:
    """In a file format, or in one of the views. ``columns`` are those that the command adds to a table."""
    with open_output(args.output) as stream:
        if format in views.WRITERS:
            views.WRITERS[format](documents, stream)
            return
        documents = iter(documents)
        first = list(islice(documents, 1))
        if format in TABLE_FORMATS and not first:
            formats.write((), stream, format, empty=with_columns(_input_table(args), columns))
            return
        if format == "jsonl" and args.to is None and extension(args.output) == ".json" and not _keeps_lines(first):
            format = "json"
        formats.write(chain(first, documents), stream, format)


def _keeps_lines(first: list[Document]) -> bool:
    """``-o x.json`` has always meant JSON Lines, so it means JSON only after an input that is JSON or a table."""
    return all(not isinstance(each.source, RecordSource) or each.source.container == "lines" for each in first)


def _input_table(args: Namespace) -> Table:
    """The layout of an input that has no rows, so that the output still has its columns."""
    path = Path(args.inputs[0])
    format = args.input_format or told_format(path)
    if path.is_file() and format in TABLE_FORMATS:
        file = Input(path, "", args.encoding, Choices(args.text_field))
        table, _ = parquet.open_table(file) if format == "parquet" else delimited.open_table(file, format)
        if table.columns:
            return table
    return with_columns(Table(), ("id", "text"))
