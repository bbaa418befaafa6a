"""Which words of a mention can name its entity elsewhere: "the kayak" of "a kayak that leaked"."""

from typing import NamedTuple

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Kind, SemanticClass
from corefnn.text.wording.people import personal_name
from corefnn.text.wording.phrases import Phrase, Tagged

_LONG_NAME = 7
"""In tokens. A longer name loses the phrases after its noun."""
_LONGEST_NAME = 12
_NAME_TAGS = penn.NOUNS | penn.ADJECTIVES | {"DT", "CD", "IN", "CC", "HYPH", "POS", "PRP$", "$"}
_LAST_TAGS = penn.NOUNS | {"CD"}
_DETERMINERS = frozenset({"DT", "PRP$", "POS", "CD"})
_MAY_BE_THEY = (SemanticClass.UNKNOWN, SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.LOCATION)
_QUOTES = frozenset('"“”‘«»')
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

    def span(self, person: bool) -> Span:
        return self.personal if person else (self.start, self.end)


def as_name(text: Tagged, phrase: Phrase) -> AsName:
    start, whole_end = phrase.start, _before_possessive(text, phrase)
    if phrase.kind not in (Kind.NAME, Kind.NOMINAL):
        return AsName(start, whole_end, whole_end, (start, whole_end))
    if _is_quoted_title(text, start, whole_end):
        return AsName(start, whole_end, whole_end, (start, whole_end), usable=whole_end - start <= _LONGEST_NAME)
    while start < phrase.head and (text.word(start).lower() in usage.FOCUS_WORDS or text.tag(start) in ",:"):
        start += 1

    counted = _past_quantity(text, start, whole_end, phrase)
    noun = _last_of_compound(text, max(phrase.head, counted), whole_end)
    end, core_end = (whole_end, whole_end) if phrase.coordinated else _ends(text, start, noun, whole_end)
    is_personal = phrase.kind == Kind.NAME and not phrase.coordinated
    personal_start, title = personal_name(text, start, noun) if is_personal else (start, "")
    is_full_name = is_personal and personal_start < noun and text.tags[personal_start] != "DT"
    is_one_thing = phrase.kind == Kind.NOMINAL and not phrase.plural and not phrase.coordinated
    return AsName(
        start,
        end,
        core_end,
        (personal_start, noun + 1 if is_full_name and text.tag(noun + 1) == "IN" and not title else end),
        usable=_refers(text, start, counted, noun, phrase) and _is_noun_phrase(text, start, end, noun),
        title=title,
        articles=_articles(text, start, counted, end, phrase, narrowed=_is_narrowed(text, end, whole_end)),
        pronouns=tuple(token for token in range(start, end) if text.tags[token] in penn.PRONOUNS),
        ends_in_plural=text.tags[core_end - 1] in penn.PLURAL_NOUNS,
        may_be_they=not is_one_thing or "CD" in text.tags[start:noun] or _may_be_they(text.form(noun)),
        is_bare=is_one_thing and text.words[noun].islower() and _DETERMINERS.isdisjoint(text.tags[start:noun]),
        keeps_capital=_keeps_capital(text, start, end, phrase),
    )


def _may_be_they(noun: str) -> bool:
    return noun in usage.COLLECTIVES or english.noun(noun).semantic_class in _MAY_BE_THEY


def _before_possessive(text: Tagged, phrase: Phrase) -> int:
    has_ending = phrase.end - phrase.start > 1 and text.form(phrase.end - 1) in english.POSSESSIVE_ENDINGS
    closes_quotation = text.tag(phrase.start) == "``" and text.form(phrase.end - 1) == "'"
    # Before a verb, as in "Moody's said", the ending belongs to the name.
    is_own = phrase.kind == Kind.NAME and text.tag(phrase.end - 1) == "POS" and text.tag(phrase.end) in ("VBD", "MD")
    return phrase.end - (has_ending and not closes_quotation and not is_own)


def _is_quoted_title(text: Tagged, start: int, end: int) -> bool:
    marks = [token for token in range(start, end) if text.words[token] in _QUOTES or text.tags[token] in ("``", "''")]
    return end - start > 2 and marks == [start, end - 1] and text.words[end - 2] not in (",", ".")


def _past_quantity(text: Tagged, start: int, end: int, phrase: Phrase) -> int:
    """The token after opening words such as "a", "more than 20" and "a lot of"."""
    token = start
    while token < end - 1 and not (token > start and text.is_capitalized(token)):
        form = text.form(token)
        if text.tags[token] in penn.PROPER_NOUNS or text.tags[token + 1] == "HYPH":
            break
        if form in usage.QUANTITY_NOUNS and text.form(token + 1) == "of" and token + 2 < end:
            return token + 2
        is_count = text.tags[token] == "CD" and phrase.plural and phrase.kind == Kind.NOMINAL
        if not (is_count or form in usage.QUANTITY_WORDS):
            break
        token += 1
        if form in usage.ARTICLES and text.form(token) not in usage.QUANTITY_NOUNS | {"few"}:
            break
    return token


