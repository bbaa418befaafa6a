"""What the table readers share: finding the text's column, and making a document of a row."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import listing
from corefnn.formats.inputs import Input
from corefnn.formats.records import RecordReader, RecordSource, from_record
from corefnn.formats.records.fields import WORDS
from corefnn.formats.tables import ENTITIES, REWRITTEN


@dataclass(frozen=True)
class Table:
    """How a table was laid out, so that it can be written back the same way."""

    columns: tuple[str, ...] = ()
    """Distinct, as a record's fields must be."""
    header: tuple[str, ...] = ()
    """The columns' names as the file has them, where some may be blank or the same."""
    format: str = ""
    delimiter: str = ""
    line_end: str = "\n"
    preamble: str = ""
    """What comes before the header: a byte-order mark, or a title."""
    schema: Any = None
    """A Parquet file's Arrow schema."""


class Row(NamedTuple):
    number: int
    cells: dict[str, Any]
    arrow: Any = None
    """A Parquet row as an Arrow batch of its own, which keeps values that Python's types would change."""


@dataclass(frozen=True)
class RowSource(RecordSource):
    table: Table = Table()
    row: Row | None = None


def find_column(columns: Sequence[str], name: str) -> str | None:
    """The column of this name, or else the only one that differs from it in case or spacing alone."""
    close = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    return name if name in columns else close[0] if len(close) == 1 else None


def missing_column(place: object, name: str, option: str, columns: Iterable[str]) -> CorefnnError:
    return CorefnnError(f"{place}: has no column {name!r}, only {listing(columns)}; choose one with {option}")


def row_documents(file: Input, table: Table, rows: Iterable[Row]) -> Iterator[Document]:
    text_field, id_field = _text_column(file, table), find_column(table.columns, file.options.id_field or "id")
    if file.options.id_field and id_field is None:
        raise missing_column(file, file.options.id_field, "--id-field", table.columns)
    reader = RecordReader(file, "table", replace(file.options, text_field=text_field, id_field=id_field))
    for row in rows:
        record = {name: value for name, value in row.cells.items() if name not in (ENTITIES, REWRITTEN)}
        document = reader.document(record, row.number)
        if document and isinstance(source := document.source, RecordSource):
            if row.cells.get(ENTITIES):
                document = _with_entities(document, row.cells[ENTITIES])
            fields = vars(replace(source, entities=document.entities))
            yield replace(document, source=RowSource(**fields, table=table, row=row))


def _text_column(file: Input, table: Table) -> str | None:
    """None where a Parquet file's rows are records such as JSON Lines has, which may hold words or turns."""
    name = file.options.text_field
    if name is None and table.schema is not None and {"text", *WORDS} & set(table.columns):
        return None
    if column := find_column(table.columns, name or "text"):
        if table.header.count(column) > 1:
            raise CorefnnError(f"{file}: has two columns named {column!r}; rename one")
        return column
    raise missing_column(file, name or "text", "--text-field", table.columns)


def _with_entities(document: Document, cell: Any) -> Document:
    """The document with the entities that an earlier run left in its row, if they are still those of its text."""
    # A text that we wrote may have been given an apostrophe, to stop a spreadsheet from running it.
    for text in dict.fromkeys((document.text, document.text.removeprefix("'"))):
        try:
            read = from_record({"text": text, "entities": json.loads(cell)}, document.id, document.origin)
        except (CorefnnError, TypeError, ValueError, RecursionError):
            continue
        if text == document.text or document.prose is None:
            return replace(document, text=text, mentions=read.mentions, entities=read.entities)
    file = document.origin.rpartition(":")[0]
    warnings.warn(f"{file}: ignoring {ENTITIES} where it doesn't fit the text", CorefnnWarning, stacklevel=2)
    return document
