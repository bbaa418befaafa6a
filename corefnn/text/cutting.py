"""Where a document's chunks start and end."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from numbers import Integral

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError

_INK = re.compile(r"\S")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_LAST_BREAKS = (
    re.compile(r".*\n[^\S\n]*\n", re.DOTALL),
    re.compile(r".*\n", re.DOTALL),
    re.compile(r".*\s", re.DOTALL),
)
_HEADING = re.compile(r"#+ ")


def cut(document: Document, size: int) -> Iterator[Span]:
    """Pieces of at most ``size`` characters that hold everything but the white space between them.

    Each takes as many whole sentences as fit. A longer sentence or block of code is cut at a line's end or a space.
    """
    if isinstance(size, bool) or not isinstance(size, Integral) or size < 1:
        raise CorefnnError(f"size is {size!r}: give a number of characters, such as 1000")
    text, cuts, end = document.text, [0, *_between_sentences(document), len(document.text)], 0
    while ink := _INK.search(text, end):
        start = ink.start()
        # White space at a piece's end isn't counted.
        following = _INK.search(text, start + size)
        limit = following.start() if following else len(text)
        end = cuts[bisect_right(cuts, limit) - 1]
        if end <= start:
            breaks = (pattern.match(text, start, limit) for pattern in _LAST_BREAKS)
            end = next((match.end() for match in breaks if match), limit)
        yield start, start + len(text[start:end].rstrip())


def locate(document: Document, pieces: Iterable[Span | str]) -> Iterator[Span]:
    """Another splitter's pieces, given as spans or, in text order, as their texts. They may overlap."""
    text, start, end = document.text, -1, 0
    if isinstance(pieces, str):
        raise CorefnnError("spans is one string: give a list of pieces")
    for number, piece in enumerate(pieces, start=1):
        if isinstance(piece, str):
            start = _find(text, piece, start, end)
            if start < 0:
                raise CorefnnError(f"{document.place}: piece {number} is not in the text after the piece before it")
            end = start + len(piece)
        elif _is_span(piece) and 0 <= piece[0] <= piece[1] <= len(text):
            start, end = map(int, piece)
        else:
            raise CorefnnError(f"{document.place}: {piece!r} is not a (start, end) of its {len(text)} characters")
        yield start, end


def _is_span(piece: object) -> bool:
    return isinstance(piece, list | tuple) and len(piece) == 2 and all(isinstance(edge, Integral) for edge in piece)


def _find(text: str, piece: str, last_start: int, last_end: int) -> int:
    """A text may repeat itself, so look first right after the last piece, then overlapping it, then further on."""
    following = _INK.search(text, last_end)
    if following and text.startswith(piece, following.start()):
        return following.start()
    return text.find(piece, max(last_start + 1, last_end - len(piece) + 1, 0))


def _between_sentences(document: Document) -> Iterator[int]:
    """Places to cut, such that a list marker, a speaker's label or a cue's times go with the sentence after them."""
    text, tokens = document.text, document.tokens or ()
    last_start = 0
    for token in [*(document.sentences or ()), len(tokens)] if tokens else ():
        start = tokens[token - 1][1] if token else 0
        end = tokens[token][0] if token < len(tokens) else len(text)
        line_start = text.rfind("\n", last_start, start) + 1
        follows_heading = token and line_start >= last_start and _HEADING.match(text, line_start)
        last_start = start
        if follows_heading:
            continue
        if blank_lines := [match.end() for match in _BLANK_LINE.finditer(text, start, end)]:
            yield from sorted({blank_lines[0], blank_lines[-1]})
        elif token and token < len(tokens):
            line_end, space = text.rfind("\n", start, end), text.find(" ", start, end)
            yield line_end + 1 if line_end >= 0 else space if space >= 0 else end
