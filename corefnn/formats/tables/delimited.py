"""Reading CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from corefnn.document import MAX_CHARACTERS, Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.inputs import BYTE_ORDER_MARK, LONGEST_RECORD, Input
from corefnn.formats.tables.rows import Row, Table, find_column, missing_column, row_documents

DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;"}
"""For each format, the usual one first."""

_LONGEST_TITLE = 20  # lines
_MOST_LINES_IN_ROW = 1_000_000
_LONGEST_OPEN_QUOTE = 3 * MAX_CHARACTERS
"""Room for a text and its rewrite, beside the one long line that holds the entities."""
_ROW_NUMBER = re.compile(r"[A-Za-z#_-]{0,10}\d+")
FENCE = "```"  # around a table that was pasted from a chat or a page

Lines = Iterator[tuple[int, str]]


class Cells(NamedTuple):
    number: int
    text: str
    cells: list[str] | csv.Error


def read(file: Input, format: str) -> Iterator[Document]:
    table, rows = open_table(file, format)
    if table.columns:
        yield from row_documents(file, table, rows)


def open_table(file: Input, format: str) -> tuple[Table, Iterator[Row]]:
    """The header is the first line with the text's column, and whatever sets that column off is the delimiter."""
    lines = file.unchecked_lines(LONGEST_RECORD)
    name = file.options.text_field or "text"
    above: list[str] = []
    for number, line in islice(lines, _LONGEST_TITLE):
        file.check(number, line)
        for delimiter in DELIMITERS[format]:
            cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
            if find_column(cells, name) and _are_titles(above, cells, delimiter):
                is_spaced = 0 < line.count(delimiter) == line.count(f"{delimiter} ")  # as in "id, text"
                rows = _split_rows(file, chain([(number, line)], lines), delimiter, is_spaced)
                table = _table(file, format, delimiter, next(rows), "".join(above))
                return table, _rows(file, table, rows)
        above.append(line)
    if not "".join(above).strip():
        return Table(), iter(())
    number, header = _likely_header(above, DELIMITERS[format])
    raise missing_column(f"{file}:{number}", name, "--text-field", header)


