"""Keeps each recurring name in one entity, and different characters out of one entity, however long the text.

Models link locally, so in a novel one wrong pronoun between two names would merge two characters for good.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from corefnn.parsed.attributes import Mentions
from corefnn.parsed.syntax.mentions import Description
from corefnn.text.grammar import Gender, SemanticClass
from corefnn.text.names import Name, titles_clash

_RECURRING = 8
"""The uses that make a name a character's. A rarer one is left to the model, which judges it better than
these rules do, and is only kept from someone who is plainly another."""


@dataclass
class _Identity:
    """The names that an entity has had so far, and the gender that they imply."""

    names: set[Name] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    gender: int = Gender.UNKNOWN
    is_person: bool = False

    def admits(self, name: Name, gender: int, is_person: bool) -> bool:
        if not self.names or not (self.is_person or is_person):
            return True
        if {self.gender, gender} == {Gender.MALE, Gender.FEMALE}:
            return False
        if any(titles_clash(name.title, other.title) for other in self.names):
            return False
        return self.words <= set(name.words) or {name.words[0], name.words[-1]} <= self.words

    def is_someone_else(self, name: Name) -> bool:
        clash = any(titles_clash(name.title, other.title) for other in self.names)
        return self.is_person and (clash or self.words.isdisjoint(name.words))


def enforce(antecedents: list[int], description: Description) -> list[int]:
    """Reroute the links of names, left to right; all other links stay."""
    m = Mentions(*description.table.T)
    genders, people = m.gender.tolist(), (m.semantic_class == SemanticClass.PERSON).tolist()
    keys = m.string.tolist()
    # Parsers often take a rare name for a firm's, so a last word that is no common noun will do as a surname.
    unlisted = (m.noun_class == 0) & np.isin(m.semantic_class, (SemanticClass.UNKNOWN, SemanticClass.ORGANIZATION))
    uses = Counter(name.words for name in description.names if name)
    by_surname: dict[str, int] = {}
    antecedents, entities = list(antecedents), list(range(len(antecedents)))
    identities: dict[int, _Identity] = {}
    last_use: dict[object, int] = {}
    for mention, name in enumerate(description.names):
        if name is not None:
            key = name if people[mention] else keys[mention]
            chosen, is_full = entities[antecedents[mention]], bool(name.title) or len(name.words) > 1
            if uses[name.words] >= _RECURRING:
                if key in last_use:
                    if entities[last_use[key]] != chosen:
                        antecedents[mention] = last_use[key]
                elif not identities.get(chosen, _Identity()).admits(name, genders[mention], people[mention]):
                    antecedents[mention] = mention
            elif (
                people[mention]
                and (is_full or genders[mention] in (Gender.MALE, Gender.FEMALE))
                and m.person[antecedents[mention]] == 3  # a link to "I" or "you" rests on the speaker, which is surer
                and identities.get(chosen, _Identity()).is_someone_else(name)
            ):
                antecedents[mention] = last_use.get(key, mention)
            if len(name.words) > 1 and (people[mention] or unlisted[mention]):
                by_surname[name.words[-1]] = mention
            elif antecedents[mention] == mention and len(name.words) == 1 and name.words[0] in by_surname:
                full = by_surname[name.words[0]]
                if identities[entities[full]].admits(name, genders[mention], True):
                    antecedents[mention] = full
            last_use[key] = last_use[keys[mention]] = mention
            identity = identities.setdefault(entities[antecedents[mention]], _Identity())
            identity.names.add(name)
            identity.words.update(name.words)
            identity.is_person |= people[mention]
            if is_full:  # the gender of a lone name is only a guess
                identity.gender = identity.gender or genders[mention]
        entities[mention] = entities[antecedents[mention]]
    return antecedents
