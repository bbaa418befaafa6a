"""A file to read, as text or as numbered lines."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TextIO

from corefnn.document import MAX_CHARACTERS
from corefnn.errors import CorefnnError
from corefnn.formats.building import check_length

_BYTE_ORDER_MARK = "\ufeff"
_ENCODING_ADVICE = "if it is text, name its encoding, such as --encoding cp1252 or --encoding utf-16"


@dataclass
class Input:
    path: Path | None
    """None for standard input."""
    name: str
    """The id of a document that has none of its own."""
    encoding: str = "utf-8"
    _lines_read: int = 0

    def __str__(self) -> str:
        return "<stdin>" if self.path is None else str(self.path)

    def lines(self, longest: int = MAX_CHARACTERS) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its line end."""
        for line in self._read(longest + 1):
            if len(line) > longest:
                raise CorefnnError(f"{self}:{self._lines_read}: the line is over {longest:,} characters long")
            # Files that were joined together have marks in the middle too.
            yield self._lines_read, line.rstrip("\r\n").removeprefix(_BYTE_ORDER_MARK)

    def text(self) -> str:
        """The whole text, with its line ends as they are."""
        lines: list[str] = []
        length = 0
        for line in self._read(MAX_CHARACTERS + 2):
            lines.append(line if lines else line.removeprefix(_BYTE_ORDER_MARK))
            length += len(lines[-1])
            check_length(length, self)
        return "".join(lines)

    def _read(self, limit: int) -> Iterator[str]:
        self._lines_read = 0
        with self._open() as stream:
            while line := stream.readline(limit):
                self._lines_read += 1
                if "\0" in line:
                    raise CorefnnError(f"{self}:{self._lines_read}: holds a null byte; {_ENCODING_ADVICE}")
                yield line

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with ExitStack() as stack:
                binary: IO[bytes] | gzip.GzipFile
                binary = sys.stdin.buffer if self.path is None else stack.enter_context(self.path.open("rb"))
                if self.path and self.path.suffix.lower() == ".gz":
                    binary = stack.enter_context(gzip.GzipFile(fileobj=binary))
                stream = io.TextIOWrapper(binary, self.encoding, newline="")
                stack.callback(stream.detach)  # Standard input stays open.
                yield stream
        except LookupError as error:
            raise CorefnnError(f"{self}: unknown encoding {self.encoding!r}") from error
        except UnicodeError as error:
            # The decoder runs a block ahead of the lines that have been read.
            ahead = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            line = self._lines_read + ahead + 1
            raise CorefnnError(f"{self}:{line}: is not valid {self.encoding}; {_ENCODING_ADVICE}") from error
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise CorefnnError(f"{self}: is not a whole gzip file: {error}") from error
        except OSError as error:
            raise CorefnnError(f"{self}: {error.strerror or error}") from error
