"""How a mention reads: what is needed to name an entity after it, or to put another phrase in its place."""

from collections.abc import Sequence
from typing import NamedTuple

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.grammar import Kind


class Wording(NamedTuple):
    kind: int
    third_person_pronoun: bool
    replaceable: bool
    """False where a name would read wrongly: verbs, reflexives, appositives and predicates."""
    possessive: bool
    plural: bool
    name_end: int
    """The character at which it ends, less any possessive ending, aside or relative clause."""
    keeps_capital: bool
    """Whether its first letter stays as it is when it moves into the middle of a sentence."""
    needs_capital: bool
    """Whether a phrase put in its place must begin with a capital."""
    clitic_end: int
    clitic: str
    """The full form of a contraction after it that only a pronoun can carry, as in "they're"."""


class Tagged(NamedTuple):
    """A document's tokens, with one entry per token in every list."""

    words: Sequence[str]
    tags: Sequence[str]
    """Penn Treebank tags."""
    offsets: Sequence[Span]
    sentences: Sequence[int]
    """The number of each token's sentence."""


class Phrase(NamedTuple):
    """What an engine knows of one mention. Positions are tokens."""

    start: int
    end: int
    head: int
    kind: int
    """A `Kind`."""
    person: int = 3
    plural: bool = False
    possessive: bool = False
    reflexive: bool = False
    coordinated: bool = False
    predicative: bool = False
    """Whether it describes another mention, as an appositive or a predicate."""
    demonym: bool = False
    """Whether it begins with a word such as "French", which is no proper noun but keeps its capital."""


def wording(text: Tagged, phrase: Phrase) -> Wording:
    is_pronoun = phrase.kind == Kind.PRONOUN
    third_person = is_pronoun and phrase.person == 3
    opens = _opens_sentence(text, phrase.start)
    clitic = _full_form(text, phrase.end) if is_pronoun else ""
    return Wording(
        kind=phrase.kind,
        third_person_pronoun=third_person and _form(text, phrase.head) in english.PERSONAL_PRONOUNS,
        replaceable=phrase.kind != Kind.OTHER and not phrase.reflexive and (is_pronoun or not phrase.predicative),
        possessive=phrase.possessive,
        plural=phrase.plural,
        name_end=_name_end(text, phrase),
        keeps_capital=not opens or _has_own_capital(text, phrase),
        needs_capital=text.words[phrase.start][:1].isupper() and (opens or third_person),
        clitic_end=text.offsets[phrase.end][1] if clitic else 0,
        clitic=clitic,
    )


def inflect(name: str, source: Wording, target: Wording, apostrophe: str) -> str:
    """An entity's name, taken from the source mention, as it must read in the target's place."""
    if target.needs_capital:
        name = name[:1].upper() + name[1:]
    elif not source.keeps_capital:
        name = name[:1].lower() + name[1:]
    if target.possessive:
        name += apostrophe if source.plural and name.endswith("s") else f"{apostrophe}s"
    return f"{name} {target.clitic}" if target.clitic else name


def _form(text: Tagged, token: int) -> str:
    return english.normal_form(text.words[token])


def _name_end(text: Tagged, phrase: Phrase) -> int:
    end = phrase.end
    if end - phrase.start > 1 and _form(text, end - 1) in english.POSSESSIVE_ENDINGS:
        end -= 1
    if not phrase.coordinated:
        end = next((token for token in range(phrase.head + 1, end) if text.tags[token] in penn.ASIDE_STARTS), end)
    return text.offsets[end - 1][1]


def _full_form(text: Tagged, token: int) -> str:
    """The contraction at this token written out, or "" if there is none."""
    if token >= len(text.words):
        return ""
    following = text.tags[token + 1 : token + 3]
    before_participle = "VBN" in following and "VB" not in following
    full_forms = english.FULL_FORMS_BEFORE_PARTICIPLE if before_participle else english.FULL_FORMS
    return full_forms.get(_form(text, token), "")


def _opens_sentence(text: Tagged, token: int) -> bool:
    """Whether the token is the first of a sentence or of a quotation."""
    return token == 0 or text.sentences[token - 1] != text.sentences[token] or text.tags[token - 1] == "``"


def _has_own_capital(text: Tagged, phrase: Phrase) -> bool:
    """Whether its first word would have its capital anywhere in a sentence."""
    rest = text.words[phrase.start][1:]
    proper = text.tags[phrase.start] in penn.PROPER_NOUNS or (phrase.kind == Kind.NAME and phrase.start == phrase.head)
    return proper or phrase.demonym or rest != rest.lower()
