"""Writing CSV and TSV."""

from collections.abc import Iterable, Iterator

from corefnn.document import Document
from corefnn.formats.inputs import BYTE_ORDER_MARK
from corefnn.formats.jsonl import as_json
from corefnn.formats.tables.delimited import DELIMITERS, FENCE
from corefnn.formats.tables.rows import Table
from corefnn.formats.tables.sheets import OutputRow, flat, sheet
from corefnn.formats.writing import Losses, spreadsheet_text


def write(documents: Iterable[Document], losses: Losses, empty: Table, format: str) -> Iterator[str]:
    table, _, _, rows = sheet(documents, losses, empty)
    is_same_format = table.format == format
    delimiter = table.delimiter if is_same_format else DELIMITERS[format][0]
    header = table.header if table.format in DELIMITERS else map(spreadsheet_text, table.header)
    keeps_title = is_same_format and FENCE not in table.preamble
    preamble = table.preamble if keeps_title else BYTE_ORDER_MARK * table.preamble.startswith(BYTE_ORDER_MARK)
    yield preamble + _line(header, delimiter) + table.line_end
    for row in rows:
        yield _line((_cell(row, name) for name in table.columns), delimiter) + table.line_end


def _cell(row: OutputRow, name: str) -> str:
    """A spreadsheet's own cells stay as they are. Any other text is kept from running as a formula."""
    if name in row.added:
        return spreadsheet_text(row.added[name])
    value = flat(row.given.get(name))
    if not isinstance(value, str):
        return "" if value is None else as_json(value)
    return value if row.source and row.source.table.format in DELIMITERS else spreadsheet_text(value)


def _line(cells: Iterable[str], delimiter: str) -> str:
    return delimiter.join(_quoted(cell, delimiter) for cell in cells) or '""'


def _quoted(cell: str, delimiter: str) -> str:
    """Unlike Python's writer, this leaves a TSV cell's inner quotation marks bare, as ``cut`` and its like expect."""
    has_quotes = cell.startswith('"') if delimiter == "\t" else '"' in cell
    needs_quotes = has_quotes or any(mark in cell for mark in (delimiter, "\r", "\n"))
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell
