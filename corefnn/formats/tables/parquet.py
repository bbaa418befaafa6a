"""Parquet, read and written a group of rows at a time. It needs the ``parquet`` extra."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from corefnn.document import Document
from corefnn.errors import CorefnnError, import_extra
from corefnn.formats.inputs import Input
from corefnn.formats.jsonl import as_json
from corefnn.formats.tables.rows import Row, Table, row_documents
from corefnn.formats.tables.sheets import LongInteger, OutputRow, Sheet, sheet
from corefnn.formats.writing import Losses
from corefnn.support.batching import by_budget

_ROWS_READ_AT_ONCE = 256
_ROW_GROUP_BYTES = 16 << 20
_TYPES: dict[str, set[type]] = {"bool": {bool}, "int64": {int, LongInteger}, "float64": {int, float}}


def read(file: Input) -> Iterator[Document]:
    return row_documents(file, *open_table(file))


def open_table(file: Input) -> tuple[Table, Iterator[Row]]:
    import_extra("pyarrow", "parquet")
    from pyarrow import parquet

    if file.path is None:
        raise CorefnnError(f"{file}: Parquet is read from its end first, so name a file")
    with _explained(file):
        schema = parquet.read_schema(file.path)
    if len(set(schema.names)) < len(schema.names):
        raise CorefnnError(f"{file}: has two columns of one name; rename one")

    def rows() -> Iterator[Row]:
        number = 0
        with _explained(file), parquet.ParquetFile(file.path, pre_buffer=False, buffer_size=1 << 20) as source:
            for batch in source.iter_batches(_ROWS_READ_AT_ONCE):
                for index, values in enumerate(zip(*map(_python_values, batch.columns), strict=True)):
                    number += 1
                    yield Row(number, dict(zip(schema.names, values, strict=True)), _copy(batch.slice(index, 1)))

    return Table(tuple(schema.names), tuple(schema.names), "parquet", schema=schema), rows()


@contextmanager
def _explained(file: Input) -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise CorefnnError(f"{file}: can't be read as Parquet: {error}") from error


def _copy(row: Any) -> Any:
    """A slice would carry its whole batch along to a worker."""
    import pyarrow

    return pyarrow.concat_batches([row])


def _python_values(column: Any) -> list[Any]:
    try:
        values = column.to_pylist()
    except (ValueError, OverflowError):  # Python's dates have no nanoseconds, and no year 10000.
        values = column.cast("string").to_pylist()
    return [None if isinstance(value, float) and math.isnan(value) else value for value in values]


def write(documents: Iterable[Document], losses: Losses, empty: Table, stream: IO[bytes]) -> None:
    import_extra("pyarrow", "parquet")
    from pyarrow import parquet

    output = sheet(documents, losses, empty)
    schema = _schema(output)
    with parquet.ParquetWriter(stream, schema) as writer:
        for rows in by_budget(output.rows, _size, _ROW_GROUP_BYTES):
            writer.write_table(_arrow_table(rows, output, schema))


def _size(row: OutputRow) -> int:
    """Roughly its bytes in memory, where each cell has an overhead."""
    return sum(200 + len(str(value)) for value in (*row.given.values(), *row.added.values()))


def _schema(output: Sheet) -> Any:
    """A Parquet input's own types, or else the one type that a column's values share, or else strings."""
    import pyarrow

    given = output.table.schema or pyarrow.schema([])

    def field(name: str) -> Any:
        if name in given.names and name not in output.added:
            return given.field(name)
        types = output.types.get(name) or {str}
        return pyarrow.field(_encodable(name), next((kind for kind, fit in _TYPES.items() if types <= fit), "string"))

    return pyarrow.schema(map(field, output.table.columns), given.metadata)


def _arrow_table(rows: list[OutputRow], output: Sheet, schema: Any) -> Any:
    import pyarrow

    given, columns = _given_rows(rows, output.table), []
    for name, field in zip(output.table.columns, schema, strict=True):
        if given is not None and name in given.column_names and name not in output.added:
            columns.append(given[name])
            continue
        values = [row.added.get(name, row.given.get(name)) for row in rows]
        if field.type == pyarrow.string():
            values = [None if value is None else _encodable(value) for value in values]
        columns.append(pyarrow.array(values, field.type))
    return pyarrow.Table.from_arrays(columns, schema=schema)


def _given_rows(rows: list[OutputRow], table: Table) -> Any:
    """The rows as the Parquet input had them; None for any other input."""
    import pyarrow

    if table.schema is None:
        return None
    batches = [row.source.row.arrow if row.source and row.source.row else None for row in rows]
    if any(batch is None or not batch.schema.equals(table.schema) for batch in batches):
        raise CorefnnError("the inputs' columns or types differ; write one table for each input, or write JSON Lines")
    return pyarrow.Table.from_batches(batches, table.schema).combine_chunks()


def _encodable(value: object) -> str:
    """Parquet's strings are UTF-8, which has no halves of surrogate pairs."""
    return (value if isinstance(value, str) else as_json(value)).encode(errors="backslashreplace").decode()
