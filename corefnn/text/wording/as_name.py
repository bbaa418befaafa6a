"""Which words of a mention can name its entity elsewhere: "the kayak" of "a kayak that leaked"."""

from bisect import bisect_left
from typing import NamedTuple

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Gender, Kind, SemanticClass
from corefnn.text.wording import parts
from corefnn.text.wording.people import personal_name
from corefnn.text.wording.phrases import Phrase, Tagged

_DETERMINERS = frozenset({"DT", "PRP$", "POS", "CD"})
_MAY_BE_THEY = (SemanticClass.UNKNOWN, SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.LOCATION)
_BRACKETS = frozenset("()[]{}<>|;:—–")


class AsName(NamedTuple):
    start: int
    end: int
    """Where it ends, less any possessive ending, aside or clause."""
    core_end: int
    """Where it ends before a possessive ending: "the mayor of Oslo", but not "in the blue coat"."""
    personal: Span
    """What is left of it if it names a person: no office, description or employer."""
    usable: bool = False
    """False for what can't stand in a pronoun's place: pronouns, clauses, "no driver", "one of them"."""
    title: str = ""
    """The normal form of the title before a person's name."""
    articles: tuple[Span, ...] = ()
    """What becomes "the" when it is mentioned again. An empty span is a place to add one."""
    pronouns: tuple[int, ...] = ()
    """The personal pronouns in it, as in "his dentist"."""
    ends_in_plural: bool = False
    may_be_they: bool = True
    """False for a singular noun that names no person, group or establishment."""
    is_bare: bool = False
    """Whether it is a singular description with no determiner, such as "carrier"."""
    keeps_capital: bool | None = True
    """Whether its first letter stays as it is in mid-sentence; None if its tag leaves that in doubt."""
    gender: Gender = Gender.UNKNOWN
    """What a title, a noun such as "wife" or the user says."""
    usual_gender: Gender = Gender.UNKNOWN
    """That of nearly everyone with this first name."""
    is_modifier: bool = False
    """Whether it only modifies a noun, as in "the Orioles game", where it goes without any article of its own."""
    has_final_stop: bool = False
    """Whether its last token took in the sentence's full stop, as in "She takes vitamin D."."""


def as_name(text: Tagged, phrase: Phrase) -> AsName:
    start, whole_end = phrase.start, parts.before_possessive(text, phrase)
    if phrase.kind not in (Kind.NAME, Kind.NOMINAL):
        return AsName(start, whole_end, whole_end, (start, whole_end))
    if parts.is_quoted_title(text, start, whole_end):
        return AsName(start, whole_end, whole_end, (start, whole_end), usable=whole_end - start <= parts.LONGEST_NAME)
    while start < min(phrase.head, whole_end - 1) and (
        text.word(start).lower() in usage.FOCUS_WORDS or text.tag(start) in (",", ":")
    ):
        start += 1

    counted = parts.past_quantity(text, start, whole_end, phrase)
    noun = parts.last_of_compound(text, max(min(phrase.head, whole_end - 1), counted), whole_end)
    end, core_end = (whole_end, whole_end) if phrase.coordinated else parts.name_ends(text, start, noun, whole_end)
    is_personal = phrase.kind == Kind.NAME and not phrase.coordinated
    personal_start, title = personal_name(text, start, noun) if is_personal else (start, "")
    is_full_name = is_personal and personal_start < noun and text.tags[personal_start] != "DT"
    # "Ana Ruiz of Acme" is "Ana Ruiz", but "Queen Anne of Denmark" is whole.
    has_employer = is_full_name and text.tag(noun + 1) == "IN" and title not in usage.COURTESY_TITLES
    is_one_thing = phrase.kind == Kind.NOMINAL and not phrase.plural and not phrase.coordinated
    return AsName(
        start,
        end,
        core_end,
        (personal_start, noun + 1 if has_employer else end),
        usable=_refers(text, start, counted, noun, phrase) and _is_noun_phrase(text, start, end, noun),
        title=title,
        articles=_articles(text, start, counted, end, phrase, narrowed=_is_narrowed(text, end, whole_end)),
        pronouns=tuple(token for token in range(start, end) if text.tags[token] in penn.PRONOUNS),
        ends_in_plural=_ends_in_plural(text, start, core_end),
        may_be_they=not is_one_thing or "CD" in text.tags[start:noun] or _may_be_they(text.form(noun)),
        is_bare=is_one_thing and text.words[noun].islower() and _DETERMINERS.isdisjoint(text.tags[start:noun]),
        keeps_capital=_keeps_capital(text, start, end, phrase),
        gender=_noun_gender(text, noun) if is_one_thing else english.title_gender(title),
        usual_gender=_usual_gender(text, personal_start) if is_personal and not title else Gender.UNKNOWN,
        is_modifier=not phrase.possessive and parts.precedes_noun(text, phrase.end),
        has_final_stop=_has_final_stop(text, end),
    )


def _noun_gender(text: Tagged, noun: int) -> Gender:
    return english.NOUN_GENDERS.get(text.form(noun), Gender.UNKNOWN)


def _usual_gender(text: Tagged, first: int) -> Gender:
    form = text.form(first)
    return Gender.UNKNOWN if form in usage.UNISEX_NAMES else english.first_name_gender(form)


def _has_final_stop(text: Tagged, end: int) -> bool:
    word = text.words[end - 1]
    return len(word) == 2 and word[0].isalpha() and word[1] == "." and not text.word(end)[:1].islower()


