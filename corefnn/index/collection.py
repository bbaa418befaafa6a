"""`Index`: adds documents to a store, and reads its entities."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.index import joining
from corefnn.index.adding import Adder
from corefnn.index.names import parts, same_as, without_title
from corefnn.index.store import Store
from corefnn.result import Result
from corefnn.text.names import declare

_ID = re.compile(r"e([1-9][0-9]{0,17})")
_PAGE = 200  # entities read in one transaction
_NEAR = 300  # characters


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

    def __contains__(self, id: object) -> bool:
        """Whether it has a document with this id."""
        with self._store.transaction():
            return self._store.digest(str(id)) is not None

    def close(self) -> None:
        self._store.close()

    def add(self, results: "Iterable[Result | Document | Mapping[str, Any]] | Result | Document") -> None:
        """Add resolved documents, and save each one at once. One with a known id replaces the old one.

        Args:
            results: A resolver's results, documents that have entities, or the records of either.
        """
        with self.adding() as adder:
            for result in [results] if isinstance(results, Result | Document | Mapping | str) else results:
                adder.add(result)

    @contextmanager
    def adding(self, settings: str = "") -> Iterator[Adder]:
        """For a caller that resolves only the documents that are new.

        Args:
            settings: Stands for whatever decides the results besides the text, such as the model.
        """
        adder = Adder(self._store, self._declared, settings)
        try:
            yield adder
        finally:
            self._store.end_log()
        adder.warn()

    def remove(self, id: str) -> None:
        """Remove a document, and the entities that no other mentions.

        Args:
            id: The document's id.
        """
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
        """The entity that has an id, or that it was merged into.

        Args:
            id: Such as ``e12``.
        """
        with self._store.transaction():
            number = self._store.current(int(match[1])) if (match := _ID.fullmatch(str(id))) else None
            return None if number is None else self._entity(number)

    def find(self, name: str) -> list[IndexedEntity]:
        """The entities with an id, name or surname, or else those whose names hold its words, the most mentioned first.

        Args:
            name: What to look for. Case, accents, a title and a legal form don't matter.
        """
        if entity := self.get(name := str(name).strip()):
            return [entity]
        bare, store = without_title(name), self._store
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

    def _apply_declarations(self) -> None:
        """An entity goes with the value that most of its documents have. Those with another value leave it."""
        store = self._store
        store.forget_declarations()
        for entity in sorted({entity for entity, alias in store.aliases() if same_as(alias, self._declared)}):
            labelled = []
            for stored in store.referents(entity):
                labels = (same_as(name, self._declared) for name in (*stored.profile.names, *stored.profile.aliases))
                labelled += [(label, stored)] if (label := next(filter(None, labels), "")) else []
            usual = Counter(label for label, _ in labelled).most_common(1)[0][0]
            for label, stored in labelled:
                if label != usual:
                    other = store.declared_as(label) or store.new_entity()
                    store.declare(other, label)
                    store.move_referent(stored, other, joining.filing_keys(stored.profile))
            store.declare(store.merge([entity, store.declared_as(usual) or entity]), usual)


def _plain(traits: str | Mapping[str, str]) -> str | Mapping[str, str]:
    return dict(traits) if isinstance(traits, Mapping) else traits


def _near_pairs(mentions: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    window: deque[tuple[int, int]] = deque()
    for start, entity in mentions:
        while window and window[0][0] < start - _NEAR:
            window.popleft()
        yield from ((min(entity, other), max(entity, other)) for _, other in window if other != entity)
        window.append((start, entity))
