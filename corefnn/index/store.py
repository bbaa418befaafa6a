"""The SQLite file. Nothing here decides who is who."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from corefnn.errors import CorefnnError
from corefnn.index.profiles import Profile, Referent

FORMAT_VERSION = 1
"""Raise it, and migrate older stores, if the tables or the keys of names change."""
_APPLICATION_ID = int.from_bytes(b"crnn")
_WAIT = 60  # seconds, for another writer

_TABLES = """
CREATE TABLE documents (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, digest TEXT, context TEXT);
CREATE TABLE entities (id INTEGER PRIMARY KEY AUTOINCREMENT, same_as TEXT UNIQUE);
CREATE TABLE merged (id INTEGER PRIMARY KEY, entity INTEGER);
CREATE INDEX merged_by_entity ON merged (entity);
CREATE TABLE referents (
    id INTEGER PRIMARY KEY, document INTEGER, entity INTEGER, roles TEXT, facts TEXT, mentions TEXT
);
CREATE INDEX referents_by_document ON referents (document);
CREATE INDEX referents_by_entity ON referents (entity);
CREATE TABLE facts (
    entity INTEGER, kind TEXT, value TEXT, count INTEGER, PRIMARY KEY (entity, kind, value)
) WITHOUT ROWID;
CREATE TABLE keys (key TEXT, entity INTEGER, name TEXT, PRIMARY KEY (key, entity, name)) WITHOUT ROWID;
CREATE INDEX keys_by_entity ON keys (entity, name);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT)
"""
_ADD_COUNT = "ON CONFLICT (entity, kind, value) DO UPDATE SET count = count + excluded.count"


class Stored(NamedTuple):
    """A row of ``referents``."""

    id: int
    entity: int
    profile: Profile


class Appearance(NamedTuple):
    """An entity in one document."""

    document: int
    context: list[str]
    roles: str


class Store:
    """Use it inside `transaction`."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.RLock()
        with self._explained():
            # An absolute path, since SQLite gives some names, such as ":memory:", a meaning.
            self._db = sqlite3.connect(path.absolute(), _WAIT, isolation_level=None, check_same_thread=False)
        try:
            self._check_format()
        except BaseException:
            self.close()
            raise

    def _check_format(self) -> None:
        with self.transaction():
            is_new = self._is_empty()
        with self.transaction(writes=is_new):
            if is_new and self._is_empty():
                marks = f"PRAGMA application_id = {_APPLICATION_ID}", f"PRAGMA user_version = {FORMAT_VERSION}"
                for statement in (*_TABLES.split(";"), *marks):
                    self._db.execute(statement)
            if self._value("PRAGMA application_id") != _APPLICATION_ID:
                raise CorefnnError(f"{self.path}: is a database, but not a store of entities; name another file")
            if (version := self._value("PRAGMA user_version")) > FORMAT_VERSION:
                raise CorefnnError(
                    f"{self.path}: has format {version}, but this corefnn reads up to {FORMAT_VERSION}; upgrade corefnn"
                )
            self._db.execute("PRAGMA cache_size = -131072")  # in KiB

    def _is_empty(self) -> bool:
        # SQLite takes a file of one byte for an empty database.
        if self.path.stat().st_size == 1:
            raise sqlite3.DatabaseError("file is not a database")
        return self._value("SELECT 1 FROM sqlite_master") is None

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[None]:
        with self._lock, self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def start_log(self) -> None:
        """With a write-ahead log, a commit survives a kill without waiting for the disk."""
        with self._lock, self._explained():
            for setting in ("journal_mode = WAL", "synchronous = NORMAL", "wal_autocheckpoint = 20000"):
                self._db.execute(f"PRAGMA {setting}")

    def end_log(self) -> None:
        """Make the store one file again. While another process has it open, the log stays."""
        with self._lock, suppress(sqlite3.Error):
            for setting in ("synchronous = FULL", "wal_checkpoint", "journal_mode = DELETE"):
                self._db.execute(f"PRAGMA {setting}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise CorefnnError(f"{self.path}: can't be used as a store of entities: {error}") from error
        except UnicodeEncodeError as error:
            raise CorefnnError(f"{self.path}: can't hold {error.object[:80]!r}, which is not valid Unicode") from error

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def setting(self, name: str) -> Any:
        return json.loads(self._value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set_setting(self, name: str, value: object) -> None:
        self._rows("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def sizes(self) -> tuple[int, int]:
        """The numbers of documents and of entities."""
        return self._value("SELECT count(*) FROM documents"), self._value("SELECT count(*) FROM entities")

    # Documents

    def digest(self, id: str) -> str | None:
        return self._value("SELECT digest FROM documents WHERE id = ?", id)

    def release_id(self, id: str) -> int | None:
        """Free a document's id for its successor, and give its number."""
        number = self._value("SELECT number FROM documents WHERE id = ?", id)
        if number is not None:
            self._rows("UPDATE documents SET id = NULL WHERE number = ?", number)
        return number

    def add_document(self, id: str, digest: str, context: Iterable[str]) -> int:
        row = id, digest, " ".join(sorted(context))
        return self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?)", row).lastrowid or 0

    def remove_document(self, number: int) -> None:
        for stored in self._stored("document", number):
            self._rows("DELETE FROM referents WHERE id = ?", stored.id)
            self._subtract(stored)
        self._rows("DELETE FROM documents WHERE number = ?", number)

    # Referents

    def add_referent(self, document: int, entity: int, referent: Referent, keys: Iterable[tuple[str, str]]) -> None:
        facts, mentions = (_as_json(own) for own in (list(referent.profile.facts()), referent.mentions))
        roles = " ".join(sorted(referent.roles))
        self._rows("INSERT INTO referents VALUES (NULL, ?, ?, ?, ?, ?)", document, entity, roles, facts, mentions)
        self._count(entity, referent.profile, 1, keys)

    def move_referent(self, stored: Stored, entity: int, keys: Iterable[tuple[str, str]]) -> None:
        self._rows("UPDATE referents SET entity = ? WHERE id = ?", entity, stored.id)
        self._count(entity, stored.profile, 1, keys)
        self._subtract(stored)

    def referents(self, entity: int) -> list[Stored]:
        return self._stored("entity", entity)

    def _stored(self, column: str, value: int) -> list[Stored]:
        rows = self._rows(f"SELECT id, entity, facts FROM referents WHERE {column} = ?", value)
        return [Stored(id, entity, Profile.of(json.loads(facts))) for id, entity, facts in rows]

    def _count(self, entity: int, profile: Profile, sign: int, keys: Iterable[tuple[str, str]] = ()) -> None:
        facts = ((entity, kind, value, sign * count) for kind, value, count in profile.facts())
        self._db.executemany(f"INSERT INTO facts VALUES (?, ?, ?, ?) {_ADD_COUNT}", facts)
        self._db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", ((key, entity, name) for key, name in keys))

    def _subtract(self, stored: Stored) -> None:
        entity = stored.entity
        self._count(entity, stored.profile, -1)
        self._rows("DELETE FROM facts WHERE entity = ? AND count <= 0", entity)
        aliases = self.profile(entity).aliases
        for name in stored.profile.aliases.keys() - aliases.keys():
            self._rows("DELETE FROM keys WHERE entity = ? AND name = ?", entity, name)
        if not aliases:
            self._rows("DELETE FROM entities WHERE id = ?", entity)
            self._rows("DELETE FROM merged WHERE entity = ?", entity)

    # Entities

    def new_entity(self) -> int:
        return self._db.execute("INSERT INTO entities DEFAULT VALUES").lastrowid or 0

    def merge(self, entities: Iterable[int]) -> int:
        """Into the oldest, which is returned."""
        kept, *others = sorted(set(entities))
        for other in others:
            label = self.same_as(other)
            self._count(kept, self.profile(other), 1, self._rows("SELECT key, name FROM keys WHERE entity = ?", other))
            for table in ("referents", "merged"):
                self._rows(f"UPDATE {table} SET entity = ? WHERE entity = ?", kept, other)
            for table in ("facts", "keys"):
                self._rows(f"DELETE FROM {table} WHERE entity = ?", other)
            self._rows("DELETE FROM entities WHERE id = ?", other)
            self._rows("INSERT INTO merged VALUES (?, ?)", other, kept)
            self.declare(kept, label)
        return kept

    def current(self, entity: int) -> int | None:
        """The entity that has this id, or that it was merged into."""
        query = "SELECT id FROM entities WHERE id = ? UNION ALL SELECT entity FROM merged WHERE id = ?"
        return self._value(query, entity, entity)

    def merged_into(self, entity: int) -> list[int]:
        return [id for (id,) in self._rows("SELECT id FROM merged WHERE entity = ? ORDER BY id", entity)]

    def entities_after(self, entity: int, limit: int) -> list[int]:
        return [id for (id,) in self._rows("SELECT id FROM entities WHERE id > ? ORDER BY id LIMIT ?", entity, limit)]

    def profile(self, entity: int) -> Profile:
        return Profile.of(self._rows("SELECT kind, value, count FROM facts WHERE entity = ?", entity))

    def aliases(self) -> Iterator[tuple[int, str]]:
        return self._db.execute("SELECT entity, value FROM facts WHERE kind = 'aliases'")

    def filed_under(self, key: str, limit: int = -1) -> list[tuple[int, str]]:
        """The newest entities, each with its name that has this key."""
        return self._rows("SELECT entity, name FROM keys WHERE key = ? ORDER BY entity DESC LIMIT ?", key, limit)

    def recent(self, entity: int, limit: int) -> list[Appearance]:
        """In its newest documents."""
        query = "SELECT document, context, roles FROM referents JOIN documents ON number = document WHERE entity = ?"
        rows = self._rows(f"{query} ORDER BY referents.id DESC LIMIT ?", entity, limit)
        return [Appearance(document, context.split(), roles) for document, context, roles in rows]

    def mentions(self, entity: int) -> list[tuple[str, int, int, str]]:
        query = "SELECT documents.id, mentions FROM referents JOIN documents ON number = document WHERE entity = ?"
        return sorted((id, *mention) for id, own in self._rows(query, entity) for mention in json.loads(own))

    def starts_by_document(self) -> Iterator[tuple[int, int, list[int]]]:
        """Each referent's document, its entity, and where its mentions start."""
        rows = self._db.execute("SELECT document, entity, mentions FROM referents ORDER BY document")
        return ((document, entity, [each[0] for each in json.loads(own)]) for document, entity, own in rows)

    # The user's same_as

    def declared_as(self, label: str) -> int | None:
        return self._value("SELECT id FROM entities WHERE same_as = ?", label) if label else None

    def same_as(self, entity: int) -> str:
        return self._value("SELECT same_as FROM entities WHERE id = ?", entity) or ""

    def declare(self, entity: int, label: str) -> None:
        if label:
            self._rows("UPDATE entities SET same_as = ? WHERE id = ?", label, entity)

    def forget_declarations(self) -> None:
        self._rows("UPDATE entities SET same_as = NULL WHERE same_as IS NOT NULL")


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
