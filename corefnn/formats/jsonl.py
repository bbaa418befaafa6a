"""JSON Lines, with one record on each line, and JSON: an array of records, or one."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import json_values
from corefnn.formats.inputs import LONGEST_RECORD, Input
from corefnn.formats.records import RecordReader, RecordSource, to_record
from corefnn.formats.writing import Losses

# JSON allows these bare, but terminals and line splitters act on them.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_GOES_ON = ("{", "[", ",", ":")


def read(file: Input) -> Iterator[Document]:
    """Either kind has been saved under either extension, so the first line tells which it is."""
    first = file.first_line()
    is_json = first.startswith("[") or (first.endswith(_GOES_ON) and len(first) < 60_000)
    return read_json(file) if is_json else _read_lines(file)


def read_json(file: Input) -> Iterator[Document]:
    reader = RecordReader(file, "array" if file.first_line().startswith("[") else "object")
    for number, record in json_values.values(file):
        if document := reader.document(record, number):
            yield document


def _read_lines(file: Input) -> Iterator[Document]:
    reader = RecordReader(file, "lines")
    for number, line in file.unchecked_lines(LONGEST_RECORD):
        if not line.strip():
            continue
        line = line.rstrip("\r\n")
        try:
            file.check(number, line)
            record = parse_line(line, f"{file}:{number}")
        except CorefnnError as error:
            file.reject(error, number, line)
            reader.skip()
            continue
        if document := reader.document(record, number):
            yield document


def parse_line(line: str, place: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise CorefnnError(
            f"{place}: invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}; "
            "each line must hold one whole record"
        ) from error
    except (ValueError, RecursionError) as error:
        raise CorefnnError(f"{place}: the JSON has too long a number or too deep a nesting") from error


def as_json(value: object) -> str:
    """The value on one line. What JSON lacks, such as a Parquet file's dates, becomes a string."""
    line = json.dumps(value, ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def record_line(record: dict[str, Any]) -> str:
    return as_json(record) + "\n"


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    return (record_line(_record(document, losses)) for document in documents)


def write_json(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """An array with a record on each line, or one object if that is what the input was."""
    documents = iter(documents)
    first = list(islice(documents, 2))
    if len(first) == 1 and isinstance(first[0].source, RecordSource) and first[0].source.container == "object":
        yield record_line(_record(first[0], losses))
        return
    yield "["
    for number, document in enumerate(chain(first, documents)):
        yield f"{',' if number else ''}\n{as_json(_record(document, losses))}"
    yield "\n]\n"


def _record(document: Document, losses: Losses) -> dict[str, Any]:
    record = to_record(document)
    if not isinstance(document.source, RecordSource):
        losses.add_extras(document)
        if document.turns and not record.keys() & {"turns", "speakers", "text_format"}:
            losses.add("speakers whose turns aren't whole lines", document)
    return record
