"""Making a document of a record."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source, brief, check_length, genre_in, listing
from corefnn.formats.inputs import Input, ReadOptions
from corefnn.formats.records.annotation import annotated
from corefnn.formats.records.content import content
from corefnn.formats.records.dialects import standardized
from corefnn.formats.records.fields import ANSWERS, NESTED_FIELD, WORDS, Record, is_list, nested_fields, users_fields
from corefnn.formats.text import TEXT_FORMATS, with_likely_format, with_text_format

_OWN_FIELDS = {"id", "doc_key", "genre", "text", "text_format", "speakers", "mentions", "clusters", *WORDS}
_OWN_FIELDS |= {"entities", "named_singletons", "quotations", "groups"}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class RecordSource(Source):
    record: Record = field(default_factory=dict)
    users: frozenset[str] = frozenset()
    """The names of ours that the user's own fields have taken, here or earlier in the file."""
    container: str = "lines"
    """What the file is: ``lines``, an ``array``, one ``object`` or a ``table``."""
    text_field: str | None = None
    """The field that the text came from, where the user named one."""


def from_record(
    record: Record, default_id: str, origin: str = "", *, text_field: str | None = None, id_field: str | None = None
) -> Document:
    """The document in a record of ``text``, ``sentences``, ``tokens``, ``turns`` or ``messages``.

    Args:
        record: One line of JSON Lines, parsed.
        default_id: The document's id if the record has none.
        origin: How messages name the record, such as ``file:line``.
        text_field: The field that holds the text, if not one of those.
        id_field: The field that holds the id, if not ``id`` or ``doc_key``.
    """
    return _document(record, default_id, origin, ReadOptions(text_field, id_field), "lines", ())


class RecordReader:
    """Reads one file's records. Once one has had a field of the user's under one of our names, all are taken to."""

    def __init__(self, file: Input, container: str, options: ReadOptions | None = None) -> None:
        self._file, self._container, self._options = file, container, options or file.options
        self._users: frozenset[str] = frozenset()
        self._count = 0

    def skip(self) -> None:
        """Count a record that couldn't be parsed, so that the others' default ids don't depend on it."""
        self._count += 1

    def document(self, record: Any, line: int) -> Document | None:
        """None for a bad record, if those are to be skipped."""
        self._count += 1
        default_id, origin = f"{self._file.name}-{self._count}", f"{self._file}:{line}"
        try:
            document = _document(record, default_id, origin, self._options, self._container, self._users)
        except CorefnnError as error:
            self._file.reject(error, line, record)
            return None
        if isinstance(document.source, RecordSource):
            self._users = document.source.users
        return document


def _document(
    record: Record, default_id: str, origin: str, options: ReadOptions, container: str, known: Collection[str]
) -> Document:
    place = origin or f"record {default_id!r}"
    if not isinstance(record, Mapping):
        raise CorefnnError(f'{place}: expected an object such as {{"text": "..."}}, not {brief(record)}')
    users = users_fields(record, known)
    if _has_other_text(record, options.text_field, place):  # Its annotation is of that text, and so is the user's.
        users |= {name for name in ("text", "mentions", "clusters", *ANSWERS) if record.get(name) is not None}
    fields = _our_fields(record, users, options, container, place)
    id = _id(fields, options.id_field, default_id, place)
    document = content(fields, id, place)
    check_length(len(document.text), place)
    if broken := _SURROGATE.search(document.text):
        raise CorefnnError(f"{place}: character {broken.start()} of the text is half of a surrogate pair")
    genre = fields["genre"] if isinstance(fields.get("genre"), str) else genre_in(id)
    document = annotated(replace(document, genre=genre, origin=origin), fields, place)
    extras = "the records' other fields" if record.keys() - _OWN_FIELDS - {NESTED_FIELD} or users else ""
    source = RecordSource(
        document.tokens, document.entities, extras, dict(record), users.union(known), container, options.text_field
    )
    document = replace(document, source=source)
    stated = fields.get("text_format")
    text_format = options.text_format or (stated if isinstance(stated, str) and stated in TEXT_FORMATS else None)
    return with_text_format(document, text_format) if text_format else with_likely_format(document)


def _has_other_text(record: Record, text_field: str | None, place: str) -> bool:
    """Whether the record would be another document if it were read without ``text_field``."""
    if text_field is None:
        return False
    text = _field(record, text_field, "--text-field", place)
    if not isinstance(text, str | None):
        raise CorefnnError(f"{place}: {text_field!r} must be a string, not {brief(text)}")
    if record.get("text") is not None:
        return record["text"] != text
    return any(is_list(record.get(name)) for name in WORDS)


def _our_fields(record: Record, users: Collection[str], options: ReadOptions, container: str, place: str) -> Record:
    """The record without the user's fields, and with ours under their usual names."""
    nested = nested_fields(record)
    fields = {name: value for name, value in record.items() if name not in users}
    if options.text_field:
        text = record[options.text_field] or ""
        is_same_text = nested.get("text", record.get("text")) == text
        return _without_words(fields) | (dict(nested) if is_same_text else {}) | {"text": text}
    if "text" in nested:
        return {name: fields.get(name) for name in ("id", "doc_key", "genre", options.id_field or "id")} | dict(nested)
    fields |= nested
    # A null is an empty cell in a table or an array, and stays a null in our output. On a line it is a fault.
    is_null = "text" in fields and all(fields.get(name) is None for name in ("text", *WORDS))
    if is_null and (container != "lines" or fields.get("entities") == []):
        fields["text"] = ""
    return standardized(fields, place, options.as_key)


def _without_words(fields: Record) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in WORDS}


def _id(fields: Record, id_field: str | None, default: str, place: str) -> str:
    given = [_field(fields, id_field, "--id-field", place)] if id_field else [fields.get("id"), fields.get("doc_key")]
    id = next((id for id in given if id is not None and not (id_field and id == "")), default)
    if isinstance(id, Mapping | list | tuple):
        raise CorefnnError(f"{place}: the id must be a string or a number, not {brief(id)}; see --id-field")
    return str(id)


def _field(record: Record, name: str, option: str, place: str) -> Any:
    if name not in record:
        raise CorefnnError(f"{place}: {option} is {name!r}, but the fields are {listing(record)}")
    return record[name]
