"""Which of a record's fields are annotation, and which only share a name with it. Their shapes tell."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from corefnn.errors import CorefnnError
from corefnn.formats.building import brief

Record = Mapping[str, Any]

NESTED_FIELD = "coref"
"""The field that holds all of ours where the input has its own field of one of their names."""
ANSWERS = ("entities", "named_singletons", "quotations", "groups", "rewritten", "edits")
"""The fields that we write about the entities."""
WORDS = ("sentences", "tokens", "turns", "messages")
"""The fields that can hold the document instead of ``text``."""

_QUOTATION_KEYS = {"start", "end", "speaker", "speaker_name", "confidence"}


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def is_pair(value: Any) -> bool:
    return is_list(value) and len(value) == 2 and all(type(item) is int for item in value)


def has_span(item: object) -> bool:
    return isinstance(item, Mapping) and is_pair([item.get("start"), item.get("end")])


def as_list(value: Any, what: str, place: str, items: str = "") -> Sequence[Any]:
    if not is_list(value):
        raise CorefnnError(f"{place}: {what} must be a list{items and ' of '}{items}, not {brief(value)}")
    return value


def nested_fields(record: Record) -> Record:
    """What an earlier run left under ``coref``. Nothing if the field is missing, or is the user's own."""
    nested = record.get(NESTED_FIELD)
    if not isinstance(nested, Mapping) or not nested.keys() <= {*ANSWERS, "id", "text", "text_format"}:
        return {}
    return {} if "entities" in nested and not _is_list_of(nested["entities"], _is_entity) else nested


def users_fields(record: Record, known: Collection[str] = ()) -> frozenset[str]:
    """The fields that have one of our names but hold something else.

    An empty list could be either. It is the user's if its name is ``known`` from an earlier record.
    """
    present = {name for name in (*_LOOKS_OURS, *ANSWERS) if record.get(name) is not None}
    users = {
        name
        for name in present & _LOOKS_OURS.keys()
        if not _is_list_of(record[name], _LOOKS_OURS[name]) or (name in known and not record[name])
    }
    if nested_fields(record) or "entities" in users:
        users |= present & set(ANSWERS)
    elif "entities" not in present:
        users |= {name for name in present & {"quotations", "groups"} if not record[name]}
    if not {"entities", "rewritten", "edits"} <= present - users:
        users |= present & {"rewritten", "edits"}
    return frozenset(users)


def _is_list_of(value: Any, looks_right: Callable[[Any], bool]) -> bool:
    """One item that looks right is enough, so that a slip in the others is an error rather than a reason to ignore."""
    return is_list(value) and (not value or any(map(looks_right, value)))


def _is_entity(item: Any) -> bool:
    mentions = item.get("mentions") if isinstance(item, Mapping) else None
    return _is_list_of(mentions, lambda mention: isinstance(mention, Mapping) and "start" in mention)


def _is_span(item: Any) -> bool:
    return is_list(item) and len(item) == 2 and all(isinstance(edge, int | float) for edge in item)


def _is_cluster(item: Any) -> bool:
    return is_pair(item) or _is_list_of(item, lambda span: is_list(span) and not any(isinstance(x, str) for x in span))


def _is_quotation(item: Any) -> bool:
    is_indexed = has_span(item) and "speaker" in item and isinstance(item["speaker"], int | None)
    return is_indexed and item.keys() <= _QUOTATION_KEYS


def _is_group(item: Any) -> bool:
    return has_span(item) and "members" in item


_LOOKS_OURS = {
    "entities": _is_entity,
    "named_singletons": _is_entity,
    "mentions": _is_span,
    "clusters": _is_cluster,
    "quotations": _is_quotation,
    "groups": _is_group,
}
