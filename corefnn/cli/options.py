"""Options that several commands share."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from corefnn import formats, views
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_file


def add_input_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="input_format",
        type=str.lower,
        choices=formats.READERS,
        help="the input's format (default: by its extension; text for standard input)",
    )
    parser.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")


def add_output_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="PATH", help="the file to write (default: standard output)"
    )


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """The file, written whole or not at all, or else standard output; UTF-8 with line ends as given."""
    if path is not None and str(path) != "-":
        with atomic_file(path) as stream:
            yield stream
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    yield sys.stdout


def read_inputs(paths: Sequence[str], args: Namespace) -> Iterator[Document]:
    """Lazy, but a missing file is reported before any work is done."""
    for path in paths:
        if path != "-" and not Path(path).exists():
            raise CorefnnError(f"{path}: no such file or folder")
    return (document for path in paths for document in formats.read(path, args.input_format, args.encoding))


def output_format(path: Path | None) -> str | None:
    """The format that an output's extension names, if it names one."""
    for suffix in path.suffixes[-2:] if path else ():
        if suffix.lower() in views.EXTENSIONS:
            return views.EXTENSIONS[suffix.lower()]
    with suppress(CorefnnError):
        if path and path.suffix and (format := formats.format_of(path)) in formats.WRITERS:
            return format
    return None


def write_output(documents: Iterable[Document], path: Path | None, format: str) -> None:
    """In a file format, or in one of the views."""
    with open_output(path) as stream:
        if format in formats.WRITERS:
            formats.write(documents, stream, format)
        else:
            views.WRITERS[format](documents, stream)
