"""Changes a training piece at random, word for word, so that its annotation still holds."""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise

from corefnn.text import english
from corefnn.text.english.people import is_title
from corefnn.text.grammar import SemanticClass
from corefnn.trainers.tuned.config import Variation
from corefnn.trainers.tuned.examples import Example

_COUNTERPARTS = """
    he:she himself:herself man:woman men:women boy:girl boys:girls father:mother fathers:mothers son:daughter
    sons:daughters brother:sister brothers:sisters husband:wife husbands:wives uncle:aunt nephew:niece king:queen
    prince:princess duke:duchess gentleman:lady gentlemen:ladies sir:madam mr:mrs mr.:mrs. dad:mom papa:mamma
    grandfather:grandmother grandson:granddaughter grandpa:grandma boyfriend:girlfriend actor:actress widower:widow
    emperor:empress spokesman:spokeswoman chairman:chairwoman male:female"""
_OTHER_GENDER = {"him": "her", "his": "her", "her": "his", "hers": "his", "ms": "mr", "ms.": "mr."} | {
    word: other for pair in _COUNTERPARTS.split() for word, other in (pair.split(":"), pair.split(":")[::-1])
}
_AFTER_AN_OBJECT = re.compile(
    r"\W+|an?|the|this|that|some|to|of|in|on|at|by|for|from|with|into|about|as|and|but|or|if|when|how|what|so|up|down|"
    "out|off|over|away|again"
)


def varied(piece: Example, vary: Variation, chance: random.Random) -> Example:
    passage = piece.passage
    if chance.random() < vary.no_speakers:
        passage = replace(passage, speakers=[""] * len(passage))
    if chance.random() < vary.no_paragraphs:
        changes = [True, *(a != b for a, b in pairwise(passage.speakers))]
        passage = replace(passage, breaks=changes)
    if piece.is_english and not any(passage.speakers):
        if chance.random() < vary.other_genders:
            passage = replace(passage, words=with_other_genders(passage.words, chance))
        elif chance.random() < vary.other_names:
            passage = replace(passage, words=with_other_names(passage.words, chance))
    if chance.random() < vary.lower_case:
        passage = replace(passage, words=[word.lower() for word in passage.words])
    return replace(piece, passage=passage, original=piece.passage)


def with_other_names(words: list[str], chance: random.Random, *, same_gender: bool = True) -> list[str]:
    """Each first name becomes another, so that the model learns the text rather than its people."""
    inside_names = {  # New York
        word for before, word in pairwise(words) if before.istitle() and before.isalpha() and not is_title(before)
    }
    others = {
        word: chance.choice(_first_names()[gender if same_gender else 1 - gender][0])
        for word in dict.fromkeys(words)
        for gender, (_, known) in enumerate(_first_names())
        if word in known and word not in inside_names and word.lower() not in words
    }
    return [others.get(word, word) for word in words]


def with_other_genders(words: list[str], chance: random.Random) -> list[str]:
    """Men become women and women men, so that no pronoun is learnt from a job."""
    renamed = with_other_names(words, chance, same_gender=False)
    return [_of_other_gender(word, following) for word, following in pairwise([*renamed, "."])]


def _of_other_gender(word: str, following: str) -> str:
    form = word.lower()
    if form == "her" and _AFTER_AN_OBJECT.fullmatch(following.lower()):
        other = "him"
    elif word in ("Miss", "Lady", "Lord", "Sir") and following.istitle():
        return {"Miss": "Mr.", "Lady": "Lord"}.get(word, "Lady")
    elif not (other := _OTHER_GENDER.get(form, "")):
        return word
    return other.upper() if word.isupper() else other.capitalize() if word[0].isupper() else other


@cache
def _first_names() -> list[tuple[list[str], set[str]]]:
    """The men's and the women's, less those that are also common nouns or places."""
    plain = (
        [name.title() for name in names if 3 < len(name) < 9 and name.isascii() and _is_only_a_name(name)]
        for names in english.first_names()
    )
    return [(names, set(names)) for names in plain]


def _is_only_a_name(name: str) -> bool:
    return not is_title(name) and english.noun(name).semantic_class in (SemanticClass.UNKNOWN, SemanticClass.PERSON)
