"""A document's characters, each with their mentions and what they say, and the CSV table of them."""

import codecs
import csv
import os
import re
import stat
import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from corefnn.document import Document, Entity, HasDocument, Mention, Span, document_of
from corefnn.errors import CorefnnWarning
from corefnn.formats.writing import spreadsheet_text
from corefnn.views.display import label, words_of
from corefnn.views.people import FIRST_PERSON, Descriptions, people

COLUMNS = ("name", "aliases", "pronouns", "mentions", "quotations", "words_spoken", "first_appearance", "document")

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W_](?:(?!--)[^\s—–{_IDEOGRAPHS}])*")
"""Chinese and Japanese have no spaces, so each of their characters counts, as in a word processor."""


@dataclass(eq=False)
class Character:
    name: str
    aliases: list[str] = field(default_factory=list)
    pronouns: str | None = None
    mentions: list[Mention] = field(default_factory=list)
    speeches: list[Span] = field(default_factory=list)
    """Their quotations and turns, in text order."""
    words_spoken: int = 0

    @property
    def places(self) -> list[int]:
        """Where each of their mentions and speeches starts."""
        return [mention.start for mention in self.mentions] + [start for start, _ in self.speeches]


class Utterance(NamedTuple):
    """A quotation or a turn."""

    start: int
    end: int
    speaker: Character | None


class Cast:
    """The entities that are people, and the speakers who have no entity."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_label: dict[str, Character] = {}
        self._by_entity: dict[int, Character] = {}
        turns = [Utterance(turn.start, turn.end, self._labelled(turn.speaker)) for turn in document.turns]
        self._add_entities(sorted(turns, key=_outermost_first))
        quotations = [
            Utterance(each.start, each.end, self._speaker(each.speaker, each.speaker_name))
            for each in document.quotations or ()
        ]
        self.speeches = sorted(turns + quotations, key=_outermost_first)
        self._add_speeches()
        entities = document.entities or ()
        by_size = sorted(self._by_entity, key=lambda position: len(entities[position].mentions))
        self._main_entities = {self._by_entity[position]: position for position in by_size}
        characters = dict.fromkeys(c for c in (*self._by_entity.values(), *self._by_label.values()) if c.places)
        self.characters = sorted(characters, key=lambda each: (-len(each.places), min(each.places)))
        """The most prominent first."""

    def entity_of(self, speaker: str) -> int | None:
        """The position of a turn's speaker's entity; of several, the one with the most mentions."""
        return self._main_entities.get(self._labelled(speaker))

    def _labelled(self, name: str) -> Character:
        return self._by_label.setdefault(label(name).casefold(), Character(label(name)))

    def _speaker(self, entity: int | None, name: str | None) -> Character | None:
        if entity is not None:
            return self._by_entity.get(entity)
        return self._labelled(name) if name else None

    def _add_entities(self, turns: list[Utterance]) -> None:
        document, descriptions = self._document, Descriptions(self._document)
        persons, says_i = people(document), _who_says_i(document, turns)
        for position, entity in enumerate(document.entities or ()):
            if not entity.mentions or (entity.type and position not in persons):
                continue
            name, aliases = label(entity.name), descriptions.aliases(entity)
            name = name or next(iter(aliases), label(words_of(document, entity.mentions[0])))
            character = self._named([name, *aliases]) or says_i.get(position)
            if character or position in persons:
                character = self._by_entity[position] = character or Character(name)
                character.mentions += entity.mentions
                character.aliases = list(dict.fromkeys(character.aliases + aliases))
                character.pronouns = character.pronouns or descriptions.pronouns(entity)

    def _named(self, names: list[str]) -> Character | None:
        """The speaker of turns who is labelled with one of these names. A label "I" or "Me" names nobody."""
        keys = (name.casefold() for name in names if name.casefold() not in FIRST_PERSON)
        return next((self._by_label[key] for key in keys if key in self._by_label), None)

    def _add_speeches(self) -> None:
        counted_to: dict[Character, int] = defaultdict(int)
        for start, end, speaker in self.speeches:
            # Someone who quotes themselves doesn't say those words twice.
            if speaker and end > counted_to[speaker]:
                speaker.speeches.append((start, end))
                speaker.words_spoken += len(_WORD.findall(self._document.text, max(start, counted_to[speaker]), end))
                counted_to[speaker] = end


def outermost(speeches: list[Utterance]) -> list[Utterance]:
    """Those of the ordered speeches that aren't reported inside another."""
    found: list[Utterance] = []
    for speech in speeches:
        if not found or speech.end > found[-1].end:
            found.append(speech)
    return found