def _ends_in_plural(text: Tagged, start: int, end: int) -> bool:
    """Taggers take "the United States" and "the Netherlands" for singulars."""
    is_plural_name = text.form(start) == "the" and text.tags[end - 1] == "NNP" and not text.form(end - 1).endswith("ss")
    return text.tags[end - 1] in penn.PLURAL_NOUNS or (is_plural_name and text.form(end - 1).endswith("s"))


def _may_be_they(noun: str) -> bool:
    return noun in usage.COLLECTIVES or english.noun(noun).semantic_class in _MAY_BE_THEY


def _refers(text: Tagged, start: int, counted: int, noun: int, phrase: Phrase) -> bool:
    if text.form(start) in usage.NON_REFERRING and text.tags[start] not in penn.PROPER_NOUNS:
        return False
    if text.form(start - 1) == "not" and text.form(start) in ("a", "one") and text.opens_sentence(start - 1):
        return False
    if phrase.end - start == 1 and text.form(start) in usage.FORMS_OF_ADDRESS:
        return False
    if text.form(start) in usage.ARTICLES and _follows_distributive(text, start):
        return False
    is_part = counted > start and (text.form(counted) == "of" or text.tags[counted] in ("DT", "PRP$"))
    if is_part and text.form(start) not in ("all", "such"):
        return False
    if text.form(noun) in usage.QUANTITY_WORDS | usage.PARTITIVES - usage.QUANTITY_NOUNS and noun == start:
        return False
    if phrase.coordinated and any(text.form(token) in ("or", "nor") for token in range(start, phrase.end)):
        return False
    if text.form(noun) in usage.NON_REFERRING | {"one", "ones"} and text.tags[noun] not in penn.PROPER_NOUNS:
        return False
    is_lettered = noun > start and parts.LETTER.fullmatch(text.words[noun]) is not None
    is_lone_subject = phrase.end - start == 1 and text.is_capitalized(start)
    return text.tags[noun] in penn.NOUNS or phrase.kind == Kind.NAME or is_lone_subject or is_lettered


def _follows_distributive(text: Tagged, token: int) -> bool:
    """In "Each student got a book" there are many books."""
    return text.form(bisect_left(text.sentences, text.sentences[token])) in usage.DISTRIBUTIVES


def _is_noun_phrase(text: Tagged, start: int, end: int, noun: int) -> bool:
    """Whether it is short, lies in one sentence, and holds no clause, bracket or unpaired quotation mark."""
    words = text.words[start:end]
    has_clause = any(
        text.tags[token] in penn.FINITE_VERBS | {"WDT", "WP", "WRB"}
        and token != noun
        and not text.is_capitalized(token)
        and not text.is_attached(token)
        for token in range(start, end)
    )
    is_whole = text.sentences[start] == text.sentences[end - 1] and sum(word in parts.QUOTES for word in words) % 2 == 0
    has_letter = any(character.isalnum() for character in text.words[noun])
    is_whole = is_whole and text.words[end - 1] not in ("and", "or", "of", "the", "a")
    return (
        end - start <= parts.LONGEST_NAME and is_whole and has_letter and not has_clause and _BRACKETS.isdisjoint(words)
    )


def _is_narrowed(text: Tagged, end: int, whole_end: int) -> bool:
    """Whether the words left out say which ones are meant, as in "people who smoke"."""
    return end < whole_end and text.tags[end] not in penn.PUNCTUATION


def _articles(text: Tagged, start: int, counted: int, end: int, phrase: Phrase, narrowed: bool) -> tuple[Span, ...]:
    spans: list[Span] = []
    if counted == start + 1 and text.tags[start] == "CD" and text.form(start) not in ("one", "1"):
        spans = [(start, start)]  # "the two men"
    elif counted > start:
        spans = [(start, counted)] if text.tags[counted] not in ("DT", "PRP$") else []
    elif text.tags[start] not in ("DT", "PRP$") and "POS" not in text.tags[start:end]:
        is_cut_off = text.form(start - 1) == "the" and not phrase.possessive and _ends_phrase(text, phrase.end)
        spans = [(start, start)] if is_cut_off or (narrowed and phrase.kind == Kind.NOMINAL) else []
    if phrase.coordinated:
        later = [token for token in range(counted + 1, end) if text.form(token - 1) in ("and", ",")]
        spans += [(token, token + 1) for token in later if text.words[token] in usage.ARTICLES]
    return tuple(spans)


def _ends_phrase(text: Tagged, token: int) -> bool:
    return text.tag(token) not in penn.NOUNS | penn.ADJECTIVES | {"HYPH", "CD", "CC", "VBG", "VBN"}


def _keeps_capital(text: Tagged, start: int, end: int, phrase: Phrase) -> bool | None:
    word, tag = text.words[start], text.tags[start]
    if not text.opens_sentence(start) or word == "I" or word[1:] != word[1:].lower():
        return True
    if tag in ("DT", "PRP$", "CD", "PDT"):
        return False
    if tag == "NNP" and phrase.kind == Kind.NOMINAL and english.noun(word.lower()) != english.UNKNOWN_NOUN:
        return None  # "Post offices", or "Apple shares"
    if tag in penn.PROPER_NOUNS or phrase.demonym or (phrase.kind == Kind.NAME and start == phrase.head):
        return True
    if tag in penn.NOUNS:
        sense = english.noun(word.lower() if tag == "NN" else english.singular(word.lower()))
        # A noun that can be counted, such as "Tenant" or "Bath", goes without an article only as a name.
        is_countable = tag == "NN" and end - start == 1 and sense.noun_class in english.COUNTABLE_CLASSES
        return None if is_countable or sense == english.UNKNOWN_NOUN else False
    return None if end - start == 1 or word.endswith(("ish", "ese", "ian", "can")) else False
