"""Tells the line ends that close a paragraph from those that only wrap it."""

import re

_LINE = re.compile(r"([^\r\n\u2029]*)(?:\r\n|[\r\n\u2029]|$)")
_WRAP_WIDTHS = range(40, 121)
_FULL_LINE = 0.8
"""Typists and old e-texts end a line somewhat before they must."""


def paragraph_starts(text: str) -> list[int]:
    """The character at which each paragraph's first line starts."""
    starts: list[int] = []
    block: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if line[1].strip():
            block.append(line)
        elif block:
            starts += _starts_in(block)
            block = []
    return starts


def _starts_in(block: list[re.Match[str]]) -> list[int]:
    """Among lines with no blank one between them."""
    lines = [line[1].rstrip() for line in block]
    width = max(map(len, lines))
    starts = [block[0].start()]
    for above, line, match in zip(lines, lines[1:], block[1:], strict=False):
        word = line.split(maxsplit=1)[0]
        had_no_room = width in _WRAP_WIDTHS and len(above) + 1 + len(word) > _FULL_LINE * width
        runs_on = word[0].islower() and above[-1] not in ".?!" and not word.endswith(":")
        if not (had_no_room or runs_on):
            starts.append(match.start())
    return starts
