"""What a mention's place asks of a name that is put there: a capital, a possessive ending, a verb that agrees."""

from typing import NamedTuple

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Kind
from corefnn.text.wording.as_name import AsName
from corefnn.text.wording.idioms import is_fixed, is_part_of_word
from corefnn.text.wording.phrases import Phrase, Tagged

_FARTHEST_VERB = 40


class Verb(NamedTuple):
    """A verb that may have to change with its subject, and its full forms after a singular and a plural name."""

    token: int
    singular: str
    plural: str


class Slot(NamedTuple):
    end: int
    """The token after those that are replaced."""
    possessive: bool
    needs_capital: bool
    shouted: bool = False
    verb: Verb | None = None
    takes_singular: bool = True
    """False where the sentence has plural forms that we don't change, as in "Are they all here?"."""


def slot(text: Tagged, phrase: Phrase, name: AsName) -> Slot | None:
    """None where a name would read wrongly: for verbs, reflexives, appositives, predicates and fixed phrases."""
    if phrase.kind == Kind.OTHER or phrase.reflexive:
        return None
    return _pronoun_slot(text, phrase) if phrase.kind == Kind.PRONOUN else _noun_slot(text, phrase, name)


def _noun_slot(text: Tagged, phrase: Phrase, name: AsName) -> Slot | None:
    """An aside after the phrase stays. One with a clause or a long tail stays whole, as its words would be lost."""
    if phrase.predicative or not name.usable or name.start > phrase.start or _is_fragment(text, phrase):
        return None
    capital = text.is_capitalized(phrase.start) and text.opens_sentence(phrase.start)
    if name.end == phrase.end:
        return Slot(phrase.end, False, capital)
    if phrase.possessive and name.end == phrase.end - 1:
        return Slot(phrase.end, True, capital)
    return Slot(name.end, False, capital) if text.tags[name.end] in (",", "-LRB-") else None


def _is_fragment(text: Tagged, phrase: Phrase) -> bool:
    """Whether it is only a part of a phrase, as in "the Oslo office", "Python 3.12" and "Oslo/Bergen"."""
    last = phrase.end - 1
    if is_part_of_word(text, phrase.start, phrase.end) or (text.form(last) == "'" and text.word(last - 1)[-1:] != "s"):
        return True
    is_modifier = not phrase.possessive and text.tag(phrase.end) in penn.NOUNS | {"CD"}
    return is_modifier and text.sentences[last] == text.sentences[phrase.end]


def _pronoun_slot(text: Tagged, phrase: Phrase) -> Slot | None:
    """Only the pronoun itself is replaced, where the mention is "he himself" or "they both"."""
    token = phrase.start
    word, form = text.words[token], text.form(token)
    shouted = len(word) > 1 and word.isupper()
    # Amid small letters, "IT" and "US" are abbreviations.
    is_abbreviation = shouted and not (text.word(token - 1).isupper() or text.word(token + 1).isupper())
    is_no_noun_phrase = form in english.PLACE_PRONOUNS or text.tags[token].startswith("W")
    if phrase.head > token or is_abbreviation or is_no_noun_phrase or is_fixed(text, token):
        return None
    possessive = phrase.possessive or form in english.POSSESSIVE_PRONOUNS or text.tags[token] == "PRP$"
    capital = text.is_capitalized(token) and (form != "i" or text.opens_sentence(token))
    if possessive:
        return Slot(token + 1, True, capital, shouted)
    verb = _contraction(text, token + 1)
    if form not in usage.SUBJECTS_OF_PLURAL_VERBS:
        return Slot(token + 1, False, capital, shouted, verb)
    return Slot(token + 1, False, capital, shouted, verb or _plural_verb(text, token), _may_be_one(text, token))


def _contraction(text: Tagged, token: int) -> Verb | None:
    form, following = text.form(token), text.past_adverbs(token + 1)
    if form == "'s":
        has_object = text.tag(following) in ("VBN", "VBD") and text.tag(following + 1) in penn.PHRASE_STARTS
        is_perfect = has_object or text.form(following) in ("been", "got", "had")
        return Verb(token, "has", "have") if is_perfect else Verb(token, "is", "are")
    if form == "'d":
        is_perfect = text.tag(following) in ("VBN", "VBD") or text.form(token + 1) == "better"
        return Verb(token, "had", "had") if is_perfect else Verb(token, "would", "would")
    plural = english.FULL_FORMS.get(form)
    return Verb(token, usage.SINGULAR_VERBS.get(plural, plural), plural) if plural else None


def _plural_verb(text: Tagged, subject: int) -> Verb | None:
    token = text.past_adverbs(subject + 1)
    form = text.form(token)
    is_present = (text.tag(token) == "VBP" and form != "ai") or form in ("were", "are", "am")
    is_inverted = form == "have" and (text.form(subject - 1) in usage.AUXILIARIES or text.tag(subject - 1) == "MD")
    is_conjunct = text.form(subject) == "i" and text.form(subject - 1) == "and" and text.tag(subject - 2) == "NNP"
    if not is_present or is_inverted or is_conjunct:
        return None
    return Verb(token, _singular(form), "are" if form == "am" else form)


def _singular(verb: str) -> str:
    if verb in usage.SINGULAR_VERBS:
        return usage.SINGULAR_VERBS[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"


def _may_be_one(text: Tagged, subject: int) -> bool:
    """Whether a singular name could be the subject, once the verb right after it is changed."""
    before = subject - 1 - (text.form(subject - 1) == "n't")
    if text.form(before) in usage.SINGULAR_VERBS or text.form(subject + 1) in ("all", "both", "each"):
        return False
    verb = text.past_adverbs(subject + 1)
    for token in range(verb + 1, min(verb + _FARTHEST_VERB, len(text.words))):
        if text.sentences[token] != text.sentences[subject]:
            break
        second = text.past_adverbs(token + 1)
        if text.tags[token] == "CC" and (text.tag(second) == "VBP" or text.form(second) == "were"):
            return False
    return True
