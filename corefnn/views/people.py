"""Which entities are people, and what they are called, where the document doesn't say."""

import re
from collections import Counter

from corefnn.document import Document, Entity
from corefnn.text import english
from corefnn.text.english.people import FIRST_PERSON as FIRST_PERSON
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.names import is_particle
from corefnn.views.display import label, words_of

PERSON_TYPES = {"person", "per"}

_WORD = re.compile(r"[^\W_]+")
_CAPITALIZED_MIDWAY = re.compile(r"[a-z] ([A-Z]\w+)")
_POSSESSIVE = re.compile(r" ?['’]s?$")


def people(document: Document) -> set[int]:
    """The positions of the entities that are people."""
    speakers = {quotation.speaker for quotation in document.quotations or ()}
    return {
        position
        for position, entity in enumerate(document.entities or ())
        if entity.mentions and _is_person(document, entity, speaks=position in speakers)
    }


def _is_person(document: Document, entity: Entity, speaks: bool) -> bool:
    if entity.type:
        return entity.type.lower() in PERSON_TYPES
    if speaks or entity.pronouns in ("he", "she"):
        return True
    pronouns = pronoun_counts(document, entity)
    return pronouns["I"] + pronouns["he"] + pronouns["she"] > pronouns["it"] + pronouns["they"]


def pronoun_counts(document: Document, entity: Entity) -> Counter[str]:
    """How many of its mentions are a form of ``I``, ``he``, ``she``, ``they``, ``it`` and the like."""
    words = (document.text[mention.start : mention.end].lower() for mention in entity.mentions)
    return Counter(PRONOUN_SETS.get(word, "I") for word in words if word in PRONOUN_SETS or word in FIRST_PERSON)


class Descriptions:
    """Aliases and pronouns: the document's own if it has any, and otherwise read off the mentions."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._has_aliases = any(entity.aliases for entity in document.entities or ())
        self._has_pronouns = any(entity.pronouns for entity in document.entities or ())
        lower_case = {word for word in _WORD.findall(document.text) if word.islower()}
        also_names = {word.lower() for word in _CAPITALIZED_MIDWAY.findall(document.text)}
        self._common_words = english.PERSONAL_PRONOUNS | (lower_case - also_names)

    def aliases(self, entity: Entity) -> list[str]:
        if self._has_aliases:
            return [label(alias) for alias in entity.aliases]
        wordings = Counter(_POSSESSIVE.sub("", label(words_of(self._document, m))) for m in entity.mentions)
        return [wording for wording, _ in wordings.most_common() if self._is_name(wording)]

    def pronouns(self, entity: Entity) -> str | None:
        if self._has_pronouns:
            return entity.pronouns
        counts = pronoun_counts(self._document, entity)
        del counts["I"]
        return counts.most_common(1)[0][0] if counts else None

    def _is_name(self, wording: str) -> bool:
        """Whether it is capitalized throughout, and not only because a sentence began with it."""
        words = _WORD.findall(wording)
        is_capitalized = all(word[0].isupper() or word == "of" or is_particle(word) for word in words)
        return bool(words) and is_capitalized and words[0].lower() not in self._common_words
