"""Writes a shard's documents as Parquet. Every shard of one input gets the same columns."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from corefnn.document import Document
from corefnn.formats.records import record_parts
from corefnn.parallel.shards import Record, Shard
from corefnn.support.files import atomic_path


def _list_of(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields.items()))


_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_SPAN = {"start": _WHOLE, "end": _WHOLE}
_MENTIONS = _list_of(
    text=_TEXT, **_SPAN, token_start=_WHOLE, token_end=_WHOLE, confidence=_REAL, head=pa.list_(_WHOLE), speaker=_TEXT
)
_ENTITIES = _list_of(name=_TEXT, mentions=_MENTIONS, type=_TEXT, aliases=pa.list_(_TEXT), pronouns=_TEXT)
_ANSWERS = {
    "entities": _ENTITIES,
    "named_singletons": _ENTITIES,
    "quotations": _list_of(**_SPAN, speaker=_WHOLE, speaker_name=_TEXT, confidence=_REAL),
    "groups": _list_of(**_SPAN, members=pa.list_(pa.list_(_WHOLE))),
}
_TELLING_FIELDS = {
    "entities": {"name", "mentions"},
    "named_singletons": {"name", "mentions"},
    "quotations": {"speaker_name"},
    "groups": {"start", "members"},
}
_UNFIT = (pa.ArrowException, ValueError, TypeError, OverflowError, RecursionError)


class Layout:
    """A Parquet input's own columns and types. JSON Lines could hold anything, so that is JSON in ``fields``."""

    def __init__(self, shard: Shard) -> None:
        self.is_from_parquet = shard.format == "parquet"
        schema = parquet.read_schema(shard.path) if self.is_from_parquet else pa.schema([("fields", _TEXT)])
        given = {field.name: field.type for field in schema}
        for name in ("id", "text"):  # a column of nothing but nulls has no type, and we fill these two
            given[name] = _TEXT if given.get(name, pa.null()) == pa.null() else given[name]
        self.columns = {name: f"coref_{name}" if _is_users(name, given.get(name)) else name for name in _ANSWERS}
        """Where each answer goes."""
        answers = {self.columns[name]: type for name, type in _ANSWERS.items()}
        self.schema = pa.schema((dict.fromkeys(("id", "text", *answers)) | given | answers).items())

    def table(self, documents: Mapping[int, Document], inputs: Mapping) -> tuple[pa.Table, dict[int, str]]:
        """The documents that Parquet can hold, and why it can't hold each of the others. All are by line number."""

        def table_of(numbers: Sequence[int]) -> pa.Table:
            return pa.Table.from_pylist([self._row(documents[n], inputs[n]) for n in numbers], self.schema)

        reasons = {}
        try:
            return table_of(list(documents)), {}
        except _UNFIT:
            for number, document in documents.items():
                try:
                    table_of([number])
                except _UNFIT as error:
                    reasons[number] = f"{document.place}: Parquet can't hold it ({error}): mend it, or pass --to jsonl"
        return table_of([number for number in documents if number not in reasons]), reasons

    def _row(self, document: Document, given: Record) -> Record:
        kept, ours = record_parts(document)
        answers = {column: ours.get(name) for name, column in self.columns.items()}
        if not self.is_from_parquet:
            fields = {name: value for name, value in kept.items() if name not in ("id", "text")}
            fields |= {"text": kept["text"]} if kept.get("text", document.text) != document.text else {}
            return {"id": document.id, "text": document.text, "fields": json.dumps(fields)} | answers
        # The id that we make up for a row without one is a string, which a column of another type can't hold.
        id = document.id if self.schema.field("id").type in (_TEXT, pa.large_string()) else given.get("id")
        return kept | {"id": id} | answers


def _is_users(name: str, type: pa.DataType | None) -> bool:
    """Whether an input column with an answer's name holds something else than an earlier run's answer."""
    if type is None or type == pa.null():
        return False
    item = getattr(type, "value_type", type)
    return not (pa.types.is_struct(item) and _TELLING_FIELDS[name] <= {field.name for field in item})


def write(table: pa.Table, path: Path) -> None:
    with atomic_path(path) as draft:
        parquet.write_table(table, draft)
