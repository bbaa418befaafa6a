"""`Index`: adds documents to a store, and reads its entities."""

import hashlib
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from corefnn.document import Document, document_of
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import from_record
from corefnn.index import joining, reading
from corefnn.index.names import parts
from corefnn.index.store import Store
from corefnn.result import Result, with_singletons
from corefnn.text.names import declare

_ID = re.compile(r"e([1-9][0-9]{0,17})")
_PAGE = 200  # entities read in one transaction
_NEAR = 300  # characters
_TELLING_ENTITIES = 10
"""Among so many, some have one mention, unless those were dropped."""


class IndexedMention(NamedTuple):
    document: str
    """The document's id."""
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class IndexedEntity:
    """One person, organization, place or other named thing, across documents."""

    id: str
    name: str
    type: str | None
    aliases: tuple[str, ...]
    """All its names, the commonest first."""
    mentions: tuple[IndexedMention, ...]
    """Its names, descriptions and pronouns, by document and then in text order."""
    merged_ids: tuple[str, ...] = ()
    """The ids of the entities that turned out to be this one."""

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.document for mention in self.mentions))

    def to_record(self) -> dict[str, Any]:
        """What ``corefnn entities --to jsonl`` writes."""
        record = {"id": self.id, "name": self.name, "type": self.type, "aliases": list(self.aliases)}
        return record | {"merged_ids": list(self.merged_ids), "mentions": [each._asdict() for each in self.mentions]}


class Index:
    """The named entities of many documents, in one SQLite file. Threads may share it."""

    def __init__(self, path: str | Path, *, names: Mapping[str, str | Mapping[str, str]] | None = None) -> None:
        """Open a store, or make it.

        Args:
            path: The file.
            names: As for `corefnn.load`. Its ``same_as`` values join and part entities, those already stored too.
                The store keeps the table until it is given another.
        """
        declare(names or {})  # A bad table is refused before a file is made.
        self._store = Store(Path(path))
        with self._store.transaction():
            stored = self._store.setting("names") or {}
        table = stored if names is None else {str(name): _plain(traits) for name, traits in names.items()}
        self._declared = declare(table)
        if table != stored:
            with self._store.transaction(writes=True):
                self._store.set_setting("names", table)
                self._apply_declarations()

    def __enter__(self) -> "Index":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def add(self, results: "Iterable[Result | Document | Mapping[str, Any]] | Result | Document") -> None:
        """Add resolved documents, and save each one at once. One with a known id replaces the old one.

        Args:
            results: A resolver's results, documents that have entities, or the records of either.
        """
        with self.adding() as batch:
            for result in [results] if isinstance(results, Result | Document | Mapping | str) else results:
                batch.add(result)

    @contextmanager
    def adding(self, settings: str = "") -> Iterator["Batch"]:
        """For a caller that resolves only the documents that are new.

        Args:
            settings: Stands for whatever decides the results besides the text, such as the model.
        """
        batch = Batch(self, settings)
        try:
            yield batch
        finally:
            self._store.end_log()
        batch.warn()

    def remove(self, id: str) -> None:
        """Remove the document with this id, and the entities that no other mentions."""
        with self._store.transaction(writes=True):
            if (number := self._store.release_id(str(id))) is None:
                raise CorefnnError(f"{self._store.path}: has no document {id!r}")
            self._store.remove_document(number)

    def entities(self) -> Iterator[IndexedEntity]:
        """Every entity, the oldest first."""
        last = 0
        while True:
            with self._store.transaction():
                numbers = self._store.entities_after(last, _PAGE)
                page = [self._entity(number) for number in numbers]
            if not page:
                return
            yield from page
            last = numbers[-1]

    def get(self, id: str) -> IndexedEntity | None:
        """The entity that has this id, or that it was merged into."""
        with self._store.transaction():
            number = self._store.current(int(match[1])) if (match := _ID.fullmatch(str(id))) else None
            return None if number is None else self._entity(number)

    def find(self, name: str) -> list[IndexedEntity]:
        """The entities with this id, name or surname, or else those whose names hold its words.

        Case, accents, a title and a legal form don't matter. The most mentioned comes first.
        """
        if entity := self.get(name := str(name).strip()):
            return [entity]
        bare, store = reading.without_title(name), self._store
        words = set(parts(bare).words)
        with store.transaction():
            numbers = joining.named(store, name) or joining.named(store, bare)
            numbers = numbers or {number for number, alias in store.aliases() if words <= set(parts(alias).words)}
            found = [self._entity(number) for number in sorted(numbers)]
        return sorted(found, key=lambda entity: -len(entity.mentions))

    def sizes(self) -> tuple[int, int]:
        """The numbers of documents and of entities."""
        with self._store.transaction():
            return self._store.sizes()

    def cooccurrences(self) -> Counter[tuple[str, str]]:
        """For two entities' ids, the number of documents that mention them within 300 characters of each other."""
        counts: Counter[tuple[str, str]] = Counter()
        with self._store.transaction():
            for _, rows in groupby(self._store.starts_by_document(), itemgetter(0)):
                mentions = sorted((start, entity) for _, entity, starts in rows for start in starts)
                counts.update((f"e{a}", f"e{b}") for a, b in sorted(set(_near_pairs(mentions))))
        return counts

    def _entity(self, number: int) -> IndexedEntity:
        profile = self._store.profile(number)
        return IndexedEntity(
            f"e{number}",
            profile.name,
            profile.type,
            tuple(alias for alias, _ in profile.aliases.most_common()),
            tuple(map(IndexedMention._make, self._store.mentions(number))),
            tuple(f"e{other}" for other in self._store.merged_into(number)),
        )

    def _put(self, document: Document, digest: str) -> bool:
        """Whether it replaced another. The old one goes last, so that its entities' ids pass to the new one's."""
        store = self._store
        with store.transaction(writes=True):
            referents = reading.referents(document, self._declared, partial(joining.is_known, store))
            context = reading.context(document, referents)
            old = store.release_id(document.id)
            number = store.add_document(document.id, digest, context)
            for referent in referents:
                entity = store.merge(joining.matches(store, referent, context, number) or [store.new_entity()])
                store.declare(entity, referent.same_as)
                store.add_referent(number, entity, referent, joining.filing_keys(referent.profile))
            if old is not None:
                store.remove_document(old)
        return old is not None

    def _apply_declarations(self) -> None:
        """An entity goes with the value that most of its documents have. Those with another value leave it."""
        store = self._store
        store.forget_declarations()
        for entity in sorted({entity for entity, alias in store.aliases() if reading.same_as(alias, self._declared)}):
            labelled = []
            for stored in store.referents(entity):
                labels = (
                    reading.same_as(name, self._declared) for name in (*stored.profile.names, *stored.profile.aliases)
                )
                labelled += [(label, stored)] if (label := next(filter(None, labels), "")) else []
            usual = Counter(label for label, _ in labelled).most_common(1)[0][0]
            for label, stored in labelled:
                if label != usual:
                    other = store.declared_as(label) or store.new_entity()
                    store.declare(other, label)
                    store.move_referent(stored, other, joining.filing_keys(stored.profile))
            store.declare(store.merge([entity, store.declared_as(usual) or entity]), usual)


