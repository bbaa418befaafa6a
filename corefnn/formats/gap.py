"""GAP (Webster et al., 2018): snippets with one pronoun and two names that it may refer to."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from corefnn.document import Document, Entity, Mention
from corefnn.errors import CorefnnError
from corefnn.formats.building import annotate, brief
from corefnn.formats.inputs import Input

_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_LONGEST_TITLE = 10  # lines


@dataclass(frozen=True)
class GapExample:
    """A snippet's question and its answer, kept in ``Document.source``."""

    pronoun: Mention
    names: tuple[Mention, Mention]
    corefers: tuple[bool, bool]

    @property
    def gender(self) -> str:
        return "masculine" if self.pronoun.text.lower() in ("he", "him", "his") else "feminine"


def has_header(file: Input) -> bool:
    return any(_is_header(line) for _, line in islice(file.lines(), _LONGEST_TITLE))


def _is_header(line: str) -> bool:
    """Whether a line is meant as GAP's header, though it may lack a column."""
    cells = set(map(_column_name, re.split("[\t,;]", line)))
    return 2 * sum(name.lower() in cells for name in _COLUMNS) > len(_COLUMNS)


def _column_name(cell: str) -> str:
    return re.sub("[ _]", "-", cell.strip(' "').lower())


def read(file: Input) -> Iterator[Document]:
    header: list[str] = []
    lines = file.lines()
    first = list(islice(lines, _LONGEST_TITLE))
    after_title = next((index for index, (_, line) in enumerate(first) if _is_header(line)), 0)
    for number, line in chain(first[after_title:], lines):
        if not line.strip():
            continue
        origin = f"{file}:{number}"
        cells = _cells(line, origin)
        if not header:
            header = list(map(_column_name, cells))
            if missing := [name for name in _COLUMNS if name.lower() not in header]:
                raise CorefnnError(f"{origin}: expected GAP's tab-separated header, but it has no {missing[0]!r}")
            continue
        row = dict(zip(header, cells, strict=False))
        if missing := [name for name in _COLUMNS if name.lower() not in row]:
            raise CorefnnError(f"{origin}: the row ends before its {missing[0]!r} column")
        yield _document({name: row[name.lower()] for name in _COLUMNS}, origin)


def _cells(line: str, origin: str) -> list[str]:
    # A spreadsheet puts quotation marks around some cells.
    try:
        return next(csv.reader([line], delimiter="\t"))
    except csv.Error as error:
        raise CorefnnError(f"{origin}: {error}") from error


def _document(row: dict[str, str], origin: str) -> Document:
    document = Document(row["ID"].strip(), row["Text"], origin=origin)
    pronoun, a, b = (_mention(document, row, column) for column in ("Pronoun", "A", "B"))
    example = GapExample(pronoun, (a, b), (_label(row, "A-coref", origin), _label(row, "B-coref", origin)))
    linked = [name for name, corefers in zip(example.names, example.corefers, strict=True) if corefers]
    entities = [Entity((pronoun, *linked)), *(Entity((name,)) for name in (a, b) if name not in linked)]
    return replace(annotate(document, entities), source=example)


def _mention(document: Document, row: dict[str, str], column: str) -> Mention:
    words, offset = row[column].strip(), row[f"{column}-offset"].strip().removesuffix(".0")
    if not (words and offset.isdecimal() and len(offset) < 10 and document.text.startswith(words, int(offset))):
        raise CorefnnError(f"{document.origin}: {column} {brief(words)} is not at offset {brief(offset)} of the text")
    return document.mention(int(offset), int(offset) + len(words))


def _label(row: dict[str, str], column: str, origin: str) -> bool:
    label = row[column].strip().upper()
    if label not in ("TRUE", "FALSE"):
        raise CorefnnError(f"{origin}: {column} must be TRUE or FALSE, not {brief(row[column])}")
    return label == "TRUE"
