"""Making a record of a document."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from corefnn.document import Document, Entity, HasDocument, Mention, document_of
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source
from corefnn.formats.records.fields import ANSWERS, NESTED_FIELD, WORDS, nested_fields
from corefnn.formats.records.reader import RecordSource
from corefnn.formats.writing import sentence_ranges, token_speakers

Fields = dict[str, Any]


@dataclass(frozen=True)
class Rewritten(Document):
    """A document with its rewrite, which records and tables hold beside its entities."""

    rewritten: str = ""
    edits: Sequence[Mapping[str, Any]] = ()

    @classmethod
    def of(cls, document: Document, rewritten: str, edits: Sequence[Mapping[str, Any]]) -> "Rewritten":
        values = {field.name: getattr(document, field.name) for field in fields(Document)}
        return cls(**values, rewritten=rewritten, edits=edits)


def to_record(document: Document | HasDocument) -> Fields:
    """The document as a record, with its input's other fields. It reads back with ``from_record``.

    Args:
        document: A document, or a resolver's result.
    """
    document = document_of(document)
    kept, ours = record_parts(document)
    users = document.source.users if isinstance(document.source, RecordSource) else frozenset()
    is_taken = any(kept.get(name) is not None for name in ours) or bool(users - {"rewritten", "edits"})
    if not (ours and is_taken):
        return kept | ours
    if kept.get(NESTED_FIELD) is not None:
        raise CorefnnError(
            f"{document.place} has its own {NESTED_FIELD!r} and another field of ours; rename one of them"
        )
    return kept | {NESTED_FIELD: ours}


def record_parts(document: Document) -> tuple[Fields, Fields]:
    """The input's fields with an id and a text, and the fields that we add. A name in both is the user's."""
    source = document.source
    kept = {
        "id": None,
        "text": None,
        **(_kept(document, source) if isinstance(source, RecordSource) else _new(document)),
    }
    ours: Fields = {}
    if kept["id"] in (None, ""):
        kept["id"] = document.id
    elif str(kept["id"]) != document.id:
        ours["id"] = document.id
    if isinstance(source, RecordSource) and ("text" in source.users or "text" in nested_fields(source.record)):
        ours["text"] = document.text
        if "text" not in source.record:
            del kept["text"]
    elif document.text or not (isinstance(source, RecordSource) and "text" in source.record):
        kept["text"] = document.text
    if document.text_format and kept.get("text_format") != document.text_format:
        ours["text_format"] = document.text_format
    return kept, ours | _answers(document)


def own_fields(document: Document) -> Fields:
    """The fields or cells that came with the document, less its text, its id and any annotation of that text."""
    if not isinstance(source := document.source, RecordSource):
        return dict(source.fields) if isinstance(source, Source) else {}
    content = {"id", "text", "text_format", "speakers", "mentions", "clusters", *WORDS} - source.users
    kept = _kept(document, source).items()
    return {name: value for name, value in kept if name not in content and name != source.text_field}


def _kept(document: Document, source: RecordSource) -> Fields:
    """The record less what an earlier run added, and less ``clusters`` once they are out of date."""
    stale = {*ANSWERS, *(() if document.entities is source.entities else ("clusters",))} - source.users
    if nested_fields(source.record):
        stale.add(NESTED_FIELD)
    return {name: value for name, value in source.record.items() if name not in stale}


def _new(document: Document) -> Fields:
    """What a document that came from no record needs beside its text. A parser's tokens are left out."""
    record = own_fields(document) | ({"genre": document.genre} if document.genre else {})
    if isinstance(document.source, Source) and document.source.tokens is not None:
        words, speakers, sentences = document.words, token_speakers(document), sentence_ranges(document)
        record["sentences"] = [words[sentence.start : sentence.stop] for sentence in sentences]
        if document.turns:
            record["speakers"] = [[speakers[index] or "-" for index in sentence] for sentence in sentences]
    elif document.turns:
        turns = [{"speaker": turn.speaker, "text": document.text[turn.start : turn.end]} for turn in document.turns]
        if "\n".join(turn["text"] for turn in turns) == document.text:
            record["turns"] = turns
    return record


def _answers(document: Document) -> Fields:
    source, answers = document.source, {}
    if isinstance(source, RecordSource) and source.is_unchanged(document):
        # Nothing has changed, so what the record said stands, with whatever else a user has put inside it.
        earlier = {name: value for name, value in source.record.items() if name not in source.users}
        earlier |= nested_fields(source.record)
        answers = {name: earlier[name] for name in ANSWERS if earlier.get(name) is not None}
    # A quotation's speaker indexes the entities in our order, which needn't be the record's.
    if document.entities is not None and ("entities" not in answers or document.quotations):
        answers["entities"] = [_entity(entity, document.text) for entity in document.entities]
    if document.named_singletons:
        answers["named_singletons"] = [_entity(entity, document.text) for entity in document.named_singletons]
    if document.quotations is not None:
        answers["quotations"] = [asdict(quotation) for quotation in document.quotations]
    if document.groups is not None:
        answers["groups"] = [
            {"start": group.start, "end": group.end, "members": [list(member) for member in group.members]}
            for group in document.groups
        ]
    if isinstance(document, Rewritten):
        answers |= {"rewritten": document.rewritten, "edits": list(document.edits)}
    return answers


def _entity(entity: Entity, text: str) -> Fields:
    mentions = [_mention(mention, text) for mention in entity.mentions]
    name = entity.name or (mentions[0]["text"] if mentions else "")
    optional = {"type": entity.type, "aliases": list(entity.aliases), "pronouns": entity.pronouns}
    return {"name": name, **_present(optional), "mentions": mentions}


def _mention(mention: Mention, text: str) -> Fields:
    optional = {
        "head": list(mention.head or ()),
        "gaps": [list(gap) for gap in mention.gaps],
        "empty_nodes": list(mention.empty_nodes),
        "speaker": mention.speaker,
    }
    return {
        "text": text[mention.start : mention.end],
        "start": mention.start,
        "end": mention.end,
        "token_start": mention.token_start,
        "token_end": mention.token_end,
        "confidence": mention.confidence,
    } | _present(optional)


def _present(optional: Fields) -> Fields:
    return {name: value for name, value in optional.items() if value}
