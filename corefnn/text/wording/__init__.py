"""How a mention reads: what is needed to name an entity after it, or to put another phrase in its place.

It is worked out from words and tags alone, so that it serves every engine. Positions are tokens.
"""

from typing import NamedTuple

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Kind, SemanticClass
from corefnn.text.wording.as_name import AsName, as_name
from corefnn.text.wording.parts import is_list
from corefnn.text.wording.phrases import Phrase, Tagged
from corefnn.text.wording.rivals import agreeing_nouns
from corefnn.text.wording.slots import Slot, slot

__all__ = ["AsName", "Phrase", "Slot", "Tagged", "Wording", "wording"]


class Wording(NamedTuple):
    kind: int
    pronoun: str
    """Its normal form if it is a personal pronoun, and otherwise empty."""
    plural: bool
    predicative: bool
    name: AsName
    slot: Slot | None
    """None where another phrase would read wrongly in its place."""
    rivals: tuple[int, ...] = ()
    """For a third-person pronoun, the nouns shortly before it that agree with it."""

    @property
    def third_person_pronoun(self) -> bool:
        return bool(self.pronoun) and english.PRONOUNS[self.pronoun].person == 3


def wording(text: Tagged, phrase: Phrase) -> Wording:
    if phrase.kind == Kind.OTHER and _is_one_word_heading(text, phrase):
        phrase = phrase._replace(kind=Kind.NAME)
    if text.tag(phrase.head) == "CC" and phrase.start < phrase.head < phrase.end - 1:  # a list, headed by its "and"
        is_name = text.tags[phrase.head - 1] in penn.PROPER_NOUNS
        phrase = phrase._replace(head=phrase.head - 1, kind=Kind.NAME if is_name else Kind.NOMINAL, coordinated=True)
    elif phrase.kind in (Kind.NAME, Kind.NOMINAL) and is_list(text, phrase):
        phrase = phrase._replace(coordinated=True)
    form = text.form(phrase.head)
    pronoun = form if phrase.kind == Kind.PRONOUN and form in english.PERSONAL_PRONOUNS else ""
    naming = _name_in_apposition(text, phrase) or phrase
    name = as_name(text, naming)
    plural = phrase.plural or phrase.coordinated or form in usage.UNMARKED_PLURALS
    rivals = agreeing_nouns(text, phrase.head) if pronoun else ()
    return Wording(naming.kind, pronoun, plural, phrase.predicative, name, slot(text, phrase, name), rivals)


def _name_in_apposition(text: Tagged, phrase: Phrase) -> Phrase | None:
    """The "Ana Ruiz" of "its director, Ana Ruiz". In "the mayor of Paris, Texas" the comma comes later."""
    start, end = phrase.head + 2, phrase.end - (text.tags[phrase.end - 1] == ",")
    if (
        phrase.kind != Kind.NOMINAL
        or phrase.plural
        or phrase.coordinated
        or start >= end
        or text.words[start - 1] != ","
    ):
        return None
    if english.noun(text.form(phrase.head)).semantic_class != SemanticClass.PERSON:
        return None
    is_name = all(tag == "NNP" for tag in text.tags[start:end])
    return phrase._replace(start=start, end=end, head=end - 1, kind=Kind.NAME) if is_name else None


def _is_one_word_heading(text: Tagged, phrase: Phrase) -> bool:
    """With no sentence around it, a tagger takes many a name for a verb."""
    neighbours = [text.sentences[token] for token in (phrase.start - 1, phrase.start + 1) if text.word(token)]
    return text.is_capitalized(phrase.start) and text.sentences[phrase.start] not in neighbours
