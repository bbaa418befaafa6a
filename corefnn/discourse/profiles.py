"""What each mention's own words and tags say of it."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from corefnn.discourse import TaggedText
from corefnn.scores import Partition
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.english.people import (
    EPITHETS,
    KIN,
    is_form_of_address,
    is_pronoun,
    is_title,
    pronoun_gender,
    without_epithets,
)
from corefnn.text.grammar import Gender, Kind, Number, SemanticClass
from corefnn.text.names import HYPHENS, Declared, Name, declaration, folded, in_text, is_name_part
from corefnn.text.wording import Phrase

ENTITY_TYPES = {
    SemanticClass.PERSON: "person",
    SemanticClass.ORGANIZATION: "organization",
    SemanticClass.LOCATION: "place",
}
_ONLY_FOR_PEOPLE = english.EXCLUSIVE_TITLES | {"ms", "sir", "lady", "dr"}
_POSSIBLE_PERSON = 0.08
_ENDS_CONJUNCT = frozenset({"case", "acl", "nmod", "mark", "appos"})
_FOREIGN_PRONOUNS = {
    "de": ("er ihn", ""),
    "es": ("él", "ella"),
    "fr": ("il", "elle"),
    "it": ("lui egli", "ella"),
    "ja": ("彼", "彼女"),
    "ko": ("", "그녀"),
    "nl": ("hij hem", "haar"),
    "pt": ("ele dele", "ela dela"),
    "ru": ("он", "она её ее ей неё нее ней"),
    "zh": ("他", "她"),
}
"""The forms that can only be "he", and only "she". They serve ``--names`` alone, since things have genders too."""


class TypeScores(NamedTuple):
    names: Sequence[str]
    probabilities: np.ndarray  # [M, names]


class Profile(NamedTuple):
    phrase: Phrase
    head: int
    """The word that it hangs from. For a name, the phrase's own head is its last word instead."""
    type: str = ""
    number: Number = Number.UNKNOWN
    relation: str = ""
    gender: Gender = Gender.UNKNOWN
    """By its pronoun, title or noun, or as the user declared it."""
    is_declared: bool = False
    is_epicene: bool = False
    """Whether it is "they", "xe" or the like."""
    is_zero: bool = False
    """Whether it is a dropped subject, for which its verb stands."""
    name: Name | None = None
    """A person's."""
    same_as: str = ""
    """The entity that the user declared it to be."""
    relative: str = ""
    """The relative that it describes: "father" for "her poor papa"."""
    may_be_person: bool = False
    """For a name. One that the network doesn't know is often typed as a place's or a firm's."""

    @property
    def is_pronoun(self) -> bool:
        return self.phrase.kind == Kind.PRONOUN

    @property
    def is_speaker(self) -> bool:
        """Whether it is "I"."""
        return self.phrase.person == 1 and self.number == Number.SINGULAR

    @property
    def is_addressee(self) -> bool:
        """Whether it is "you", or a word such as "madam" that is said to someone."""
        return self.phrase.person == 2 or (self.relation == "vocative" and self.type == "person" and not self.name)


