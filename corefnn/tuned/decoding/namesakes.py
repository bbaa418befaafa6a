"""Finds the last use of a name that lies too far back for the network to judge."""

from collections.abc import Iterator, Sequence

from corefnn.text.english.people import Likeness, likeness
from corefnn.text.grammar import Kind
from corefnn.text.names import Name
from corefnn.tuned.decoding.profiles import Profile

_FAR = 200
"""In mentions."""
_LASTING = ("place", "organization")
"""Unlike "Monday", their names keep their meaning."""


class Namesakes:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._people: dict[str, tuple[int, Name]] = {}  # by each word of the name
        self._others: dict[tuple[str, ...], int] = {}

    def add(self, mention: int, profile: Profile) -> None:
        if profile.name:
            self._people |= dict.fromkeys(profile.name.words, (mention, profile.name))
        elif words := self._other_name(profile):
            self._others[words] = mention

    def far_before(self, mention: int, profile: Profile) -> Iterator[int]:
        if name := profile.name:
            for other, its_name in filter(None, map(self._people.get, name.words)):
                if mention - other > _FAR and likeness(name, its_name) >= Likeness.COMPATIBLE:
                    yield other
        elif mention - (other := self._others.get(self._other_name(profile), mention)) > _FAR:
            yield other

    def _other_name(self, profile: Profile) -> tuple[str, ...]:
        phrase = profile.phrase
        is_name = phrase.kind == Kind.NAME and profile.type in _LASTING
        return tuple(self._words[phrase.start : phrase.end - phrase.possessive]) if is_name else ()
