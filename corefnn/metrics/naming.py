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

Verdict = Literal["right", "wrong", "open"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "open")

_POSSESSIVE_ENDING = re.compile(r" ?['’]s?$")


def score_naming(pairs: Iterable[tuple[Document, Document]]) -> dict[str, float]:
    """The percentages ``right``, ``wrong`` and ``open`` over (key, response) pairs, and the number of ``pronouns``."""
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
    for entity in key.entities or ():
        phrases = _phrases(key.text, entity)
        starts, ends = {phrase.start for phrase in phrases}, {phrase.end for phrase in phrases}
        wordings = {_folded(key.text, phrase) for phrase in phrases}
        for mention in entity.mentions:
            if not (phrases and is_third_person(_words(key.text, mention))):
                continue
            if (source := sources.get(mention)) is None:
                verdicts[mention] = "open"
            elif source.start in starts or source.end in ends or not wordings.isdisjoint(_edges(key.text, source)):
                verdicts[mention] = "right"
            else:
                verdicts[mention] = "wrong"
    return verdicts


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
