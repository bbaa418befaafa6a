"""From a request's records to documents, and from their results to the records that ``--to jsonl`` writes."""

from collections.abc import Mapping
from typing import Any

from corefnn.document import Document
from corefnn.formats import from_record, to_record, with_text_format
from corefnn.formats.records import Rewritten
from corefnn.result import Result
from corefnn.server.offsets import SPAN_FIELDS, from_utf16, to_utf16
from corefnn.server.schemas import Options
from corefnn.text.rewriting import apply_edits


def document_in(record: Any, number: int, options: Options) -> Document:
    def read(fields: Any) -> Document:
        return from_record(fields, str(number), text_field=options.text_field, id_field=options.id_field)

    if options.offsets == "utf-16" and isinstance(record, Mapping):
        plain = {name: value for name, value in record.items() if name not in (*SPAN_FIELDS, "coref")}
        record = record if len(plain) == len(record) else from_utf16(record, read(plain).text)
    return with_text_format(read(record), options.text_format) if options.text_format else read(record)


def rewrite_options(rewrite: str | None) -> dict[str, Any]:
    return {"all_mentions": rewrite == "all", "careful": rewrite == "careful"}


def record_of(result: Result, options: Options) -> Mapping[str, Any]:
    document = result.document
    if options.rewrite:
        edits = result.edits(min_confidence=options.min_confidence, **rewrite_options(options.rewrite))
        document = Rewritten.of(document, apply_edits(result.text, edits), [edit.to_record() for edit in edits])
    return to_utf16(to_record(document), result.text) if options.offsets == "utf-16" else to_record(document)
