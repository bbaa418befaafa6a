"""Offsets that skip white space, so that they mean the same under any spacing and tokenization."""

from bisect import bisect_left

import numpy as np

from corefnn.document import Span

# U+3000 is Unicode's last space. A byte-order mark that was left in a text counts as one too.
SPACES = np.array([code for code in range(0x3001) if chr(code).isspace()] + [0xFEFF], dtype=np.uint32)


class Ink:
    """The characters of a text that aren't white space."""

    def __init__(self, text: str) -> None:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
        offsets = np.flatnonzero(~np.isin(codes, SPACES))
        self.codes = codes[offsets]
        self._offsets = offsets.data  # a view that yields plain integers
        self._text_length = len(text)

    def from_text(self, start: int, end: int) -> Span:
        return bisect_left(self._offsets, start), bisect_left(self._offsets, end)

    def to_text(self, start: int, end: int) -> Span:
        first = self._offsets[start] if start < len(self._offsets) else self._text_length
        return first, (self._offsets[end - 1] + 1 if start < end else first)

    def first_difference(self, other: "Ink") -> int | None:
        shortest = min(len(self.codes), len(other.codes))
        differs = self.codes[:shortest] != other.codes[:shortest]
        if differs.any():
            return int(differs.argmax())
        return None if len(self.codes) == len(other.codes) else shortest