class Profiler:
    """Profiles English mentions from their words' tags and relations."""

    def __init__(self, text: TaggedText, declared: Declared) -> None:
        self.words, self.tags, self.relations, self.declared = (
            text.words,
            text.tags,
            text.relations,
            in_text(declared, text.words, text.tags),
        )

    def __call__(self, spans: Sequence[tuple[int, int, int]], types: TypeScores) -> list[Profile]:
        """``spans`` has each mention's start, end and head."""
        chances = types.probabilities[:, types.names.index("person")].tolist()
        return [
            self._pronoun(*span) or self._phrase(*span, type, chance)
            for span, type, chance in zip(spans, self._types(spans, types), chances, strict=True)
        ]

    def _types(self, spans: Sequence[tuple[int, int, int]], scores: TypeScores) -> list[str]:
        """The likeliest, except that a name is a person's everywhere if it has a title or mostly is."""
        types = [scores.names[type] for type in scores.probabilities.argmax(1).tolist()]
        uses: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for mention, (start, end, head) in enumerate(spans):
            if self.tags[head] == "NNP":
                uses[tuple(self.words[slice(*self._name_around(start, end, head))])].append(mention)
        for name, mentions in uses.items():
            is_titled = len(name) > 1 and english.normal_form(name[0]) in _ONLY_FOR_PEOPLE
            if is_titled or 2 * sum(types[mention] == "person" for mention in mentions) >= len(mentions):
                for mention in mentions:
                    types[mention] = "person"
        return types

    def _pronoun(self, start: int, end: int, head: int) -> Profile | None:
        word, tag = self.words[head], self.tags[head]
        form = english.normal_form(word)
        known = english.PRONOUNS.get(form)
        is_acronym = len(word) > 1 and word.isupper() and tag not in penn.PRONOUNS
        is_verb = form == "'s" and self.words[head - 1].lower() != "let"
        if not is_pronoun(form) or is_acronym or is_verb or (end - start > 1 and not self._is_emphasized(head, end)):
            return None
        if not known and tag in penn.PROPER_NOUNS and self.relations[head] == "flat":
            return None
        number = known.number if known else Number.SINGULAR
        phrase = Phrase(
            start,
            end,
            head,
            Kind.PRONOUN,
            person=known.person if known else 3,
            plural=number == Number.PLURAL,
            possessive=tag == "PRP$" or form in english.POSSESSIVE_PRONOUNS,
            reflexive=form.endswith(english.REFLEXIVE_ENDINGS),
        )
        gender, is_epicene = pronoun_gender(form)
        return Profile(phrase, head, "", number, self.relations[head], gender, is_epicene=is_epicene)

    def _is_emphasized(self, head: int, end: int) -> bool:
        """As in "we all" and "he himself", unlike "he and his wife"."""
        return self.tags[head] == "PRP" and end - head <= 2

    def _phrase(self, start: int, end: int, head: int, type: str, person_chance: float) -> Profile:
        tag, relation, after_head = self.tags[head], self.relations[head], self.relations[head + 1 : end]
        has_conjunct = "conj" in after_head and "cc" in after_head
        coordinated = has_conjunct and _ENDS_CONJUNCT.isdisjoint(after_head[: after_head.index("conj")])
        first, stop = self._name_around(start, end, head)
        traits = None if coordinated else declaration(self.declared, self.words[first:stop])
        is_described = traits and (traits.gender or traits.semantic_class or not traits.same_as)
        is_name = bool(traits) or tag in penn.PROPER_NOUNS
        kind = Kind.NAME if is_name else Kind.OTHER if tag.startswith("VB") else Kind.NOMINAL

        plural = coordinated or (not traits and self.tags[stop - 1 if is_name else head] in penn.PLURAL_NOUNS)
        number = (
            Number.PLURAL if plural else Number.SINGULAR if tag in penn.NOUNS and not has_conjunct else Number.UNKNOWN
        )
        if traits:
            is_gendered = traits.gender in (Gender.MALE, Gender.FEMALE)
            type = ENTITY_TYPES.get(traits.semantic_class, "person" if is_gendered else type)
        is_person = type == "person" and not plural
        name = self._name(first, stop) if is_name and is_person else None
        title = name.title if name else english.normal_form(self.words[head]) if is_person else ""
        gender = english.title_gender(title) if name else english.NOUN_GENDERS.get(title, Gender.UNKNOWN)
        if traits and is_described:
            gender = traits.gender or (gender if type == "person" else Gender.NEUTER)

        phrase = Phrase(
            start,
            end,
            stop - 1 if is_name else head,  # a name is known by its last word, though trees hang it from its first
            kind,
            plural=plural,
            possessive=end - start > 1 and self.tags[end - 1] == "POS",
            coordinated=coordinated,
            predicative=relation == "appos" or "cop" in self.relations[max(start - 2, 0) : start],
            demonym=self.tags[start] == "JJ" and self.words[start].endswith(("an", "ese", "ish", "ch", "i")),
        )
        is_in_law = self.words[head + 1 : head + 2] == ["-"]
        return Profile(
            phrase,
            head,
            type,
            number,
            relation,
            gender,
            is_declared=bool(is_described and gender),
            name=name,
            same_as=traits.same_as if traits else "",
            relative="" if name or is_in_law else KIN.get(title, ""),
            may_be_person=is_name and not traits and person_chance >= _POSSIBLE_PERSON,
        )

    def _name_around(self, start: int, end: int, head: int) -> tuple[int, int]:
        """The run of a name's words that holds the head."""

        def belongs(word: int) -> bool:
            return self.tags[word] in penn.PROPER_NOUNS or (is_name_part(self.words[word]) and self.tags[word] != "DT")

        first, stop = head, head + 1
        while first > start and belongs(first - 1):
            first -= 1
        while stop < end and belongs(stop):
            stop += 1
        while stop - 1 > head and not self.words[stop - 1][0].isalpha():
            stop -= 1
        return first, stop

    def _name(self, first: int, stop: int) -> Name | None:
        """Whatever comes before its last title is left out. A bare form of address, such as "Mother", is no name."""
        titles = [word for word in range(first, stop - 1) if self._is_title(word)]
        title = english.normal_form(self.words[titles[-1]]) if titles else ""
        words = [word for word in self.words[titles[-1] + 1 if titles else first : stop] if word not in HYPHENS]
        words = words if title else without_epithets(words)
        parts = tuple(folded(" ".join(words)).split())
        is_bare = not title and len(words) == 1 and is_form_of_address(words[0])
        return Name(title, parts) if parts and not is_bare else None

    def _is_title(self, word: int) -> bool:
        form = english.normal_form(self.words[word])
        is_first_name = len(form) == 1 or english.first_name_gender(form)  # or its initial
        is_office = self.relations[word] == "nmod:desc" and not is_first_name and form not in EPITHETS
        return is_title(form) or is_office


