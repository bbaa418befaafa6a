"""A user's text made fit to show, in a terminal or a page."""

import re

from corefnn.document import Document, Mention
from corefnn.formats.writing import one_line, stretches
from corefnn.support.files import printable

LONGEST_PHRASE = 60
DIRECTION_MARK = re.compile(r"([\u202a-\u202e\u2066-\u2069])")
FILLER = "\x1f"
"""Stands for a character that isn't shown, so that offsets hold. To Python it is white space, but no line end."""

_LINE_END = re.compile(r"\r{1,2}\n|[\r\v\f\x85]")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ISOLATED = re.compile("[\u2066-\u2068][^\u2066-\u2069]*\u2069")
_RIGHT_TO_LEFT_WEIGHT = 1.5
"""Hebrew and Arabic join articles and prepositions to their words, so they need fewer."""
_NAME_WEIGHT = 0.25
"""Names and addresses keep their Latin letters in any language."""


def displayable(text: str) -> str:
    """Text with plain line ends and no other control characters than tabs."""
    return printable(_LINE_END.sub("\n", text).replace(FILLER, ""))


def displayable_in_html(text: str) -> str:
    """The same, but keeping direction marks, whose effect a browser ends with their paragraph."""
    return "".join(part if DIRECTION_MARK.match(part) else displayable(part) for part in DIRECTION_MARK.split(text))


def label(text: str) -> str:
    """The whole text on one line, without direction marks, which would reach into whatever follows it."""
    return printable(one_line(DIRECTION_MARK.sub("", text).replace(FILLER, "")))


def phrase(text: str) -> str:
    """A label cut short enough for part of a line."""
    line = label(text)
    return line if len(line) <= LONGEST_PHRASE else line[: LONGEST_PHRASE - 3] + "..."


def words_of(document: Document, mention: Mention) -> str:
    return " ... ".join(document.text[start:end] for start, end in stretches(mention)).strip() or "(unspoken)"


def counted(number: int, one: str, several: str) -> str:
    return f"{number:,} {one if number == 1 else several}"


def right_to_left_share(text: str) -> float | None:
    """The weighted share of the words that are written from right to left; None without words."""
    if not _RIGHT_TO_LEFT.search(text):
        return 0.0 if any(map(str.isalpha, text)) else None
    right_to_left = left_to_right = 0.0
    for index, word in enumerate(_ISOLATED.sub(" ", text).split()):
        if _RIGHT_TO_LEFT.search(word):
            right_to_left += _RIGHT_TO_LEFT_WEIGHT
        elif any(map(str.isalpha, word)):
            is_name = "/" in word or "@" in word or (index > 0 and word != word.lower())
            left_to_right += _NAME_WEIGHT if is_name else 1
    return right_to_left / (right_to_left + left_to_right) if right_to_left else 0.0
