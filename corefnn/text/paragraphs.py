"""Tells the line ends that close a paragraph from those that only wrap it, or that set each sentence on a line."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_LINE = re.compile(r"([^\r\n\u2029]*)(?:\r{0,2}\n|[\r\u2029]|$)")
_FINISHED = re.compile(r"""(?:[.!?…:;。！？]|--|—)["'”’»」』)\]_*]*$""")
_TWO_SENTENCES = re.compile(r"""\b[^\W\dA-Z]{2,}+[.!?]["”]? +["“]?[A-ZÀ-ÞА-Я]|。[^」]""")
_ITEM = re.compile(r"\s*(?:[-*•#>|]+\s|\d+[.)]\s|\[?\d+:\d\d|\w[\w.]*(?: [A-Z\d]\w*){0,2}:\s)")
"""How a line of a list, a table or a transcript starts."""
_OPENING_MARKS, _CLOSING_MARKS = "\"“‘'«「—", "\"”’'»」"
_FULL_LINE = 0.85
"""Typists and old e-texts end a line somewhat before they must."""
_NARROWEST, _WIDEST = 40, 120
"""The widths at which a text is taken to be wrapped, even though no line breaks off before a lower-case word."""
_FEWEST_CUTS = 10
_LONG_WORD = 20
_LONGEST_PARAGRAPH = 15
"""In lines, on average. Blank lines that are farther apart set off sections, and not paragraphs."""


class _Line(NamedTuple):
    start: int
    text: str
    """With its indentation, and without white space at its end."""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def is_finished(self) -> bool:
        return _FINISHED.search(self.text[-8:]) is not None


class _Layout(NamedTuple):
    """What the whole text shows, for the blocks that are too short to show it themselves."""

    width: float | None
    has_long_lines: bool
    """Whether its lines often hold several sentences."""
    has_blank_lines: bool
    """Whether blank lines set its paragraphs off."""


def paragraph_starts(text: str, *, may_wrap: bool = True) -> list[int]:
    """The character at which each paragraph's first line starts.

    Without ``may_wrap``, as in a text that was made of a corpus's words, every line is a paragraph.
    """
    blocks = _blocks(text)
    if not may_wrap:
        return [line.start for block in blocks for line in block]
    lines = [line for block in blocks if len(block) > 1 for line in block]
    paragraphs = sum(block[-1].is_finished for block in blocks)
    layout = _Layout(
        width=_wrap_width([pair for block in blocks for pair in pairwise(block)]),
        has_long_lines=4 * sum(_TWO_SENTENCES.search(line.text) is not None for line in lines) > len(lines),
        has_blank_lines=paragraphs > 1 and len(lines) <= _LONGEST_PARAGRAPH * paragraphs,
    )
    return [start for block in blocks for start in _starts_in(block, layout)]


def _blocks(text: str) -> list[list[_Line]]:
    """The runs of lines with no blank one between them."""
    blocks: list[list[_Line]] = [[]]
    for line in _LINE.finditer(text):
        if line[1].strip():
            blocks[-1].append(_Line(line.start(), line[1].rstrip()))
        elif blocks[-1]:
            blocks.append([])
    return blocks if blocks[-1] else blocks[:-1]


def _breaks_off(above: _Line, line: _Line) -> bool:
    """Whether the line end is plainly in the middle of a sentence."""
    return not above.is_finished and line.text[line.indent].islower()


def _needed(above: _Line, line: _Line) -> int:
    """The width at which the next word would have fitted on the line above."""
    return len(above.text) + 1 + len(line.text.split(maxsplit=1)[0])


def _is_heading(line: _Line, width: int) -> bool:
    return not line.is_finished and len(line.text) < width - _LONG_WORD


def _wrap_width(pairs: list[tuple[_Line, _Line]]) -> float | None:
    """The usual length of a full line, if enough lines break off to show that they are wrapped."""
    lengths = [len(above.text) for above, line in pairs if _breaks_off(above, line)]
    return median(lengths) if 4 * len(lengths) > len(pairs) else None


def _starts_in(block: list[_Line], layout: _Layout) -> list[int]:
    if len(block) == 1:
        return [block[0].start]
    pairs, longest = list(pairwise(block)), max(len(line.text) for line in block)
    width = _wrap_width(pairs) or (layout.width if longest < 2 * (layout.width or 0) else None)
    margin = min(line.indent for line in block)
    items = [_ITEM.match(line.text) is not None for line in block]
    is_list = sum(items) > 1 and (items[0] or 4 * sum(items) > len(block))
    has_indents = block[0].indent > margin
    is_hanging = any(line.indent > margin for above, line in pairs if _breaks_off(above, line))
    # A program fills every line, so there any room left over shows a paragraph's end.
    cuts = [_needed(above, line) for above, line in pairs if _breaks_off(above, line)]
    limit = max((len(line.text) for line in block if " " in line.text.lstrip()), default=0)  # one word may overhang
    is_exact = not layout.has_blank_lines and len(cuts) >= _FEWEST_CUTS and min(cuts) > limit

    def ends_paragraph(above: _Line, line: _Line) -> bool:
        if _breaks_off(above, line):
            return False
        if above.is_finished and not is_hanging and (line.indent > margin or has_indents):
            return line.indent > margin
        marks = above.text[-1] in _CLOSING_MARKS, line.text[line.indent] in _OPENING_MARKS
        needed = _needed(above, line)
        if above.is_finished and all(marks):  # two lines of dialogue
            return True
        if is_exact and above.is_finished:
            # After a full line only the words can tell: speech tends to start and end paragraphs, and so do headings.
            return needed <= limit or (any(marks) and above.text[-1] != ";") or _is_heading(line, limit)
        if width:
            return needed <= _FULL_LINE * width
        is_full = longest >= _NARROWEST and needed > _FULL_LINE * longest
        if not above.is_finished:
            return not is_full
        if any(marks) and not layout.has_blank_lines:
            return True
        return layout.has_long_lines and not (is_full and longest <= _WIDEST)

    later = zip(pairs, items[1:], strict=True)
    return [
        block[0].start,
        *(pair[1].start for pair, is_item in later if (is_list and is_item) or ends_paragraph(*pair)),
    ]
