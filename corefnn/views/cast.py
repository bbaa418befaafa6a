"""A document's characters, each with their mentions and what they say."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from corefnn.document import Document, Entity, Mention, Span
from corefnn.views.people import FIRST_PERSON, Descriptions, people
from corefnn.views.roster import label, words_of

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


class Speech(NamedTuple):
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
        turns = [Speech(turn.start, turn.end, self._labelled(turn.speaker)) for turn in document.turns]
        self._add_entities(sorted(turns, key=_outermost_first))
        quotations = [
            Speech(each.start, each.end, self._speaker(each.speaker, each.speaker_name))
            for each in document.quotations or ()
        ]
        self.speeches = sorted(turns + quotations, key=_outermost_first)
        self._add_speeches()
        characters = dict.fromkeys(c for c in (*self._by_entity.values(), *self._by_label.values()) if c.places)
        self.characters = sorted(characters, key=lambda each: (-len(each.places), min(each.places)))
        """The most prominent first."""

    def _labelled(self, name: str) -> Character:
        return self._by_label.setdefault(label(name).casefold(), Character(label(name)))

    def _speaker(self, entity: int | None, name: str | None) -> Character | None:
        if entity is not None:
            return self._by_entity.get(entity)
        return self._labelled(name) if name else None

    def _add_entities(self, turns: list[Speech]) -> None:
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


def outermost(speeches: list[Speech]) -> list[Speech]:
    """Those of the ordered speeches that aren't reported inside another."""
    found: list[Speech] = []
    for speech in speeches:
        if not found or speech.end > found[-1].end:
            found.append(speech)
    return found


def _outermost_first(speech: Speech) -> tuple[int, int]:
    return speech.start, -speech.end


def _who_says_i(document: Document, turns: list[Speech]) -> dict[int, Character]:
    """By an entity's position, the speaker in whose turns most of its unquoted "I", "me" and "my" lie."""
    quoted = outermost(sorted((Speech(q.start, q.end, None) for q in document.quotations or ()), key=_outermost_first))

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


def _around(mention: Mention, speeches: list[Speech]) -> Speech | None:
    latest = bisect_right(speeches, mention.start, key=lambda speech: speech.start) - 1
    return speeches[latest] if latest >= 0 and mention.start < speeches[latest].end else None
