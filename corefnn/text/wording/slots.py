"""What a mention's place asks of a name that is put there: a capital, a possessive ending, a verb that agrees."""

from typing import NamedTuple

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Kind
from corefnn.text.wording.as_name import AsName
from corefnn.text.wording.idioms import is_fixed, is_part_of_word
from corefnn.text.wording.phrases import Phrase, Tagged
from corefnn.text.wording.verbs import Verb, contraction, may_be_one, plural_verb

_LONGEST_MODIFIERS = 9
_MODIFIERS = penn.ADJECTIVES | {"RB", "RBR", "RBS", "VBG", "VBN", "``", "$"}


class Slot(NamedTuple):
    end: int
    """The token after those that are replaced."""
    possessive: bool
    needs_capital: bool
    shouted: bool = False
    verb: Verb | None = None
    takes_singular: bool = True
    """False where the sentence has plural forms that we don't change, as in "Are they all here?"."""
    is_partitive: bool = False
    """As in "one of them", where only a definite plural fits."""
    owner: int | None = None
    """For a "her" that may be an object, the last token of its verb's subject. It is a possessive if that is the same
    person, since the object would then be "herself"."""


def slot(text: Tagged, phrase: Phrase, name: AsName) -> Slot | None:
    """None where a name would read wrongly: for verbs, reflexives, appositives, predicates and fixed phrases."""
    if phrase.kind == Kind.OTHER or phrase.reflexive:
        return None
    return _pronoun_slot(text, phrase) if phrase.kind == Kind.PRONOUN else _noun_slot(text, phrase, name)


def _noun_slot(text: Tagged, phrase: Phrase, name: AsName) -> Slot | None:
    """An aside after the phrase stays. One with a clause or a long tail stays whole, as its words would be lost."""
    if phrase.predicative or not name.usable or name.start > phrase.start or _is_fragment(text, phrase, name):
        return None
    capital = text.is_capitalized(phrase.start) and text.opens_sentence(phrase.start)
    if name.end == phrase.end:
        return Slot(phrase.end, False, capital)
    if phrase.possessive and name.end == phrase.end - 1:
        return Slot(phrase.end, True, capital)
    return Slot(name.end, False, capital) if text.tags[name.end] in (",", "-LRB-") else None


def _is_fragment(text: Tagged, phrase: Phrase, name: AsName) -> bool:
    """Whether it is only a part of a phrase, as in "the Oslo office", "Python 3.12" and "Oslo/Bergen"."""
    last = phrase.end - 1
    if is_part_of_word(text, phrase.start, phrase.end) or (text.form(last) == "'" and text.word(last - 1)[-1:] != "s"):
        return True
    has_determiner = text.tag(phrase.start - 1) in ("PRP$", "POS") or text.form(phrase.start - 1) in ("the", "a", "an")
    return name.is_modifier or has_determiner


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
    capital = text.is_capitalized(token) and (form != "i" or text.opens_sentence(token))
    place = Slot(token + 1, False, capital, shouted)
    if form == "her":
        return _her_slot(text, token, place)
    if form in english.POSSESSIVE_PRONOUNS:
        # People write "its" for "it's" and "their" for "there".
        lacks_noun = form in usage.POSSESSIVE_DETERMINERS - {"his"} and _noun_after(text, token) is None
        return None if lacks_noun else place._replace(possessive=True)
    if text.form(token + 1) == "'s" and _is_misspelt_possessive(text, token):
        return None
    place = place._replace(verb=contraction(text, token + 1), is_partitive=_is_partitive(text, token))
    if form not in usage.SUBJECTS_OF_PLURAL_VERBS:
        return place
    return place._replace(verb=place.verb or plural_verb(text, token), takes_singular=may_be_one(text, token))


def _her_slot(text: Tagged, token: int, place: Slot) -> Slot | None:
    """Taggers often mistake which "her" it is, so the words around it must agree with its tag."""
    noun = _noun_after(text, token)
    if text.tags[token] != "PRP$":
        is_object = noun is None or text.form(noun) in usage.TIME_WORDS or text.tag(token + 1) in ("RB", "VBG")
        return place if is_object else None
    if noun is None or text.form(token + 1) in usage.TIME_WORDS:
        return None
    verb = text.form(token - 1)
    is_relative = text.form(noun) in english.NOUN_GENDERS and not verb.startswith(("call", "name", "ma"))
    if verb not in usage.TAKE_OBJECT_AND_COMPLEMENT or is_relative:
        return place._replace(possessive=True)
    subject = _subject_of(text, token - 1)
    return None if subject is None else place._replace(possessive=True, owner=subject)


def _noun_after(text: Tagged, token: int) -> int | None:
    """The first noun of the phrase that a possessive at this token would open."""
    if text.form(token + 1) in ("not", "n't", "been", "just", "so", "too", "really", "still", "also", "going"):
        return None
    for later in range(token + 1, min(token + _LONGEST_MODIFIERS, len(text.words))):
        tag = text.tags[later]
        if text.sentences[later] != text.sentences[token]:
            break
        if tag in penn.NOUNS | {"CD", "FW"}:
            return later
        joins_modifiers = tag in ("CC", ",") and text.tags[later - 1] in penn.ADJECTIVES | {"VBN"}
        in_compound = "HYPH" in (tag, text.tags[later - 1], text.tag(later + 1)) and later + 1 < len(text.words)
        if not (tag in _MODIFIERS or joins_modifiers or (in_compound and text.is_attached(later + 1))):
            return later - 1 if text.tags[later - 1] in ("JJS", "VBG") and later > token + 1 else None
    return None


def _subject_of(text: Tagged, verb: int) -> int | None:
    """The last token of the noun phrase before the verb, unless that phrase follows a preposition."""
    last = verb - 1
    while text.tag(last).startswith(("VB", "RB", "MD", "TO")):
        last -= 1
    first = last
    while text.tag(first) in penn.NOUNS | penn.ADJECTIVES | penn.PRONOUNS | {"DT", "POS"}:
        first -= 1
    is_inner = text.tag(first) in ("IN", "TO") and text.form(first) not in usage.SUBORDINATORS
    return last if first < last and not is_inner else None


def _is_misspelt_possessive(text: Tagged, token: int) -> bool:
    """As in "it's battery is flat" and "on it's side"."""
    after_preposition = text.form(token - 1) in ("of", "on", "in", "at", "with", "to", "from", "by")
    noun = _noun_after(text, token + 1)
    has_own_verb = noun is not None and text.tag(noun + 1) in penn.FINITE_VERBS
    may_be_object = text.tag(token - 1).startswith(("IN", "VB")) and text.form(token - 1) not in usage.SUBORDINATORS
    after_preposition = after_preposition or (may_be_object and noun is not None and text.tags[noun] in ("NN", "NNS"))
    return after_preposition or has_own_verb or text.form(token + 2) == "own"


def _is_partitive(text: Tagged, token: int) -> bool:
    counter = text.form(token - 2)
    is_count = text.tag(token - 2) in ("CD", "DT", "JJS", "JJR") or counter in usage.PARTITIVES
    return text.form(token - 1) == "of" and is_count and text.form(token) in ("them", "us", "you")
