"""Where a document's chunks start and end."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from numbers import Integral
from operator import itemgetter

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.text.pages import is_page, prose_between
from corefnn.text.prose import unmarked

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

    Each lies in one section, and takes as many whole sentences as fit. A longer sentence or block of code is cut at a
    line's end or a space. Of a web page, only what `pages.prose_between` gives is counted.
    """
    if isinstance(size, bool) or not isinstance(size, Integral) or size < 1:
        raise CorefnnError(f"size is {size!r}: give a number of characters, such as 1000")
    sections = [*_section_starts(document), len(document.text)]
    return _cut_page(document, size, sections) if is_page(document) else _cut_text(document, size, sections)


def _section_starts(document: Document) -> Iterator[int]:
    """Where each heading starts, with its marker, unless only front matter or another heading stands before it."""
    done = 0
    for heading in document.headings:
        between = unmarked if done and not is_page(document) else prose_between
        if any(map(str.isalnum, between(document, done, heading.start))):
            yield heading.start if is_page(document) else max(document.text.rfind("\n", done, heading.start) + 1, done)
        done = heading.end


def _cut_text(document: Document, size: int, sections: list[int]) -> Iterator[Span]:
    text, cuts, end = document.text, sorted({0, *_between_sentences(document), *sections}), 0
    while ink := _INK.search(text, end):
        start = ink.start()
        # White space at a piece's end isn't counted.
        following = _INK.search(text, start + size)
        limit = min(following.start() if following else len(text), sections[bisect_right(sections, start)])
        end = cuts[bisect_right(cuts, limit) - 1]
        if end <= start:
            breaks = (pattern.match(text, start, limit) for pattern in _LAST_BREAKS)
            end = next((match.end() for match in breaks if match), limit)
        yield start, start + len(text[start:end].rstrip())


def _cut_page(document: Document, size: int, sections: list[int]) -> Iterator[Span]:
    """Cuts between tokens, so a word that is longer than the size stays whole."""
    tokens = document.tokens or ()
    gaps = (len(prose_between(document, end, start)) for (_, end), (start, _) in pairwise(tokens))
    lengths = [len(unmarked(document, *token)) for token in tokens]
    ends = list(accumulate(map(sum, zip(lengths, [0, *gaps], strict=False))))  # in the page's prose
    headed = {bisect_left(tokens, heading.end, key=itemgetter(0)) for heading in document.headings}
    cuts = sorted({0} | set(document.sentences or ()) - headed)
    first = 0
    while first < len(tokens):
        section_end = bisect_left(tokens, sections[bisect_right(sections, tokens[first][0])], key=itemgetter(0))
        limit = max(min(bisect_right(ends, ends[first] - lengths[first] + size), section_end), first + 1)
        last = limit if limit == section_end else cuts[bisect_right(cuts, limit) - 1]
        last = last if last > first else limit
        yield tokens[first][0], tokens[last - 1][1]
        first = last


def locate(document: Document, pieces: Iterable[Span | str], within: Span | None = None) -> Iterator[Span]:
    """Another splitter's pieces, given as spans or, in text order, as their texts.

    They may overlap, and a text may differ from the document in its white space. Texts are sought ``within`` a span.
    """
    if isinstance(pieces, str):
        raise CorefnnError("spans is one string: give a list of pieces")
    offset, stop = within or (0, len(document.text))
    finder, start, end = _Finder(document.text[offset:stop]), -1, 0
    for number, piece in enumerate(pieces, start=1):
        if isinstance(piece, str):
            if (found := finder.after(piece, start, end)) is None:
                raise CorefnnError(
                    f"{document.place}: piece {number} is not in the text after the piece before it: "
                    f"{piece[:40]!r}. A splitter may change only white space; otherwise give a size"
                )
            start, end = found
        elif _is_span(piece) and 0 <= piece[0] <= piece[1] <= len(document.text):
            start, end = (int(edge) - offset for edge in piece)
        else:
            length = len(document.text)
            raise CorefnnError(f"{document.place}: {piece!r} is not a (start, end) of its {length} characters")
        yield start + offset, end + offset


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text

    def after(self, piece: str, last_start: int, last_end: int) -> Span | None:
        if (start := _find(self._text, piece, last_start, last_end)) >= 0:
            return start, start + len(piece)
        places, ink = self._ink
        wanted = "".join(filter(_is_ink, piece))
        first = _find(ink, wanted, bisect_right(places, last_start) - 1, bisect_left(places, last_end))
        return (places[first], places[first + len(wanted) - 1] + 1) if wanted and first >= 0 else None

    @cached_property
    def _ink(self) -> tuple[Sequence[int], str]:
        """The places of the visible characters, and those characters."""
        places = array("l", (place for place, character in enumerate(self._text) if _is_ink(character)))
        return places, "".join(filter(_is_ink, self._text))


def _is_ink(character: str) -> bool:
    return character.isprintable() and not character.isspace()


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
