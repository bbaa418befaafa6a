"""What is known of an entity: in one document, or summed over all of its documents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corefnn.index.names import parts

PERSON, ORGANIZATION, PLACE = "person", "organization", "place"

Fact = tuple[str, str, int]
"""A field of a profile, a value and its count."""


@dataclass
class Profile:
    """Only counts, so that a document's share can be added and taken away again."""

    names: Counter[str] = field(default_factory=Counter)
    """The fullest name in each document."""
    aliases: Counter[str] = field(default_factory=Counter)
    """Every name, by its mentions."""
    types: Counter[str] = field(default_factory=Counter)
    sure_types: Counter[str] = field(default_factory=Counter)
    """Those that a title, a legal form, a pronoun or a description bears out."""
    genders: Counter[str] = field(default_factory=Counter)
    regions: Counter[str] = field(default_factory=Counter)
    """For a town: "texas" after "Paris, Texas"."""
    apart: Counter[str] = field(default_factory=Counter)
    """The keys of the names of its parents and subsidiaries."""

    @classmethod
    def of(cls, facts: Iterable[Fact]) -> "Profile":
        profile = cls()
        for kind, value, count in facts:
            getattr(profile, kind)[value] += count
        return profile

    def facts(self) -> Iterator[Fact]:
        return ((kind, value, count) for kind, counts in vars(self).items() for value, count in counts.items())

    @property
    def type(self) -> str | None:
        if len(counts := self.sure_types or self.types) == 1:
            return next(iter(counts))
        return max(counts, key=lambda type: (counts[type], self.types[type], type == ORGANIZATION, type), default=None)

    @property
    def name(self) -> str:
        """The name that most documents give in full. An acronym, a surname or an address comes after any other."""

        def rank(name: str) -> tuple[bool, bool, int, int, int, str]:
            own = parts(name)
            is_short = len(own.words) == 1 and self.type == PERSON
            is_abbreviated = name.isupper() or len(name) < len(own.key) or name.endswith(".com")
            return not is_short, not is_abbreviated, self.names[name], len(own.key), len(name), name

        return max(self.names.keys() | {name for name in self.aliases if name.upper() in self.names}, key=rank)


class Referent(NamedTuple):
    """A named entity of one document."""

    profile: Profile
    mentions: list[tuple[int, int, str]]
    """The start, end and text of each, in text order."""
    roles: frozenset[str]
    """The words that describe a person: "dentist", "leeds"."""
    same_as: str

    @property
    def name(self) -> str:
        return next(iter(self.profile.names))