def _split_rows(file: Input, lines: Lines, delimiter: str, is_spaced: bool) -> Iterator[Cells]:
    """Each row, from the header on, with its first line's number and its text. A quoted cell may hold line ends."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        length = longest = 0
        while line := (put_back.popleft() if put_back else next(lines, None)):
            taken.append(line)
            length, longest = length + len(line[1]), max(longest, len(line[1]))
            if length - longest > _LONGEST_OPEN_QUOTE or len(taken) > _MOST_LINES_IN_ROW:
                raise csv.Error(f"it is still open at line {line[0]:,}")
            yield line[1]

    width, has_warned = 0, False
    while True:
        cells: list[str] | csv.Error | None
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=is_spaced), None)
        except csv.Error as error:
            cells = error
        if cells is None:
            return
        # Scripts write TSV with no quoting at all, so there a quotation mark may just begin a text.
        if isinstance(cells, csv.Error) or (delimiter == "\t" and _joins_cells(cells, taken, width)):
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0][1].rstrip("\r\n").split("\t") if delimiter == "\t" else cells
        elif not has_warned and len(taken) > 1 and _may_be_rows(taken, delimiter, width):
            has_warned = True
            warnings.warn(
                f"{file}:{taken[0][0]}: quotation marks make one row of this line and the next {len(taken) - 1}; "
                "if they are rows of their own, put each cell in quotation marks, and double those inside it",
                CorefnnWarning,
                stacklevel=2,
            )
        width = width or (0 if isinstance(cells, csv.Error) else len(cells))
        yield Cells(taken[0][0], "".join(line for _, line in taken), cells)
        taken.clear()


def _joins_cells(cells: list[str], lines: list[tuple[int, str]], width: int) -> bool:
    """Whether a TSV row fits the header better with its quotation marks as text, which then hide no tabs."""
    if width < 2 or not any("\t" in cell for cell in cells):
        return False
    widths = [line.count("\t") + 1 for _, line in lines]
    if len(lines) == 1:
        return widths == [width]
    return widths.count(width) > 1 or (min(widths[0], widths[-1]) > 1 and len(cells) != width)


def _may_be_rows(lines: list[tuple[int, str]], delimiter: str, width: int) -> bool:
    """Whether each line of a row could be a row too: it is numbered like one, or the TSV has a single column."""
    if delimiter == "\t" and width == 1:
        return True
    rows = [line.split(delimiter) for _, line in lines]
    return width > 1 and all(len(row) >= width and _ROW_NUMBER.fullmatch(row[0]) for row in rows)


def _are_titles(above: list[str], header: list[str], delimiter: str) -> bool:
    """Whether the lines above are too narrow to be the real header, under which a cell happens to say "text"."""
    widths = [sum(bool(cell.strip()) for cell in line.split(delimiter)) for line in above]
    return all(width < sum(map(bool, header)) and width <= 2 for width in widths)


def _likely_header(lines: list[str], delimiters: str) -> tuple[int, list[str]]:
    """For a message: the first line's number and cells, or a later one's if blanks set off a title."""
    rows = [[cell.strip('"\r\n') for cell in max(map(line.split, delimiters), key=len)] for line in lines]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    has_title = filled[0] <= 1 and (0 in filled[:3] or len(rows[0]) > 1)
    index = next((index for index, count in enumerate(filled) if count > has_title), 0)
    return index + 1, rows[index]


def _table(file: Input, format: str, delimiter: str, header: Cells, title: str) -> Table:
    if isinstance(header.cells, csv.Error):
        raise _badly_quoted(file, header)
    if title.strip(f"{delimiter} \r\n") and not title.lower().startswith("sep="):
        message = f"{file}:{header.number}: taking this line for the header, and those above it for a title"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    columns: dict[str, None] = {}
    for position, name in enumerate(header.cells, 1):
        while name in columns:
            name = f"{name}.{position}"
        columns[name] = None
    # Excel takes a file for UTF-8, which is what we write, only if it has the mark.
    has_mark = file.has_byte_order_mark or file.encoding.lower().replace("-", "") != "utf8"
    line_end = "\r\n" if header.text.endswith("\r\n") else "\n"
    return Table(tuple(columns), tuple(header.cells), format, delimiter, line_end, BYTE_ORDER_MARK * has_mark + title)


def _rows(file: Input, table: Table, rows: Iterator[Cells]) -> Iterator[Row]:
    width, blank_lines = len(table.columns), []
    for row in rows:
        number, text, cells = row
        if text.strip() == FENCE and table.preamble.lstrip(BYTE_ORDER_MARK).startswith(FENCE):
            continue
        if not text.strip(" \r\n"):
            blank_lines.append(number)
            continue
        if width == 1:  # Here a blank line between rows is an empty cell.
            yield from (Row(blank, {table.columns[0]: ""}) for blank in blank_lines)
        blank_lines = []
        try:
            file.check(number, text)
            if isinstance(cells, csv.Error):
                raise _badly_quoted(file, row)
            if any(cell.strip() for cell in cells[width:]):
                raise CorefnnError(
                    f"{file}:{number}: has {len(cells)} cells under {width} columns; "
                    f"put a cell that holds {table.delimiter!r} in quotation marks"
                )
        except CorefnnError as error:
            file.reject(error, number, text.rstrip("\r\n"))
        else:
            yield Row(number, dict(zip(table.columns, [*cells, *[""] * width], strict=False)))


def _badly_quoted(file: Input, row: Cells) -> CorefnnError:
    return CorefnnError(
        f"{file}:{row.number}: a quoted cell doesn't end where it should ({row.cells}); "
        "close it, and double the quotation marks inside it"
    )