class Batch:
    """The documents of one call or command."""

    def __init__(self, index: Index, settings: str) -> None:
        self._index, self._settings = index, settings
        self.counts: Counter[str] = Counter()
        """How many were ``added``, ``replaced`` and ``unchanged``."""
        self._seen: set[str] = set()
        self._repeated: list[str] = []
        self._entities_read = self._singletons_read = 0

    def is_stored(self, document: Document) -> bool:
        """Whether an earlier run resolved and stored this text, with the same settings."""
        return self._is_stored(document, self._digest(document, self._settings))

    def add_result(self, result: Result) -> None:
        """For a document that `is_stored` was asked about."""
        self._put(result.document, self._digest(result.document, self._settings))

    def add(self, item: "Result | Document | Mapping[str, Any]") -> None:
        if isinstance(item, Mapping):
            # Unlike a count, this id can't be that of another call's document.
            document = from_record(item, hashlib.sha256(ascii(item).encode()).hexdigest()[:16])
        else:
            document = with_singletons(item) if isinstance(item, Result) else document_of(item)
        if document.entities is None:
            raise CorefnnError(f"{document.place} has no entities: resolve it first")
        self._entities_read += len(document.entities)
        self._singletons_read += sum(len(entity.mentions) == 1 for entity in document.entities)
        answers = [(each.type, each.aliases, [(m.start, m.end) for m in each.mentions]) for each in document.entities]
        if not self._is_stored(document, digest := self._digest(document, repr(answers))):
            self._put(document, digest)

    def warn(self) -> None:
        if self._repeated:
            message = (
                f"{len(self._repeated):,} documents replaced others of this run with the same id, the first being "
                f"{self._repeated[0]}; if they are different documents, give them different ids"
            )
            warnings.warn(message, CorefnnWarning, stacklevel=5)
        if self._entities_read >= _TELLING_ENTITIES and not self._singletons_read:
            message = "the results have no entities of one mention, so names used once are missing: resolve with "
            warnings.warn(f"{message}--singletons keep", CorefnnWarning, stacklevel=5)

    def _is_stored(self, document: Document, digest: str) -> bool:
        if document.id in self._seen:  # The one before it may still be on its way to the store.
            self._repeated.append(document.place)
            return False
        self._seen.add(document.id)
        with self._index._store.transaction():
            is_stored = self._index._store.digest(document.id) == digest
        self.counts["unchanged"] += is_stored
        return is_stored

    def _put(self, document: Document, digest: str) -> None:
        if self.counts["added"] + self.counts["replaced"] == 1:  # For one document, the log costs more than it saves.
            self._index._store.start_log()
        self.counts["replaced" if self._index._put(document, digest) else "added"] += 1

    @staticmethod
    def _digest(document: Document, rest: str) -> str:
        content = repr((document.text, document.text_format, document.turns, rest))
        return hashlib.sha256(content.encode()).hexdigest()[:32]


def _plain(traits: str | Mapping[str, str]) -> object:
    return dict(traits) if isinstance(traits, Mapping) else traits


def _near_pairs(mentions: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    window: deque[tuple[int, int]] = deque()
    for start, entity in mentions:
        while window and window[0][0] < start - _NEAR:
            window.popleft()
        yield from ((min(entity, other), max(entity, other)) for _, other in window if other != entity)
        window.append((start, entity))
