"""The values of a JSON array, or JSON values one after another, read without holding the whole file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corefnn.errors import CorefnnError
from corefnn.formats.inputs import LONGEST_RECORD, Input

_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


def values(file: Input) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it begins on. An array at the top stands for its items."""
    window = _Window(file)
    while mark := window.next_mark():
        if mark != "[":
            yield window.value()
            continue
        window.advance(window.position + 1)
        while window.next_mark() != "]":
            yield window.value()
            if window.next_mark() == ",":
                window.advance(window.position + 1)
            elif window.next_mark() != "]":
                cause = "expected ',' or ']' after a record" if window.next_mark() else "the array has no closing ']'"
                raise CorefnnError(f"{file}:{window.line}: invalid JSON: {cause}")
        window.advance(window.position + 1)


class _Window:
    """The part of the file that has been read and not yet parsed."""

    def __init__(self, file: Input) -> None:
        self._file, self._pieces = file, file.pieces()
        self._text = ""
        self.position, self.line = 0, 1

    def advance(self, position: int) -> None:
        self.line += self._lines_to(position)
        self.position = position

    def next_mark(self) -> str:
        """The next character that isn't white space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._text, self.position):
                self.advance(space.end())
            if self.position < len(self._text) or not self._read_more():
                return self._text[self.position : self.position + 1]

    def value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self.position)
            except json.JSONDecodeError as error:
                # The window may end in the middle of a string, a number or a word such as null.
                is_cut = error.msg.startswith("Unterminated string") or len(self._text) - error.pos < 16
                place = f"{self._file}:{self.line + self._lines_to(error.pos)}"
                if not (is_cut and self._read_more()):
                    raise CorefnnError(f"{place}: invalid JSON: {error.msg.removesuffix(' at')}") from error
            except (ValueError, RecursionError) as error:
                place = f"{self._file}:{self.line}"
                raise CorefnnError(f"{place}: the JSON has too long a number or too deep a nesting") from error
            else:
                line = self.line
                self.advance(end)
                return line, value

    def _read_more(self) -> bool:
        """Double the window, so that a long value is parsed only a few times. False at the end of the file."""
        rest = self._text[self.position :]
        if len(rest) > LONGEST_RECORD:
            raise CorefnnError(f"{self._file}:{self.line}: the record is over {LONGEST_RECORD:,} characters long")
        pieces, length = [], 0
        for number, piece in self._pieces:
            self._file.check(number, piece)
            pieces.append(piece)
            if (length := length + len(piece)) > len(rest):
                break
        self._text, self.position = rest + "".join(pieces), 0
        return bool(pieces)

    def _lines_to(self, position: int) -> int:
        return self._text.count("\n", self.position, position)
