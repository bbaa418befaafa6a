"""What a conversation keeps of its earlier turns. All of it is bounded, so no turn costs more for coming late."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from corefnn.document import Entity, Mention
from corefnn.text import english
from corefnn.text.english.people import is_pronoun, is_title

RECENT_TURNS = 16
RECENT_CHARACTERS = 1600
TURN_CHARACTERS = 1000
"""Of a longer turn, the start and the end are reread. The start usually names its topic."""
REMINDERS = 3
"""How many older sentences are reread for the recent turns' entities, and as many for the new turn's names."""
MOST_NAMES = 1000


@dataclass(frozen=True)
class Sentence:
    """A sentence of an earlier turn, with the white space after it."""

    turn: int
    start: int
    """Within its turn."""
    speaker: str
    text: str
    mentions: tuple[tuple[int, int, int], ...] = ()
    """The start and end of each within the sentence, and its entity's id."""


@dataclass(frozen=True)
class Known:
    """An entity's fullest name, and the sentence that gave it."""

    name: str
    is_proper: bool
    words: tuple[str, ...]
    """Those of its name that bring it back to mind, in lower case."""
    sentence: Sentence


@dataclass
class Memory:
    """Its fields are the saved format."""

    turns: int = 0
    next_id: int = 0
    recent: list[Sentence] = field(default_factory=list)
    known: dict[int, Known] = field(default_factory=dict)
    """By id, the most recently mentioned last."""

    def context(self, text: str) -> list[Sentence]:
        """What to read before new text: the recent sentences, and older ones that name what they or it speak of."""
        recent, words = set(self.recent), set(_words(text))
        in_play = {id for sentence in recent for _, _, id in sentence.mentions}
        older = [(id, known) for id, known in reversed(self.known.items()) if known.sentence not in recent]
        continued = (known.sentence for id, known in older if id in in_play)
        shared = [(len(words.intersection(known.words)), known.sentence) for _, known in older]
        recalled = (sentence for count, sentence in sorted(shared, key=lambda pair: -pair[0]) if count)
        chosen = {*recent, *islice(continued, REMINDERS), *islice(recalled, REMINDERS)}
        return sorted(chosen, key=lambda sentence: (sentence.turn, sentence.start))

    def identify(self, entities: Sequence[Entity], earlier: dict[Mention, int]) -> list[int]:
        """Each entity's id: the one that most of its mentions had when they were first read, or else a new one."""
        votes: Counter[tuple[int, int]] = Counter()
        for index, entity in enumerate(entities):
            is_named = any(map(_is_phrase, entity.mentions))
            for mention in filter(earlier.__contains__, entity.mentions):
                if _is_phrase(mention):
                    votes[index, earlier[mention]] += len(earlier)  # one name outvotes any number of pronouns
                elif not (is_named and earlier[mention] in self.known):
                    votes[index, earlier[mention]] += 1
        ids: dict[int, int] = {}
        for (index, id), _ in votes.most_common():
            if index not in ids and id not in ids.values():
                ids[index] = id
        for index in range(len(entities)):
            if index not in ids:
                ids[index], self.next_id = self.next_id, self.next_id + 1
        return [ids[index] for index in range(len(entities))]

    def note(self, id: int, entity: Entity, mention: Mention, sentence: Sentence) -> None:
        """Remember that a new sentence mentions an entity, and the sentence too if it gives a fuller name."""
        known = self.known.pop(id, None)
        spelt = " ".join(mention.text.split())
        proper = [name for name in entity.aliases if name in spelt]
        name = max(proper, key=len) if proper else entity.name
        is_fuller = known is None or (proper and (not known.is_proper or len(name) > len(known.name)))
        if is_fuller and name in spelt and _is_phrase(mention):
            telling = (word for word in name.split() if proper or not word.islower())
            known = Known(name, bool(proper), tuple(_words(" ".join(telling))), sentence)
        if known:
            self.known[id] = known

    def end_turn(self, sentences: list[Sentence]) -> None:
        """Take in a turn's sentences, and forget what is no longer needed."""
        self.turns += 1
        head = _within(sentences, TURN_CHARACTERS // 2)
        rest = TURN_CHARACTERS - sum(len(sentence.text) for sentence in head)
        self.recent += [*head, *reversed(_within(sentences[len(head) :][::-1], rest))]
        latest = [sentence for sentence in reversed(self.recent) if sentence.turn >= self.turns - RECENT_TURNS]
        self.recent = _within(latest, RECENT_CHARACTERS)[::-1]
        in_play = {id for sentence in self.recent for _, _, id in sentence.mentions}
        kept = [(id, known) for id, known in self.known.items() if known.words or id in in_play]
        self.known = dict(kept[-MOST_NAMES:])


def _within(sentences: Iterable[Sentence], characters: int) -> list[Sentence]:
    sentences = list(sentences)
    totals = accumulate(len(sentence.text) for sentence in sentences)
    return [sentence for sentence, total in zip(sentences, totals, strict=True) if total <= characters]


def _is_phrase(mention: Mention) -> bool:
    return not is_pronoun(english.normal_form(mention.text))


def _words(text: str) -> Iterator[str]:
    words = re.findall(r"\w\w+", text.casefold())
    return (word for word in words if not (word in english.DETERMINERS or word in ("of", "and") or is_title(word)))
