"""JSON Lines: one record on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from corefnn.document import MAX_CHARACTERS, Document, Entity, Mention
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source
from corefnn.formats.inputs import Input
from corefnn.formats.records import RecordSource, from_record
from corefnn.formats.writing import Losses, sentence_ranges, token_speakers

# Room for the longest text with all its words and entities.
_LONGEST_LINE = 30 * MAX_CHARACTERS
# JSON allows these bare, but terminals and line splitters act on them.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def read(file: Input) -> Iterator[Document]:
    ordinals = count(1)
    for number, line in file.lines(_LONGEST_LINE):
        if line.strip():
            place = f"{file}:{number}"
            yield from_record(parse_line(line, place), f"{file.name}-{next(ordinals)}", place)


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


def record_line(record: dict[str, Any]) -> str:
    """The record as one line of JSON. Values that JSON lacks, such as a Parquet file's dates, become strings."""
    line = json.dumps(record, ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        record = to_record(document)
        if not isinstance(document.source, RecordSource):
            losses.add_extras(document)
        if document.turns and "turns" not in record and "speakers" not in record:
            losses.add("speakers whose turns aren't whole lines", document)
        yield record_line(record)


def to_record(document: Document) -> dict[str, Any]:
    """The document as a record, with its input's other fields. It reads back with ``from_record``."""
    source = document.source
    given = source.record if isinstance(source, RecordSource) else _fields(document)
    record = {"id": None, "text": None, **given} | {"text": document.text}
    if str(record["id"]) != document.id or record["id"] is None:
        record["id"] = document.id
    if not (isinstance(source, RecordSource) and document.entities is source.entities):
        record.pop("clusters", None)
        record.pop("entities", None)
    if document.entities is not None and record.get("entities") is None:
        record["entities"] = [_entity_fields(entity, document.text) for entity in document.entities]
    return record


def _fields(document: Document) -> dict[str, Any]:
    """What a document that came from no record needs beside its text. A parser's tokens are left out."""
    fields: dict[str, Any] = {"genre": document.genre} if document.genre else {}
    if isinstance(document.source, Source) and document.source.tokens is not None:
        words, speakers, sentences = document.words, token_speakers(document), sentence_ranges(document)
        fields["sentences"] = [words[sentence.start : sentence.stop] for sentence in sentences]
        if document.turns:
            fields["speakers"] = [[speakers[index] or "-" for index in sentence] for sentence in sentences]
    elif document.turns:
        turns = [{"speaker": turn.speaker, "text": document.text[turn.start : turn.end]} for turn in document.turns]
        if "\n".join(turn["text"] for turn in turns) == document.text:
            fields["turns"] = turns
    return fields


def _entity_fields(entity: Entity, text: str) -> dict[str, Any]:
    mentions = [_mention_fields(mention, text) for mention in entity.mentions]
    name = entity.name or (mentions[0]["text"] if mentions else "")
    return {"name": name, **({"type": entity.type} if entity.type else {}), "mentions": mentions}


def _mention_fields(mention: Mention, text: str) -> dict[str, Any]:
    optional = {
        "head": list(mention.head or ()),
        "gaps": [list(gap) for gap in mention.gaps],
        "empty_nodes": list(mention.empty_nodes),
    }
    return {
        "text": text[mention.start : mention.end],
        "start": mention.start,
        "end": mention.end,
        "token_start": mention.token_start,
        "token_end": mention.token_end,
        "confidence": mention.confidence,
    } | {key: value for key, value in optional.items() if value}
