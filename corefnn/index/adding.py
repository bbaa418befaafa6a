"""Adds the documents of one call or command to a store."""

import hashlib
import re
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from corefnn.document import Document, document_of
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record
from corefnn.formats.records import RecordSource
from corefnn.index import joining
from corefnn.index.referents import context_of, referents_in
from corefnn.index.store import Store
from corefnn.index.visible import VisibleText
from corefnn.result import Result
from corefnn.text.names import Declared

_TELLING_ENTITIES = 10
"""Among so many, some have one mention, unless those were dropped."""


class Adder:
    """Skips the documents that are already stored, and counts what it does."""

    def __init__(self, store: Store, declared: Declared, settings: str) -> None:
        self._store, self._declared, self._settings = store, declared, settings
        self._names_digest = _hash(sorted(declared.items()))
        self.counts: Counter[str] = Counter()
        """How many were ``added``, ``replaced`` and ``unchanged``."""
        self._seen: set[str] = set()
        self._repeated: list[str] = []
        self._displaced: list[str] = []
        self._entities_read = self._singletons_read = 0

    def identified(self, document: Document) -> Document:
        """An id that is only a place in a call or in standard input, such as "1", must not replace another text."""
        record = document.source.record if isinstance(document.source, RecordSource) else None
        if document.origin.startswith("<stdin>"):
            is_made_up = bool(re.fullmatch(r"stdin(-\d+)?", document.id))
        else:
            is_made_up = record is not None and not document.origin and record.keys().isdisjoint({"id", "doc_key"})
        if not is_made_up:
            return document
        with self._store.transaction():
            stored = self._store.digest(document.id)
        own = _hash(document.text)
        return (
            document if stored is None or stored.startswith(own) else replace(document, id=f"{document.id}-{own[:8]}")
        )

    def is_stored(self, document: Document) -> bool:
        """Whether an earlier run resolved and stored this text, with the same settings."""
        return self._is_stored(document, self._digest(document, self._settings))

    def add_result(self, result: Result) -> None:
        """For a document that `is_stored` was asked about."""
        self._put(result.document, self._digest(result.document, self._settings))

    def add(self, item: "Result | Document | Mapping[str, Any]") -> None:
        item = from_record(item, str(len(self._seen) + 1)) if isinstance(item, Mapping) else item
        document = self.identified(document_of(item))
        if document.entities is None:
            raise CorefnnError(f"{document.place} has no entities: resolve it first")
        entities = (*document.entities, *document.named_singletons)
        document = replace(document, entities=entities)
        if not isinstance(item, Result):
            self._entities_read += len(entities)
            self._singletons_read += sum(len(entity.mentions) == 1 for entity in entities)
        answers = [(each.type, each.aliases, [(m.start, m.end) for m in each.mentions]) for each in entities]
        if not self._is_stored(document, digest := self._digest(document, repr(answers))):
            self._put(document, digest)

    def warn(self) -> None:
        if self._repeated:
            message = (
                f"{len(self._repeated):,} documents replaced others of this run with the same id, the first being "
                f"{self._repeated[0]}; if they are different documents, give them different ids"
            )
            warnings.warn(message, CorefnnWarning, stacklevel=5)
        if self._displaced:
            message = (
                f"{len(self._displaced):,} files replaced different texts from other paths with the same ids, the "
                f"first being {self._displaced[0]}; to keep both, index a folder that holds both folders"
            )
            warnings.warn(message, CorefnnWarning, stacklevel=5)
        if self._entities_read >= _TELLING_ENTITIES and not self._singletons_read:
            message = "the results have no entities of one mention, as an earlier release's haven't, so names used "
            warnings.warn(f"{message}once may be missing: resolve the texts again", CorefnnWarning, stacklevel=5)

    def _is_stored(self, document: Document, digest: str) -> bool:
        if document.id in self._seen:  # The one before it may still be on its way to the store.
            self._repeated.append(document.place)
            return False
        self._seen.add(document.id)
        with self._store.transaction():
            is_stored = (self._store.digest(document.id) or "").startswith(digest)
        self.counts["unchanged"] += is_stored
        return is_stored

    def _put(self, document: Document, digest: str) -> None:
        """One that it replaces goes last, so that its entities' ids pass to the new one's."""
        store, visible = self._store, VisibleText(document)
        if self.counts["added"] + self.counts["replaced"] == 1:  # For one document, the log costs more than it saves.
            store.start_log()
        with store.transaction(writes=True):
            referents = referents_in(visible, self._declared, partial(joining.is_known, store))
            context = context_of(visible.document.text, referents)
            stored, path = store.digest(document.id) or "", _path_digest(document)
            if path and stored[len(digest) :] not in ("", path) and not stored.startswith(_hash(document.text)):
                self._displaced.append(document.origin)
            old = store.release_id(document.id) or self._release_former_id(document)
            number = store.add_document(document.id, digest + path, context)
            for referent in referents:
                entity = store.merge(joining.matches(store, referent, context, number) or [store.new_entity()])
                store.declare(entity, referent.same_as)
                store.add_referent(number, entity, referent, joining.filing_keys(referent.profile))
            if old is not None:
                store.remove_document(old)
        self.counts["added" if old is None else "replaced"] += 1

    def _release_former_id(self, document: Document) -> int | None:
        """A file's id gains its extension once another file has the same stem, as report.pdf beside report.docx."""
        stem, dot, extension = document.id.rpartition(".")
        is_file = bool(dot) and document.origin.endswith(f".{extension}")
        is_same_text = is_file and (self._store.digest(stem) or "").startswith(_hash(document.text))
        return self._store.release_id(stem) if is_same_text and stem not in self._seen else None

    def _digest(self, document: Document, rest: str) -> str:
        return _hash(document.text) + _hash((document.text_format, document.turns, self._names_digest, rest))


def _path_digest(document: Document) -> str:
    """Of the file that a document is. A record has none, since a later file may well hold its next version."""
    is_file = document.origin and not isinstance(document.source, RecordSource)
    return _hash(str(Path(document.origin).resolve())) if is_file else ""


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
