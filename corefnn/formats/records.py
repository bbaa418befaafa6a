"""Checking a record, the dictionary on a line of JSON Lines, and making a document of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corefnn.document import Document, Entity, Mention, Span, Turn
from corefnn.errors import CorefnnError
from corefnn.formats.building import (
    Source,
    annotate,
    brief,
    check_length,
    from_words,
    genre_in,
    speaker_name,
    speakers_by_word,
    turns_of,
)

Record = Mapping[str, Any]

_OWN_FIELDS = {"id", "doc_key", "genre", "text", "sentences", "tokens", "turns", "speakers"}
_OWN_FIELDS |= {"mentions", "clusters", "entities"}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class RecordSource(Source):
    record: Record = field(default_factory=dict)


def from_record(record: Record, default_id: str, origin: str = "") -> Document:
    """The document in a record of ``text``, ``sentences``, ``tokens`` or ``turns``."""
    place = origin or f"record {default_id!r}"
    if not isinstance(record, Mapping):
        raise CorefnnError(f'{place}: expected an object such as {{"text": "..."}}, not {brief(record)}')
    id = next((record[key] for key in ("id", "doc_key") if record.get(key) is not None), default_id)
    if not isinstance(id, str | int | float):
        raise CorefnnError(f"{place}: the id must be a string or a number, not {brief(id)}")
    document = _content(record, str(id), place)
    check_length(len(document.text), place)
    if broken := _SURROGATE.search(document.text):
        raise CorefnnError(f"{place}: character {broken.start()} of the text is half of a surrogate pair")
    genre = record["genre"] if isinstance(record.get("genre"), str) else genre_in(document.id)
    document = _annotated(replace(document, genre=genre, origin=origin), record, place)
    extras = "the records' other fields" if record.keys() - _OWN_FIELDS else ""
    return replace(document, source=RecordSource(document.tokens, document.entities, extras, dict(record)))


def _content(record: Record, id: str, place: str) -> Document:
    text = record.get("text")
    if not isinstance(text, str | None):
        raise CorefnnError(f"{place}: 'text' must be a string, not {brief(text)}")
    key = next(
        (
            key
            for key in ("sentences", "tokens", "turns")
            if record.get(key) is not None and (text is None or _holds_content(record[key], text))
        ),
        None,
    )
    if key is None:
        if text is None and "text" in record:
            raise CorefnnError(f"{place}: 'text' must be a string, not null")
        if text is None:
            raise CorefnnError(f"{place}: expected 'text', 'sentences', 'tokens' or 'turns', not {brief([*record])}")
        return Document(id, text)
    items = _list(record[key], f"{key!r}", place)
    if key == "turns":
        document = _from_turns(items, id, place)
        if text not in (None, document.text):
            raise CorefnnError(f"{place}: 'text' is not the 'turns' joined by line breaks; give only one of them")
        return document
    is_flat = key == "tokens" and not (items and _is_list(items[0]))
    sentences = [items] if is_flat else [_list(item, "each sentence", place, "words") for item in items]
    document = from_words(id, sentences, record.get("speakers"), place)
    if text is not None:
        tokens = _align(document.words, text, place)
        turns = turns_of(tokens, speakers_by_word(sentences, record.get("speakers"), place))
        document = replace(document, text=text, tokens=tokens, turns=turns)
    return replace(document, sentences=None) if is_flat else document


def _holds_content(value: object, text: str) -> bool:
    """Whether a field such as ``tokens`` holds the document. Beside a text it may be a count, or empty."""
    return _is_list(value) and bool(value or not text)


def _from_turns(items: Sequence[Any], id: str, place: str) -> Document:
    turns, start = [], 0
    for item in items:
        if not (isinstance(item, Mapping) and isinstance(item.get("text"), str)):
            raise CorefnnError(f"{place}: each turn must have a 'speaker' and a 'text', unlike {brief(item)}")
        end = start + len(item["text"])
        if end > start and (speaker := speaker_name(item.get("speaker"))):
            turns.append(Turn(start, end, speaker))
        start = end + 1
    return Document(id, "\n".join(item["text"] for item in items), turns=tuple(turns))


def _align(words: list[str], text: str, place: str) -> tuple[Span, ...]:
    tokens, start = [], 0
    for word in words:
        while not text.startswith(word, start):
            if not text[start : start + 1].isspace():
                raise CorefnnError(
                    f"{place}: the token {brief(word)} is not at character {start} of 'text'; "
                    "give only the words or only the text"
                )
            start += 1
        tokens.append((start, start + len(word)))
        start += len(word)
    if text[start:].strip():
        raise CorefnnError(f"{place}: the tokens stop at character {start}, before the end of 'text'")
    return tuple(tokens)


def _annotated(document: Document, record: Record, place: str) -> Document:
    if record.get("entities") is not None:
        entities = [_entity(document, item, place) for item in _list(record["entities"], "'entities'", place)]
        document = annotate(document, entities)
    elif record.get("clusters") is not None:
        clusters = [_list(item, "each cluster", place) for item in _list(record["clusters"], "'clusters'", place)]
        groups = [tuple(_span(document, pair, "clusters", place) for pair in cluster) for cluster in clusters]
        document = annotate(document, map(Entity, groups))
    if record.get("mentions") is not None:
        given = [_span(document, pair, "mentions", place) for pair in _list(record["mentions"], "'mentions'", place)]
        document = replace(document, mentions=tuple(sorted({*(document.mentions or ()), *given})))
    return document


def _span(document: Document, pair: Any, key: str, place: str) -> Mention:
    if not _is_pair(pair):
        raise CorefnnError(f"{place}: a span in {key!r} must be two integers, not {brief(pair)}")
    first, last = pair
    if document.tokens is None:
        if not 0 <= first < last <= len(document.text):
            size = len(document.text)
            raise CorefnnError(f"{place}: {brief(pair)} in {key!r} is not a [start, end) of the {size} characters")
        return document.mention(first, last)
    if not 0 <= first <= last < len(document.tokens):
        size = len(document.tokens)
        raise CorefnnError(f"{place}: {brief(pair)} in {key!r} is not a [first, last] of the {size} tokens")
    return document.mention(document.tokens[first][0], document.tokens[last][1])


def _entity(document: Document, item: Any, place: str) -> Entity:
    if not (isinstance(item, Mapping) and _is_list(item.get("mentions"))):
        raise CorefnnError(
            f"{place}: each of 'entities' must have 'mentions', unlike {brief(item)}; "
            "if the field holds something else, rename it"
        )
    name, type = item.get("name"), item.get("type")
    if not (isinstance(name, str | None) and isinstance(type, str | None)):
        raise CorefnnError(f"{place}: an entity's 'name' and 'type' must be strings")
    return Entity(tuple(_mention(document, mention, place) for mention in item["mentions"]), name or "", type)


def _mention(document: Document, item: Any, place: str) -> Mention:
    if not (isinstance(item, Mapping) and _is_pair([item.get("start"), item.get("end")])):
        raise CorefnnError(f"{place}: each mention must have an integer 'start' and 'end', unlike {brief(item)}")
    start, end, head, confidence = item["start"], item["end"], item.get("head"), item.get("confidence")
    gaps = _list(item.get("gaps") or (), "'gaps'", place)
    empty_nodes = tuple(map(str, _list(item.get("empty_nodes") or (), "'empty_nodes'", place)))
    where = f"{place}: the mention from {start} to {end}"
    if not 0 <= start <= end <= len(document.text) or (start == end and not empty_nodes):
        raise CorefnnError(f"{where} is not a [start, end) of the {len(document.text)} characters")
    if item.get("text") not in (None, document.text[start:end]):
        raise CorefnnError(f"{where} is {brief(document.text[start:end])}, not {brief(item['text'])}")
    if not all(map(_is_pair, gaps)) or (edges := [start, *(i for gap in gaps for i in gap), end]) != sorted(edges):
        raise CorefnnError(f"{where} has 'gaps' that aren't spans inside it, in order")
    if head is not None and not (_is_pair(head) and 0 <= head[0] <= head[1] <= len(document.text)):
        raise CorefnnError(f"{where} has a 'head' that isn't a span of the text")
    if confidence is not None and not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        raise CorefnnError(f"{where} has a 'confidence' that isn't from 0 to 1")
    mention = document.mention(start, end, head=head and (head[0], head[1]), confidence=confidence)
    return replace(mention, gaps=tuple((a, b) for a, b in gaps), empty_nodes=empty_nodes)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _is_pair(value: Any) -> bool:
    return _is_list(value) and len(value) == 2 and all(type(item) is int for item in value)


def _list(value: Any, what: str, place: str, items: str = "") -> Sequence[Any]:
    if not _is_list(value):
        raise CorefnnError(f"{place}: {what} must be a list{items and ' of '}{items}, not {brief(value)}")
    return value
