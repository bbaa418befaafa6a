"""How many third-person pronouns get the right name, a wrong one, or none.

One bad link can misname a whole chain of pronouns, which the usual metrics hardly notice.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from corefnn.document import Document, Entity, Mention
from corefnn.metrics.alignment import align
from corefnn.text import english
from corefnn.text.rewriting import Edit

Verdict = Literal["right", "wrong", "open"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "open")

_POSSESSIVE_ENDING = re.compile(r" ?['’]s?$")


def score_naming(pairs: Iterable[tuple[Document, Document]]) -> dict[str, float]:
    """The percentages ``right``, ``wrong`` and ``open`` of third-person pronouns, and the number of ``pronouns``.

    Args:
        pairs: Each annotated document, with a model's document for the same text.
    """
    tally = Counter(verdict for key, response in pairs for verdict in judge_pronouns(key, response).values())
    shares: dict[str, float] = {verdict: 100 * tally[verdict] / (tally.total() or 1) for verdict in VERDICTS}
    return shares | {"pronouns": tally.total()}


def judge_pronouns(key: Document, response: Document) -> dict[Mention, Verdict]:
    """A verdict on each third-person pronoun whose annotated entity also has a name or a description.

    It is right if the mention that its predicted entity's name comes from starts or ends with one of those phrases: in
    the same place, or elsewhere in the same words. It is open if that entity has no name or description, and otherwise
    wrong.
    """
    sources: dict[Mention, Mention | None] = {}
    for entity in align(key, response).entities or ():
        sources |= dict.fromkeys(entity.mentions, _source_of_name(key.text, entity))
    verdicts: dict[Mention, Verdict] = {}
    for pronoun, phrases in answers(key).items():
        if phrases:
            source = sources.get(pronoun)
            verdicts[pronoun] = "open" if source is None else "right" if phrases.name(source) else "wrong"
    return verdicts


def judge_edits(key: Document, edits: Iterable[Edit]) -> dict[Edit, bool]:
    """Whether each edit's name is right, by the same rule. The edits must be of the key's own text.

    Those of other pronouns, and those that name a group or a speaker, are left out.
    """
    by_start = {pronoun.start: phrases for pronoun, phrases in answers(key).items() if phrases}
    return {edit: by_start[edit.start].name(edit.source) for edit in edits if edit.source and edit.start in by_start}


class Phrases:
    """The names and descriptions of one annotated entity."""

    def __init__(self, text: str, phrases: list[Mention]) -> None:
        self._text, self._wordings = text, {_folded(text, phrase) for phrase in phrases}
        self._starts, self._ends = {phrase.start for phrase in phrases}, {phrase.end for phrase in phrases}

    def name(self, source: Mention) -> bool:
        """Whether a name that is taken from this mention is the entity's."""
        is_in_place = source.start in self._starts or source.end in self._ends
        return is_in_place or not self._wordings.isdisjoint(_edges(self._text, source))


def answers(key: Document) -> dict[Mention, Phrases | None]:
    """Each annotated third-person pronoun, with its entity's names and descriptions if it has any."""
    found: dict[Mention, Phrases | None] = {}
    for entity in key.entities or ():
        phrases = _phrases(key.text, entity)
        pronouns = (mention for mention in entity.mentions if is_third_person(_words(key.text, mention)))
        found |= dict.fromkeys(pronouns, Phrases(key.text, phrases) if phrases else None)
    return found


def is_third_person(word: str) -> bool:
    """Whether it is a form of he, she, it or they."""
    form = english.normal_form(word)
    return form in english.PERSONAL_PRONOUNS and english.PRONOUNS[form].person == 3


def _words(text: str, mention: Mention) -> str:
    return " ".join(text[mention.start : mention.end].split())


def _folded(text: str, mention: Mention) -> tuple[str, ...]:
    """Its words in lower case, without a possessive ending."""
    return tuple(_POSSESSIVE_ENDING.sub("", _words(text, mention)).lower().split())


def _edges(text: str, mention: Mention) -> list[tuple[str, ...]]:
    """Each run of words that it starts or ends with."""
    words = _folded(text, mention)
    return [edge for count in range(1, len(words) + 1) for edge in (words[:count], words[-count:])]


def _phrases(text: str, entity: Entity) -> list[Mention]:
    """Its names and descriptions: the mentions that have words and aren't pronouns."""
    forms = ((mention, english.normal_form(_words(text, mention))) for mention in entity.mentions)
    return [mention for mention, form in forms if form and form not in english.PRONOUNS]


def _source_of_name(text: str, entity: Entity) -> Mention | None:
    """The first phrase that is the entity's name, or failing that the first that holds it."""
    if english.normal_form(entity.name) in english.PRONOUNS:
        return None
    holding = [phrase for phrase in _phrases(text, entity) if entity.name in _words(text, phrase)]
    exact = [phrase for phrase in holding if _POSSESSIVE_ENDING.sub("", _words(text, phrase)) == entity.name]
    return next(iter(exact or holding), None)
