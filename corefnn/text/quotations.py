"""Finds the stretches between quotation marks, and the lines that a dash opens. Some are titles, not speech."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefnn.document import Span

_CLOSERS = {
    "“": ("”", '"'),
    '"': ('"', "”"),
    "„": ("“", "”"),
    "«": ("»",),
    "「": ("」",),
    "‘": ("’", "'"),
    "'": ("'", "’"),
}
_EITHER_WAY = ('"', "'")
_SINGLE = ("‘", "'")
_DASHES = ("—", "―", "--")
_BEFORE_OPENER = ("(", "[", ":", "–", *_DASHES)
_LONGEST = 2000
"""In words. A mark with no partner this near is a stray."""


def find_quotations(words: Sequence[str], spaced: Sequence[bool], paragraphs: Sequence[int]) -> list[Span]:
    """The outermost quotations' words, marks included. One that runs over paragraphs is a span in each.

    ``spaced`` says whether white space comes before each word, and ``paragraphs`` has each one's first word.
    """
    finder = _Finder(words, spaced)
    return [span for start, end in pairwise([*paragraphs, len(words)]) for span in finder.in_paragraph(start, end)]


def find_nested(words: Sequence[str], spaced: Sequence[bool], outer: Span) -> list[Span]:
    """The quotations directly inside another."""
    return list(_Finder(words, spaced).marked(outer[0] + 1, outer[1]))


class _Finder:
    def __init__(self, words: Sequence[str], spaced: Sequence[bool]) -> None:
        self.words, self.spaced = words, spaced

    def in_paragraph(self, start: int, end: int) -> Iterator[Span]:
        if end - start > 1 and self.words[start] in _DASHES and end - start <= _LONGEST:
            return self._dashed(start, end)
        return self.marked(start, end)

    def marked(self, start: int, end: int) -> Iterator[Span]:
        done = start
        for word in [word for word in range(start, end) if self.words[word] in _CLOSERS]:
            if word >= done and self._opens(word) and (stop := self._end(word, end)):
                yield word, stop
                done = stop

    def _dashed(self, start: int, end: int) -> Iterator[Span]:
        """A dash after punctuation ends the speech or resumes it: "— Come in, — she said. — Sit."."""
        dashes = [
            word for word in range(start + 1, end) if self.words[word] in _DASHES and self.words[word - 1] in ",.?!"
        ]
        edges = [start, *dashes, end]
        return zip(edges[::2], edges[1::2], strict=False)

    def _opens(self, word: int) -> bool:
        if self.words[word] not in _EITHER_WAY:
            return True
        clear_before = word == 0 or self.spaced[word] or self.words[word - 1] in _BEFORE_OPENER
        return clear_before and word + 1 < len(self.words) and not self.spaced[word + 1]

    def _end(self, opener: int, paragraph_end: int) -> int | None:
        mark, doubtful = self.words[opener], None
        limit = min(paragraph_end, opener + _LONGEST)
        for word in range(opener + 1, limit):
            if self.words[word] == mark and self._opens(word):
                # Speech that goes on in a new paragraph opens again without closing.
                return doubtful or (word if self.words[word - 1] in ".?!" else None)
            if self.words[word] in _CLOSERS[mark] and word > opener + 1:
                if mark not in _SINGLE or not self._may_be_apostrophe(word):
                    return word + 1
                doubtful = doubtful or word + 1
        runs_on = limit == paragraph_end and (mark not in _SINGLE or self.words[limit : limit + 1] == [mark])
        return doubtful or (limit if runs_on and limit > opener + 1 else None)

    def _may_be_apostrophe(self, word: int) -> bool:
        """As in "the boys' room", "goin' home" and "at ’ome"."""
        return self.spaced[word] or self.words[word - 1].endswith(("s", "in", "an", "o"))
