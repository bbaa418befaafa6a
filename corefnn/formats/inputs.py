"""A file to read, as text or as numbered lines, and the options that say how."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, TextIO

from corefnn.document import MAX_CHARACTERS
from corefnn.errors import CorefnnError
from corefnn.formats.building import check_length

BYTE_ORDER_MARK = "\ufeff"
LONGEST_RECORD = 30 * MAX_CHARACTERS
"""Room for the longest text with all its words and entities."""

_PIECE = 1 << 16
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_ENCODING_ADVICE = "if it is text, name its encoding, such as --encoding cp1252 or --encoding utf-16"


class BadRecord(NamedTuple):
    """A record, a row or a file of one document that couldn't be read."""

    file: str
    line: int | None
    reason: str
    record: object
    """Its line, or its fields; None for a whole file."""


@dataclass(frozen=True)
class ReadOptions:
    """See `corefnn.formats.read`."""

    text_field: str | None = None
    id_field: str | None = None
    text_format: str | None = None
    as_key: bool = False
    on_error: Callable[[BadRecord], None] | None = None


@dataclass
class Input:
    """It can be read once, because it may be a pipe."""

    path: Path | None
    """None for standard input."""
    name: str
    """The id of a document that has none of its own."""
    encoding: str = "utf-8"
    options: ReadOptions = field(default_factory=ReadOptions)
    format: str | None = None
    """As the user stated it."""
    has_byte_order_mark: bool = False
    """Known once reading has begun."""
    _pieces: Iterator[tuple[int, str]] | None = None

    def __str__(self) -> str:
        return "<stdin>" if self.path is None else str(self.path)

    def lines(self, longest: int = MAX_CHARACTERS) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its line end."""
        for number, line in self.unchecked_lines(longest):
            self.check(number, line)
            yield number, line.rstrip("\r\n")

    def unchecked_lines(self, longest: int) -> Iterator[tuple[int, str]]:
        """Each line with its number and its line end. A reader that calls `check` itself can go on after a bad one."""
        parts: list[str] = []
        length = 0
        for number, piece in self.pieces():
            parts.append(piece)
            if (length := length + len(piece)) > longest:
                raise CorefnnError(f"{self}:{number}: the line is over {longest:,} characters long")
            if piece.endswith(("\r", "\n")):
                # Files that were joined together have marks in the middle too.
                yield number, "".join(parts).removeprefix(BYTE_ORDER_MARK)
                parts, length = [], 0
        if parts:
            yield number, "".join(parts).removeprefix(BYTE_ORDER_MARK)

    def text(self) -> str:
        """The whole text, with its line ends as they are."""
        parts: list[str] = []
        length = 0
        for number, piece in self.pieces():
            self.check(number, piece)
            parts.append(piece)
            check_length(length := length + len(piece), self)
        return "".join(parts)

    def first_line(self) -> str:
        """The beginning of the first line that isn't blank. It stays to be read."""
        pieces, seen = self.pieces(), []
        for number, piece in pieces:
            seen.append((number, piece))
            if piece.strip():
                break
        self._pieces = chain(seen, pieces)
        return seen[-1][1].strip() if seen else ""

    def pieces(self) -> Iterator[tuple[int, str]]:
        """The unchecked text, cut at line ends and inside very long lines, with each piece's line number."""
        self._pieces = self._pieces or self._read()
        return self._pieces

    def content(self, largest: int) -> bytes:
        """All the bytes of a file that isn't text."""
        parts, size = [], 0
        with self._open_bytes() as stream:
            while part := stream.read(1 << 20):
                parts.append(part)
                if (size := size + len(part)) > largest:
                    raise CorefnnError(f"{self}: is over {largest:,} bytes; split it")
        return b"".join(parts)

    def decode(self, content: bytes) -> str:
        with self._explaining_encodings():
            text = content.decode(self.encoding).removeprefix(BYTE_ORDER_MARK)
        self.check(None, text)
        return text

    def check(self, number: int | None, text: str) -> None:
        if (is_undecoded := _UNDECODED.search(text)) or "\0" in text:
            cause = f"is not valid {self.encoding}" if is_undecoded else "holds a null byte"
            raise CorefnnError(f"{self}{f':{number}' if number else ''}: {cause}; {_ENCODING_ADVICE}")

    def reject(self, error: CorefnnError, line: int | None, record: object) -> None:
        """Raise the error, unless the caller has chosen to hear of bad records and go on."""
        if self.options.on_error is None:
            raise error
        self.options.on_error(BadRecord(str(self), line, str(error), record))

    def _read(self) -> Iterator[tuple[int, str]]:
        number, last = 1, ""
        with self._open() as stream:
            while piece := stream.readline(_PIECE):
                if not last and piece.startswith(BYTE_ORDER_MARK):
                    self.has_byte_order_mark, piece = True, piece[1:]
                # A piece may stop between the two characters of a line end.
                number += last == "\n" or (last == "\r" and piece != "\n")
                last = piece[-1:]
                yield number, piece

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        with self._open_bytes() as binary, self._explaining_encodings():
            # Bad bytes pass as surrogates for `check`, so that they spoil no line but their own.
            stream = io.TextIOWrapper(binary, self.encoding, "surrogateescape", newline="")
            try:
                yield stream
            finally:
                stream.detach()  # Standard input stays open.

    @contextmanager
    def _explaining_encodings(self) -> Iterator[None]:
        try:
            yield
        except LookupError as error:
            raise CorefnnError(f"{self}: unknown encoding {self.encoding!r}") from error
        except UnicodeError as error:
            raise CorefnnError(f"{self}: is not valid {self.encoding}; {_ENCODING_ADVICE}") from error

    @contextmanager
    def _open_bytes(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        try:
            with ExitStack() as stack:
                binary = _standard_input() if self.path is None else stack.enter_context(self.path.open("rb"))
                is_gzipped = self.path is not None and self.path.suffix.lower() == ".gz"
                yield stack.enter_context(gzip.GzipFile(fileobj=binary)) if is_gzipped else binary
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise CorefnnError(f"{self}: is not a whole gzip file: {error}") from error
        except OSError as error:
            raise CorefnnError(f"{self}: {error.strerror or error}") from error


def _standard_input() -> IO[bytes]:
    """Below its buffer, whose lock would abort Python's exit if a thread were still waiting for a line."""
    if sys.stdin is None:
        raise CorefnnError("standard input is closed; name a file to read")
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
