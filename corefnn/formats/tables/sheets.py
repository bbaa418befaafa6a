"""What the table writers share: the columns, and each document's cells."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import listing
from corefnn.formats.jsonl import as_json
from corefnn.formats.records import RecordSource, record_parts
from corefnn.formats.tables import ENTITIES, REWRITTEN
from corefnn.formats.tables.rows import RowSource, Table
from corefnn.formats.writing import Losses


class LongInteger(int):
    """One that fits in 64 bits, but not in a float."""


class OutputRow(NamedTuple):
    given: dict[str, Any]
    """The input's cells or fields."""
    added: dict[str, str]
    source: RowSource | None


class Sheet(NamedTuple):
    table: Table
    added: tuple[str, ...]
    """The columns that we fill. The table has them too."""
    types: Mapping[str, set[type]]
    """What each column holds, where the input was no table."""
    rows: Iterator[OutputRow]


def sheet(documents: Iterable[Document], losses: Losses, empty: Table) -> Sheet:
    """A table's rows are written as they come. Other documents wait in a file until all their fields are known."""
    documents = iter(documents)
    first = next(documents, None)
    if first is None:
        return Sheet(empty, tuple(name for name in (ENTITIES, REWRITTEN) if name in empty.columns), {}, iter(()))
    documents = chain([first], documents)
    if not isinstance(first.source, RowSource):
        return _spooled(documents, losses)
    row = _row(first, losses)
    added = tuple(row.added)
    table = with_columns(first.source.table, added)
    if REWRITTEN not in (*row.given, *added):
        table = _without_column(table, REWRITTEN)
    return Sheet(table, added, {}, (_fitting(document, table, losses) for document in documents))


def with_columns(table: Table, names: Iterable[str]) -> Table:
    new = tuple(name for name in names if name not in table.columns)
    return replace(table, columns=table.columns + new, header=table.header + new)


def _without_column(table: Table, name: str) -> Table:
    kept = [(column, heading) for column, heading in zip(table.columns, table.header, strict=True) if column != name]
    return replace(table, columns=tuple(column for column, _ in kept), header=tuple(heading for _, heading in kept))


def _row(document: Document, losses: Losses) -> OutputRow:
    kept, ours = record_parts(document)
    losses.add_speech(document)
    if not isinstance(document.source, RecordSource):
        losses.add_extras(document)
        if document.turns and not kept.keys() & {"turns", "speakers"} and "text_format" not in ours:
            losses.add("speakers whose turns aren't whole lines", document)
    added = {ENTITIES: as_json(ours["entities"])} if "entities" in ours else {}
    if "rewritten" in ours:
        added[REWRITTEN] = ours["rewritten"]
    if isinstance(source := document.source, RowSource) and source.row:
        cells = source.row.cells
        if not source.is_unchanged(document):  # An earlier run's rewrite may be of another text, or of other links.
            cells = {name: value for name, value in cells.items() if name != REWRITTEN}
        return OutputRow(cells, added, source)
    return OutputRow(kept, added, None)


def _fitting(document: Document, table: Table, losses: Losses) -> OutputRow:
    row = _row(document, losses)
    if new := [name for name in (*row.given, *row.added) if name not in table.columns]:
        raise CorefnnError(
            f"{document.place} has columns that the first table lacks, {listing(new)}; "
            "write one table for each input, or write JSON Lines"
        )
    return row


def _spooled(documents: Iterable[Document], losses: Losses) -> Sheet:
    spool = TemporaryFile()  # noqa: SIM115 (the rows below close it)
    types: dict[str, set[type]] = {}
    added: dict[str, str] = {}
    count = 0
    for document in documents:
        row = _row(document, losses)
        given = {str(name): flat(value) for name, value in row.given.items()}
        for name, value in given.items():
            types.setdefault(name, set()).update(() if value is None else (_type(value),))
        added |= row.added
        pickle.dump(OutputRow(given, row.added, None), spool)
        count += 1

    def rows() -> Iterator[OutputRow]:
        with spool:
            spool.seek(0)
            yield from (pickle.load(spool) for _ in range(count))

    return Sheet(with_columns(Table(), dict.fromkeys([*types, *added])), tuple(added), types, rows())


def _type(value: object) -> type:
    """A whole number that a float would round, such as a long id, goes with no other kind of number."""
    if type(value) is int and abs(value) > 2**53:
        return LongInteger if abs(value) < 2**63 else str
    return type(value)


def flat(value: object) -> object:
    """A value that one cell can hold: lists and objects become JSON."""
    if isinstance(value, Mapping | list | tuple):
        return as_json(value)
    return value if isinstance(value, str | int | float | None) else str(value)
