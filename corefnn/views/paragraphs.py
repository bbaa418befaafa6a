"""A document cut into paragraphs of a bounded length, for laying out a page and for counting who meets whom."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from corefnn.document import Document, Mention
from corefnn.formats.writing import has_labels
from corefnn.views.lines import has_blank_line, is_heading, right_to_left_share, unwrapped_lines

DOCUMENT_WEIGHT = 0.375
"""The document's say in a paragraph's direction: among English ones, it takes 80% Arabic letters to turn one."""

_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b[A-Z][rst])(?<!\bMrs)   # not an initial or a title
        [.!?؟] (\s?[”’»)] | ["'])* \s+ (?![\sa-z])
      | [。！？] [」』”]*""",
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[,;:،]\s+|[、，]")
_WORD_END = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int
    end: int
    speaker: str | None
    """Whose turn it lies in."""
    starts_turn: bool
    is_spaced: bool
    """Whether a gap sets it off from the one before, as against being the next line of a verse or a list."""
    is_heading: bool
    is_right_to_left: bool


def paragraphs(document: Document, size: int, mentions: Iterable[Mention]) -> list[Paragraph]:
    """Together they are the whole text. Long ones are cut after ``size`` to ``3 * size`` characters.

    Those cuts fall between the given mentions wherever they can.
    """
    text, cutter = document.text, _Cutter(document.text, size, mentions)
    lines = unwrapped_lines(text)
    close_set = {start for (_, end), (start, _) in pairwise(lines) if not has_blank_line(text[end:start])}
    turns = [] if has_labels(document) else sorted(document.turns, key=lambda turn: turn.start)
    turn_starts = [turn.start for turn in turns]
    edges = sorted({0, len(text), *(start for start, _ in lines), *turn_starts, *(turn.end for turn in turns)})
    # White space stays with the paragraph before it.
    starts = [0, *[start for start, end in pairwise(edges) if text[start:end].strip()][1:]]
    first_letters = {start: start for start in starts} | {0: len(text) - len(text.lstrip())}
    overall_share = right_to_left_share(text) or 0

    found: list[Paragraph] = []
    previous_turn = None
    for line_start, line_end in pairwise([*starts, len(text)]):
        latest = bisect_right(turn_starts, first_letters[line_start]) - 1
        turn = turns[latest] if latest >= 0 and first_letters[line_start] < turns[latest].end else None
        for start, end in pairwise([line_start, *cutter.cuts(line_start, line_end), line_end]):
            words = text[start:end].strip()
            found.append(
                Paragraph(
                    start,
                    end,
                    speaker=turn.speaker if turn else None,
                    starts_turn=turn is not None and turn is not previous_turn,
                    is_spaced=start not in close_set or turn is not previous_turn,
                    is_heading=turn is None and start == line_start and is_heading(words),
                    is_right_to_left=_is_right_to_left(words, overall_share),
                )
            )
            previous_turn = turn
    return found


def chapters(found: list[Paragraph]) -> list[Paragraph]:
    """The headings with text under them, which leaves out a table of contents."""
    return [paragraph for paragraph, following in pairwise(found) if paragraph.is_heading and not following.is_heading]


def _is_right_to_left(words: str, overall_share: float) -> bool:
    share = right_to_left_share(words)
    share = overall_share if share is None else share
    return (1 - DOCUMENT_WEIGHT) * share + DOCUMENT_WEIGHT * overall_share > 0.5


class _Cutter:
    """Finds where to cut a long line: at a sentence's end, or else a clause's, or else a word's."""

    def __init__(self, text: str, size: int, mentions: Iterable[Mention]) -> None:
        self._text, self._size = text, size
        spans = sorted((mention.start, mention.end) for mention in mentions)
        self._starts = [start for start, _ in spans]
        self._farthest_end = [0, *accumulate((end for _, end in spans), max)]

    def cuts(self, start: int, end: int) -> Iterator[int]:
        end = start + len(self._text[start:end].rstrip())
        while end - start > 2 * self._size and (cut := self._next_cut(start, end)):
            yield cut
            start = cut

    def _next_cut(self, start: int, end: int) -> int | None:
        earliest, latest = start + self._size, min(start + 3 * self._size, end)
        if cut := self._free_cut(_SENTENCE_END, earliest, latest):
            return cut
        if latest == end:
            return None
        cut = self._free_cut(_CLAUSE_END, earliest, latest) or self._free_cut(_WORD_END, earliest, latest)
        space = _WORD_END.search(self._text, earliest, latest)
        return cut or (space.end() if space else latest)

    def _free_cut(self, pattern: re.Pattern[str], earliest: int, latest: int) -> int | None:
        for match in pattern.finditer(self._text, earliest, latest):
            at = match.end()
            if at < latest and self._farthest_end[bisect_left(self._starts, at)] <= at:
                return at
        return None