def _outermost_first(speech: Utterance) -> tuple[int, int]:
    return speech.start, -speech.end


def _who_says_i(document: Document, turns: list[Utterance]) -> dict[int, Character]:
    """By an entity's position, the speaker in whose turns most of its unquoted "I", "me" and "my" lie."""
    quoted = outermost(
        sorted((Utterance(q.start, q.end, None) for q in document.quotations or ()), key=_outermost_first)
    )

    def speakers(entity: Entity) -> Counter[Character | None]:
        found: Counter[Character | None] = Counter()
        for mention in entity.mentions:
            if document.text[mention.start : mention.end].lower() in FIRST_PERSON and not _around(mention, quoted):
                turn = _around(mention, turns)
                found[turn.speaker if turn else None] += 1
        return found

    owners = {}
    for position, entity in enumerate(document.entities or ()):
        counts = speakers(entity)
        for speaker, count in counts.most_common(1):
            if speaker and 2 * count > counts.total():
                owners[position] = speaker
    return owners


def _around(mention: Mention, speeches: list[Utterance]) -> Utterance | None:
    latest = bisect_right(speeches, mention.start, key=lambda speech: speech.start) - 1
    return speeches[latest] if latest >= 0 and mention.start < speeches[latest].end else None


def write_characters(documents: Iterable[Document | HasDocument], stream: TextIO) -> None:
    """Write a row for each person of each document, as it comes.

    Args:
        documents: A resolver's results, or annotated documents.
        stream: A new UTF-8 file gets a byte-order mark, without which Excel misreads accents.
    """
    if is_new_utf8_file(stream):
        stream.write("\ufeff")
    table = csv.DictWriter(stream, COLUMNS, lineterminator="\n")
    table.writeheader()
    for document, cast in casts(documents):
        for character in cast.characters:
            table.writerow({column: _as_text(cell) for column, cell in facts(character, document).items()})


def casts(documents: Iterable[Document | HasDocument]) -> Iterator[tuple[Document, Cast]]:
    """Each document with its cast, and a warning at the end if all were empty."""
    has_people = has_entities = False
    for document in map(document_of, documents):
        cast = Cast(document)
        has_people |= bool(cast.characters)
        has_entities |= document.entities is not None
        yield document, cast
    if not has_people:
        cause = "no entity has the type person, or he, she or I among its mentions"
        cause = cause if has_entities else "the input has no entities; `corefnn resolve` finds them"
        warnings.warn(f"found no people: {cause}", CorefnnWarning, stacklevel=3)


def facts(character: Character, document: Document) -> dict[str, str | int]:
    """A row of the table, and the attributes of a node in the network."""
    speech = {"quotations": len(character.speeches), "words_spoken": character.words_spoken}
    # Where nothing looked for speech, a count of 0 would say that everyone is silent.
    is_speech_known = document.quotations is not None or bool(document.turns)
    return {
        "name": character.name,
        "aliases": "; ".join(character.aliases),
        "pronouns": label(character.pronouns or ""),
        "mentions": len(character.mentions),
        **(speech if is_speech_known else {}),
        "first_appearance": min(character.places),
        "document": label(document.id),
    }


def _as_text(cell: str | int) -> str | int:
    return spreadsheet_text(cell) if isinstance(cell, str) else cell


def is_new_utf8_file(stream: TextIO) -> bool:
    try:
        stream.flush()
        status = os.fstat(stream.fileno())
    except OSError:  # a stream in memory
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size and codecs.lookup(stream.encoding).name == "utf-8"
