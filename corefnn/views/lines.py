"""What plain text's lines say of its layout: which ones only wrap, which are headings, and which way they run."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from corefnn.document import Span

WRAP_WIDTHS = range(50, 121)
"""Narrower lines are verse or subtitles, and wider ones are paragraphs."""
FULL_LINE = 0.85
"""People and programs wrap unevenly, so a line counts as full from this share of the width."""
LONGEST_HEADING = 80

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_FINISHED = re.compile(r"""[.!?:]["'”’»)\]]*$""")
_ITEM = re.compile(r"\s*(([-*•#>|]|\d+[.)]|[A-Z]\w*( [A-Z\d]\w*)?:)\s|\[?\d+:\d\d)")
"""How a line of a list, a table or a transcript starts."""
_DIVISION = "chapter|book|part|volume|act|scene|canto|letter|stave|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk"
_NUMBER_WORD = (
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven)ty(-\w+)?"
    r"|(the\s)?(first|second|third|last|\w+th)"
)
_HEADING = re.compile(
    rf"""(?i:({_DIVISION})\s+(\d+|[ivxlc]+|{_NUMBER_WORD}))
         (\s*$ | \s*[.:—–-] | \s+[A-Z])     # "Chapter 2: Rain", but not "Part two of the plan failed."
       | [IVXLC]+\.?$
       | \#{{1,6}}\s
       | 第\w+[章回]""",
    re.VERBOSE,
)


def unwrapped_lines(text: str) -> list[Span]:
    """The lines that aren't blank, each joined to the next where the text is hard-wrapped and it ran out of room."""
    lines = [(line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(text) if line[0].strip()]
    wrapping = _wrapping_ends(text, lines)
    joined: list[Span] = []
    for start, end in lines:
        if joined and joined[-1][1] in wrapping:
            start, _ = joined.pop()
        joined.append((start, end))
    return joined


def has_blank_line(space: str) -> bool:
    """Whether the white space between two lines holds more than one line end."""
    return len(f".{space}.".splitlines()) > 2


def is_heading(line: str) -> bool:
    return len(line) <= LONGEST_HEADING and bool(_HEADING.match(line.strip()))


def right_to_left_share(text: str) -> float | None:
    """The share of the letters that are written from right to left; None without letters."""
    classes: Counter[str] = Counter()
    for character, count in Counter(text).items():
        classes[unicodedata.bidirectional(character)] += count
    letters = classes["L"] + classes["R"] + classes["AL"]
    return 1 - classes["L"] / letters if letters else None


def _wrapping_ends(text: str, lines: list[Span]) -> set[int]:
    followed = [
        (end, text[start:end], text[next_start:next_end])
        for (start, end), (next_start, next_end) in pairwise(lines)
        if not has_blank_line(text[end:next_start])
    ]
    lengths = sorted(len(line) for _, line, _ in followed)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    if width not in WRAP_WIDTHS:
        return set()
    full = {end: line for end, line, following in followed if _runs_on(line, following, width)}
    # In a transcript or a list of sentences, even the long lines end where their sentences do.
    unfinished = sum(not _FINISHED.search(line) for line in full.values())
    return set(full) if 2 * unfinished >= len(full) else set()


def _runs_on(line: str, following: str, width: int) -> bool:
    is_full = len(line) + 1 + len(following.split()[0]) > FULL_LINE * width
    starts_anew = _ITEM.match(following) or (_FINISHED.search(line) and _indent(following) > _indent(line))
    return is_full and not starts_anew


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
