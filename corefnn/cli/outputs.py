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
from corefnn.formats.building import Source
from corefnn.formats.inputs import Input, ReadOptions
from corefnn.formats.paths import extension, told_format
from corefnn.formats.readers import file_format
from corefnn.formats.records import RecordSource
from corefnn.formats.tables import TABLE_FORMATS, delimited, parquet
from corefnn.formats.tables.rows import Table
from corefnn.formats.tables.sheets import with_columns
from corefnn.formats.text import joined
from corefnn.support.files import atomic_file, name_if_full, printable

RECORD_FORMATS = ("jsonl", "json", *TABLE_FORMATS)
"""Those that hold many documents, each with fields of its own."""

_EXTENSIONS = {"text": ".txt", "marked": ".txt", "chunks": ".jsonl", "characters": ".csv", "network": ".graphml"}
"""For the formats that aren't named after their extensions."""
_KEEP_THEIR_FORMAT = ("text", "markdown", "html", "transcript", "vtt", "srt")
"""Those whose text is the whole file, so that its rewrite is a file of the same kind."""
# Each extension that promises a structure, with the formats that have it.
_FITTING = {
    "jsonl": {"jsonl", "json", "chunks"},
    "csv": {"csv", "tsv", "characters"},
    "tsv": {"csv", "tsv", "characters"},
    "parquet": {"parquet"},
    "conll": {"conll", "conllu"},
    "conllu": {"conll", "conllu"},
}
_BINARY = {".doc", ".docx", ".pdf", ".xls", ".xlsx", ".pptx", ".odt", ".ods", ".epub", ".zip", ".bz2", ".xz", ".zst"}
_BINARY |= {".7z", ".arrow", ".feather", ".avro", ".orc", ".pkl", ".pickle", ".spacy", ".db", ".sqlite"}
# Text formats that Python's own table of media types lacks.
_FOREIGN = {".rtf", ".yaml", ".yml", ".toml", ".gexf", ".ann"}


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """The file, written whole or not at all, or else standard output; UTF-8 with line ends as given."""
    if path is not None and str(path) != "-":
        with atomic_file(path) as stream:
            yield stream
        return
    if sys.stdout is None:
        raise CorefnnError("standard output is closed; name a file with -o")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # By lines, because a program at the other end of a pipe may be waiting for each.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="", line_buffering=True)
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
    _refuse_binary(path)
    if told in ("vtt", "srt"):
        raise CorefnnError(f"{path}: subtitles are written only from subtitles, with --to rewritten")
    if told or suffix in _FOREIGN or mimetypes.MimeTypes().types_map[True].get(suffix, "text/plain") != "text/plain":
        raise CorefnnError(f"{path}: can't write {suffix} files; choose another extension, or name a format with --to")
    return None


def chosen_format(args: Namespace) -> str | None:
    """By ``--to``, or else by the output's extension. The two may not contradict each other.

    A rewrite that goes to a file of records is a field of those records, so they are the format.
    """
    if args.output is None or args.output_is_folder:
        return args.to
    if args.to is None:
        return output_format(args.output)
    _refuse_binary(args.output)
    told = told_format(args.output)
    if args.to == "rewritten" and told in RECORD_FORMATS:
        return told
    if told in _FITTING and args.to not in _FITTING[told]:
        raise CorefnnError(f"{args.output}: --to {args.to} doesn't write {told}; choose another extension")
    return args.to


def _refuse_binary(path: Path) -> None:
    if extension(path) in _BINARY:
        raise CorefnnError(f"{path}: can't write {extension(path)} files; choose another extension")


def output_in_folder(file: Input, folder: Path, format: str | None) -> tuple[Path, str]:
    """Where a file's output goes, and in which format. With none, records keep theirs, and the rest is JSON Lines."""
    own, name = file_format(file), Path(file.name)
    same_name = folder / name.with_name(file.path.name) if file.path else None
    if own in RECORD_FORMATS and format in (None, "rewritten", own):
        return same_name or folder / f"{name}.{own}", own
    if format == "rewritten":
        return same_name if same_name and own in _KEEP_THEIR_FORMAT else folder / f"{name}.txt", format
    format = format or "jsonl"
    return folder / f"{name}{_EXTENSIONS.get(format, f'.{format}')}", format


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
        if format == "jsonl" and args.to != "jsonl" and _is_json(args.output) and not _keeps_lines(first):
            format = "json"
        formats.write(chain(first, documents), stream, format)


def write_rewritten(rewrites: Iterable[tuple[Document, str]], args: Namespace) -> None:
    """Each document's new text, with blank lines between them. A page that is a file of its own keeps its encoding."""
    with open_output(args.output) as stream:
        rewrites = iter(rewrites)
        first = list(islice(rewrites, 1))
        source = first[0][0].source if first else None
        if isinstance(source, Source) and source.encoding and hasattr(stream, "buffer") and not stream.isatty():
            first += islice(rewrites, 1)
            if len(first) == 1:
                stream.buffer.write(first[0][1].encode(source.encoding, "xmlcharrefreplace"))
                return
        for text in joined(text for _, text in chain(first, rewrites)):
            stream.write(printable(text) if stream.isatty() else text)
            stream.flush()


def _is_json(path: Path | None) -> bool:
    return path is not None and extension(path) == ".json"


def _keeps_lines(first: list[Document]) -> bool:
    """``-o x.json`` means JSON after an input that is JSON or a table, and otherwise JSON Lines."""
    return all(not isinstance(each.source, RecordSource) or each.source.container == "lines" for each in first)


def _input_table(args: Namespace) -> Table:
    """The layout of an input that has no rows, so that the output still has its columns."""
    path = Path(args.inputs[0])
    format = args.input_format or told_format(path)
    if path.is_file() and format in TABLE_FORMATS:
        file = Input(path, "", args.encoding, ReadOptions(args.text_field))
        table, _ = parquet.open_table(file) if format == "parquet" else delimited.open_table(file, format)
        if table.columns:
            return table
    return with_columns(Table(), ("id", "text"))