class ForeignProfiler(Profiler):
    """Outside English, our lists of pronouns, titles and nicknames would mislead."""

    def __init__(self, text: TaggedText, declared: Declared, language: str, zeros: Set[int]) -> None:
        """``zeros`` are the verbs whose subjects are dropped."""
        super().__init__(text, declared)
        forms = _FOREIGN_PRONOUNS.get(language, ()) if declared else ()
        pairs = zip((Gender.MALE, Gender.FEMALE), forms, strict=False)
        self._genders, self._zeros = {form: gender for gender, own in pairs for form in own.split()}, zeros

    def _pronoun(self, start: int, end: int, head: int) -> Profile | None:
        gender = self._genders.get("".join(self.words[start:end]).lower(), Gender.UNKNOWN)
        if not (gender or (end - start == 1 and (start in self._zeros or self.tags[head] in penn.PRONOUNS))):
            return None
        phrase = Phrase(start, end, head, Kind.PRONOUN, possessive=self.tags[head] == "PRP$")
        return Profile(phrase, head, relation=self.relations[head], gender=gender)

    def _phrase(self, start: int, end: int, head: int, type: str, person_chance: float) -> Profile:
        """With no name to compare: many languages inflect theirs."""
        profile = super()._phrase(start, end, head, type, person_chance)
        gender = profile.gender if profile.is_declared else Gender.UNKNOWN
        return profile._replace(name=None, number=Number.UNKNOWN, gender=gender)


def entity_types(scores: TypeScores, profiles: Sequence[Profile], partition: Partition) -> list[str]:
    """The type of each mention's entity: the likeliest over all its mentions, among which a name counts most."""
    votes = scores.probabilities.copy()
    for mention, profile in enumerate(profiles):
        if profile.is_declared or profile.name:
            votes[mention, scores.names.index(profile.type)] += 100 if profile.is_declared else 1
    totals = np.zeros_like(votes)
    np.add.at(totals, partition.labels, votes)
    return [scores.names[type] for type in totals.argmax(1)[partition.labels].tolist()]
