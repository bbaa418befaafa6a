"""The columns of a CoNLL-2012 file, and of the shorter layouts that other corpora use."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

BLANKS = ("-", "_", "*", "")
WORD, SPEAKER = 3, 9
"""Their columns in the shared task's layout."""
LABEL = r"\w[^()|*\t]*+"
"""An entity's. GUM's hold a type and an escaped title: ``person-1-Ulla_%28singer%29``."""

_TABBED = re.compile(r"[^\t]*\t\d+\t\d+\t[^\t]+\t|\d+\t[^\t]+\t")
_CELL = re.compile(r"[^ \t]+")
_BRACKETS = re.compile(rf"(?:\|?(?:\({LABEL}\)?|{LABEL}\)))++")
_TAG = re.compile(r"-LRB-|-RRB-|[A-Z]{1,5}\$?|[BI]-[A-Z]+|[\W_]+")
"""A part of speech, a chunk's or a name's tag, or a blank. A first column before only these can only be the words."""
_WORD_NUMBER = re.compile(r"\d+(?:[-._]\d+)?")


class Row(NamedTuple):
    cells: list[str]
    """Those before the coreference column."""
    brackets: str
    column: int
    """Where in the line the coreference column starts."""

    @property
    def is_well_formed(self) -> bool:
        return bool(self.cells) and _is_coreference(self.brackets)


def split_row(line: str) -> Row:
    content = line.rstrip()
    # Only tabs can set off an empty cell, or a word with a space in it.
    cells = [cell.strip() for cell in content.split("\t")] if _TABBED.match(content) else _CELL.findall(content)
    ends_at_word = len(cells) == WORD + 1 and cells[1].isdecimal() and cells[2].isdecimal()
    if ends_at_word and cells[0].isdecimal():  # It may be a short row whose word is a number.
        ends_at_word = not _is_coreference(cells[-1])
    if ends_at_word or (cells[-1] == "_" and line.endswith("\t")):  # LitBank leaves the column empty.
        return Row(cells, "", len(line))
    return Row(cells[:-1], cells[-1], len(content) - len(cells[-1]))


def word_column(rows: Sequence[Row]) -> int | None:
    """The word comes first or follows its number. None where a document's rows don't show which it is."""
    columns = list(zip(*(row.cells[: WORD + 1] for row in rows), strict=False))
    if all(len(row.cells) == 1 for row in rows):
        return 0
    if len(columns) > 1 and _begin_with_words(columns):
        return 0
    if len(columns) > 3 and _are_numbers(columns[2]) and all(cell.isdecimal() or cell in BLANKS for cell in columns[1]):
        return WORD
    if len(columns) > 2 and _count_words(columns[1]):
        return 2
    if len(columns) > 1 and _are_numbers(columns[0]):
        return 1
    is_named = len(set(columns[0])) == 1  # Every row begins with the document's name.
    if is_named:
        return len(columns) - 1
    return 0 if all(_TAG.fullmatch(cell) for column in columns[1:] for cell in column) else None


def _begin_with_words(columns: list[tuple[str, ...]]) -> bool:
    """A document's or a sentence's name would stay the same while the words are counted."""
    if len(set(columns[0])) == 1 or _are_numbers(columns[0]) or not _are_numbers(columns[1]):
        return False
    if len(columns) > WORD and _are_numbers(columns[2]) and set(columns[WORD]) <= set(BLANKS):
        return True
    steps = [
        first != second
        for counter in columns[1:3]
        if all(cell.isdecimal() and len(cell) < 10 for cell in counter)
        for (first, number), (second, following) in pairwise(zip(columns[0], map(int, counter), strict=True))
        if following == number + 1
    ]
    return 2 * sum(steps) > len(steps)


def _is_coreference(cell: str) -> bool:
    return cell in BLANKS or _BRACKETS.fullmatch(cell) is not None


def _are_numbers(cells: Sequence[str]) -> bool:
    return all(map(_WORD_NUMBER.fullmatch, cells))


def _count_words(cells: Sequence[str]) -> bool:
    """Whether the cells count up, starting again with each sentence."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(after in (0, 1, before + 1) for before, after in pairwise([0, *map(int, cells)]))
