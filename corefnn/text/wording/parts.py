"""Finds the parts of a noun phrase from its tags: the words that count it, its noun, and its tail."""

import re

from corefnn.text import english
from corefnn.text.english import penn, usage
from corefnn.text.grammar import Kind
from corefnn.text.wording.phrases import Phrase, Tagged

QUOTES = frozenset('"“”‘«»')
LETTER = re.compile(r"[A-Z]\.|[B-HJ-Z]")
"""As in "vitamin D", whatever its tag."""
_LONG_NAME = 7
"""In tokens. A longer name loses the phrases after its noun."""
LONGEST_NAME = 12
_NAME_TAGS = penn.NOUNS | penn.ADJECTIVES | {"DT", "CD", "IN", "CC", "HYPH", "POS", "PRP$", "$"}
_LAST_TAGS = penn.NOUNS | {"CD"}


def before_possessive(text: Tagged, phrase: Phrase) -> int:
    has_ending = phrase.end - phrase.start > 1 and text.form(phrase.end - 1) in english.POSSESSIVE_ENDINGS
    closes_quotation = text.tag(phrase.start) == "``" and text.form(phrase.end - 1) == "'"
    # Before a verb, as in "Moody's said", the ending belongs to the name.
    is_own = phrase.kind == Kind.NAME and text.tag(phrase.end - 1) == "POS" and text.tag(phrase.end) in ("VBD", "MD")
    return phrase.end - (has_ending and not closes_quotation and not is_own)


def is_quoted_title(text: Tagged, start: int, end: int) -> bool:
    marks = [token for token in range(start, end) if text.words[token] in QUOTES or text.tags[token] in ("``", "''")]
    return end - start > 2 and marks == [start, end - 1] and text.words[end - 2] not in (",", ".")


def past_quantity(text: Tagged, start: int, end: int, phrase: Phrase) -> int:
    """The token after opening words such as "a", "more than 20" and "a lot of"."""
    token = start
    while token < end - 1 and not (token > start and text.is_capitalized(token)):
        form = text.form(token)
        if text.tags[token] in penn.PROPER_NOUNS or text.tags[token + 1] == "HYPH":
            break
        if form in usage.QUANTITY_NOUNS and text.form(token + 1) == "of" and token + 2 < end:
            return token + 2
        is_one = form == "1" and text.word(token + 1).islower()
        is_count = text.tags[token] == "CD" and (phrase.plural or is_one) and phrase.kind == Kind.NOMINAL
        if not (is_count or form in usage.QUANTITY_WORDS):
            break
        token += 1
        if form in usage.ARTICLES and text.form(token) not in usage.QUANTITY_NOUNS | {"few"}:
            break
    return token


def last_of_compound(text: Tagged, token: int, end: int) -> int:
    """The last of the nouns that run on from this token: engines differ on which word of a name is its head."""
    if text.tags[token] in penn.ADJECTIVES:
        token = next((later for later in range(token, end) if text.tags[later] not in penn.ADJECTIVES), token)
    while token + 1 < end and text.sentences[token + 1] == text.sentences[token]:
        if text.tags[token + 1] in penn.NOUNS or LETTER.fullmatch(text.words[token + 1]):
            token += 1
        elif token + 2 < end and text.tags[token + 1] == "HYPH" and text.is_attached(token + 1):
            token += 2
        else:
            break
    return token


def name_ends(text: Tagged, start: int, noun: int, limit: int) -> tuple[int, int]:
    """The name's end and its core's. After the noun it keeps only short phrases such as "of Oslo"."""
    end = core_end = noun + 1
    in_core = True
    for token in range(noun + 1, limit):
        tag, form = text.tags[token], text.form(token)
        opens_clause = form in usage.TAIL_OPENERS or form in ("mine", "yours", "ours") or (tag == "DT" and token == end)
        in_title = text.is_capitalized(token) and text.is_capitalized(noun) and tag != "PRP"
        if not (in_title or (tag in _NAME_TAGS and not opens_clause)) or text.sentences[token] != text.sentences[noun]:
            break
        if form in usage.QUANTITY_NOUNS and text.form(token + 1) == "of" and not in_title:
            break  # "with a lot of features" tells it from no other
        in_core = in_core and (tag != "IN" or form == "of" or in_title)
        is_last = token + 1 == limit or not _runs_on(text, token + 1)
        if (tag in _LAST_TAGS or in_title) and is_last:
            if token - start >= (LONGEST_NAME if in_core and in_title else _LONG_NAME):
                break
            end = token + 1
            core_end = end if in_core else core_end
    return end, core_end


def _runs_on(text: Tagged, token: int) -> bool:
    """Whether a phrase that stopped before this token would be broken, as "with a lot" and "of salt" can be."""
    return text.tags[token] in _LAST_TAGS | {"HYPH", "POS", "CC"} or text.form(token) == "of"


def precedes_noun(text: Tagged, end: int) -> bool:
    return text.tag(end) in penn.NOUNS | {"CD"} and text.sentences[end - 1] == text.sentences[end]


def is_list(text: Tagged, phrase: Phrase) -> bool:
    """Whether "and" joins its head to another noun phrase. Parsers miss that in many a pair of names."""
    token = last_of_compound(text, phrase.head, phrase.end) + 1
    while token < phrase.end and text.tags[token] in penn.PROPER_NOUNS | {","} and phrase.kind == Kind.NAME:
        token += 1
    return token + 1 < phrase.end and text.form(token) == "and" and text.tags[phrase.end - 1] in penn.NOUNS | {"POS"}
