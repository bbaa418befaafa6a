"""Options that several commands share."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from corefnn.files import atomic_file
from corefnn.formats import READERS


def add_input_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="input_format",
        type=str.lower,
        choices=READERS,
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