def _last_of_compound(text: Tagged, token: int, end: int) -> int:
    """The last of the nouns that run on from this token: engines differ on which word of a name is its head."""
    if text.tags[token] in penn.ADJECTIVES:
        token = next((later for later in range(token, end) if text.tags[later] not in penn.ADJECTIVES), token)
    while token + 1 < end and text.sentences[token + 1] == text.sentences[token]:
        if text.tags[token + 1] in penn.NOUNS:
            token += 1
        elif token + 2 < end and text.tags[token + 1] == "HYPH" and text.is_attached(token + 1):
            token += 2
        else:
            break
    return token


def _ends(text: Tagged, start: int, noun: int, limit: int) -> tuple[int, int]:
    """The name's end and its core's. After the noun it keeps only short phrases such as "of Oslo"."""
    end = core_end = noun + 1
    in_core = True
    for token in range(noun + 1, limit):
        tag, form = text.tags[token], text.form(token)
        opens_clause = form in usage.TAIL_OPENERS or (tag == "DT" and token == end)
        in_title = text.is_capitalized(token) and text.is_capitalized(noun) and tag != "PRP"
        if not (in_title or (tag in _NAME_TAGS and not opens_clause)) or text.sentences[token] != text.sentences[noun]:
            break
        in_core = in_core and (tag != "IN" or form == "of" or in_title)
        is_last = token + 1 == limit or text.tags[token + 1] not in _LAST_TAGS | {"HYPH", "POS"}
        if (tag in _LAST_TAGS or in_title) and is_last:
            if token - start >= (_LONGEST_NAME if in_core and in_title else _LONG_NAME):
                break
            end = token + 1
            core_end = end if in_core else core_end
    return end, core_end


def _refers(text: Tagged, start: int, counted: int, noun: int, phrase: Phrase) -> bool:
    if text.form(start) in usage.NON_REFERRING and text.tags[start] not in penn.PROPER_NOUNS:
        return False
    is_part = counted > start and (text.form(counted) == "of" or text.tags[counted] in ("DT", "PRP$"))
    if is_part and text.form(start) not in ("all", "such"):
        return False
    if text.form(noun) in usage.NON_REFERRING | {"one", "ones"} and text.tags[noun] not in penn.PROPER_NOUNS:
        return False
    is_lone_subject = phrase.end - start == 1 and text.is_capitalized(start)
    return text.tags[noun] in penn.NOUNS or phrase.kind == Kind.NAME or is_lone_subject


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
    is_whole = text.sentences[start] == text.sentences[end - 1] and sum(word in _QUOTES for word in words) % 2 == 0
    has_letter = any(character.isalnum() for character in text.words[noun])
    return end - start <= _LONGEST_NAME and is_whole and has_letter and not has_clause and _BRACKETS.isdisjoint(words)


def _is_narrowed(text: Tagged, end: int, whole_end: int) -> bool:
    """Whether the words left out say which ones are meant, as in "people who smoke"."""
    return end < whole_end and text.tags[end] not in penn.PUNCTUATION


def _articles(text: Tagged, start: int, counted: int, end: int, phrase: Phrase, narrowed: bool) -> tuple[Span, ...]:
    spans: list[Span] = []
    if counted == start + 1 and text.tags[start] == "CD" and text.form(start) != "one":
        spans = [(start, start)]  # "the two men"
    elif counted > start:
        spans = [(start, counted)] if text.tags[counted] not in ("DT", "PRP$") else []
    elif text.tags[start] not in ("DT", "PRP$") and "POS" not in text.tags[start:end]:
        is_cut_off = text.form(start - 1) == "the" and not phrase.possessive and _ends_phrase(text, phrase.end)
        spans = [(start, start)] if is_cut_off or (narrowed and phrase.kind == Kind.NOMINAL) else []
    if phrase.coordinated:
        later = [token for token in range(counted + 1, end) if text.tags[token - 1] in ("CC", ",")]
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
    if tag in penn.PROPER_NOUNS or phrase.demonym or (phrase.kind == Kind.NAME and start == phrase.head):
        return True
    if tag in penn.NOUNS:
        sense = english.noun(word.lower() if tag == "NN" else english.singular(word.lower()))
        # With no article, a word such as "Tenant" or "Mother" serves as a name.
        is_role = tag == "NN" and end - start == 1 and sense.semantic_class == SemanticClass.PERSON
        return None if is_role or sense == english.UNKNOWN_NOUN else False
    return None if end - start == 1 or word.endswith(("ish", "ese", "ian", "can")) else False
