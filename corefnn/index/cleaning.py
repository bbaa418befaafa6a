"""Finds the proper name in a mention: "Acme Inc." in "Leeds-based toolmaker Acme Inc., which makes saws"."""

import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import NamedTuple

from corefnn.document import Document, Entity, Mention
from corefnn.index import words as lists
from corefnn.index.names import is_ordinary, parts
from corefnn.text import english
from corefnn.text.english.people import is_pronoun, is_title
from corefnn.text.names import is_name_part

_LONGEST_NAME = 120  # characters
_LONGEST_MENTION = 300  # characters that are read
_WORD = re.compile(r"\S+")
_POSSESSIVE = re.compile(r" ?['’][sS]?$")
_NEXT_WORD = re.compile(r",? (?:& )?([A-Z][A-Za-z.]*|plc)")
_OWN_APOSTROPHE = re.compile(r"['’]s(?=[,.;:)]|\s+(?:and|has|had|is|said|says|was|will|would)\b)")
_DAYS = frozenset({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"})
_ENDS_NOUN_PHRASE = lists.LINKS - {"&"} - {"the"} | {"as", "by", "from", "like", "or", "that", "which", "who", "with"}
_PARTNER = re.compile(r" and ([A-Z]\w+)(?:['’]s)?")
_CAPITALS = re.compile("[A-Z]{2,4}")
_KINDS = lists.BODIES | lists.TRADES | lists.FIRM_NOUNS | lists.UNITS
_AMOUNT = re.compile(r"(?:[A-Z]{0,3}[$£€¥] ?|[A-Z]{2}[DKRPYF] )[\d.,]+.*|[\d.,]{3,} \w+(?:er|ers)")
_OFFICES_THAT_ARE_SURNAMES = frozenset({"king", "prince", "duke", "lord", "judge", "major", "justice", "pope", "head"})
_ABBREVIATIONS = frozenset({"inc", "corp", "co", "ltd", "jr", "sr", "bros", "cos", "calif", "fla"})


class Named(NamedTuple):
    name: str
    title: str
    """The title or office before a person's name."""
    start: int
    end: int
    """The characters of the name."""


def named_mentions(
    document: Document, entity: Entity, has_aliases: bool, owners: Container[str]
) -> Iterator[tuple[Mention, Named]]:
    """The mentions that hold one of the entity's names.

    Args:
        has_aliases: whether the document's entities list their names. If not, only capitals tell.
        owners: the document's names, before any of which a possessive is no part of a name.
    """
    # "The Bank" describes an entity that has a better name.
    aliases = [alias for alias in entity.aliases if alias.lower().removeprefix("the ") not in _KINDS] or entity.aliases
    aliases = sorted(aliases, key=len, reverse=True)
    for mention in entity.mentions:
        text = document.text[mention.start : min(mention.end, mention.start + _LONGEST_MENTION)]
        span = next(filter(None, (_find(alias, text) for alias in aliases)), None) or _capitalized(text, has_aliases)
        if span:
            partner = _PARTNER.fullmatch(text, span[1]) if entity.type == "person" else None  # Brandt and Weller
            start, end = mention.start + span[0], mention.start + (partner.end(1) if partner else span[1])
            if named := _cleaned(document.text, start, end, entity.type in ("person", None), owners):
                yield mention, named


def _capitalized(text: str, has_aliases: bool) -> tuple[int, int] | None:
    """A name that ends a description, as in "Acme finance chief Ana Ruiz". Taggers often miss those."""
    head = _POSSESSIVE.sub("", re.split(r" ?, (?!Inc|Ltd|Jr)| \(", text)[0])
    words = head.split()
    if not words or words[-1] == words[-1].lower() or (head != "US" and is_pronoun(english.normal_form(head))):
        return None
    is_pair = len(words) == 3 and words[1] == "and"
    if (is_pair or not has_aliases) and all(is_name_part(word) or word in lists.LINKS for word in words):
        return 0, len(head)
    run = list(takewhile(lambda word: not word.islower() or is_name_part(word), reversed(words)))
    before = words[: len(words) - len(run)]
    if not before or not _ENDS_NOUN_PHRASE.isdisjoint(before) or not is_ordinary(before[-1].rpartition("-")[2]):
        return None
    return None if len(run) == 1 and is_ordinary(run[0].lower()) else (0, len(head))


def _find(alias: str, text: str) -> tuple[int, int] | None:
    """An alias is on one line, and may be in another case than the text."""
    start = text.find(alias)
    if start >= 0 and not text[start + len(alias) : start + len(alias) + 1].isalpha():
        return start, start + len(alias)
    words = unicodedata.normalize("NFC", alias).split()
    if not words or not all(word.lower() in text.lower() for word in words):  # which saves making a pattern
        return None
    found = re.search(r"(?<!\w)" + r"[\s*_>]+".join(map(re.escape, words)) + r"(?!\w)", text, re.IGNORECASE)
    return found.span() if found else None


def _cleaned(text: str, start: int, end: int, may_be_person: bool, owners: Container[str]) -> Named | None:
    while (next_word := _NEXT_WORD.match(text, end)) and parts(f"x {next_word[1]}").ending:
        end = next_word.end()
    found = [word for word in _WORD.finditer(text, start, end) if word[0].strip("*_>")]
    words = [word[0].strip("*_") for word in found]
    first, title = _start_of_name(words, owners), ""
    if may_be_person and (cut := _end_of_person(words)):  # Ana Ruiz of Acme Bank
        words, end = words[:cut], found[cut - 1].end()
        first = _start_of_name(words, owners)
    if may_be_person and not _is_organization(words[first:]):
        if any(word.endswith(",") and is_office(english.normal_form(word[:-1])) for word in words[first : first + 3]):
            words = [word.rstrip(",") for word in words]  # Vice President, Investor Relations
        first, title = _after_title(words, first, owners)
        if title and _is_rest_of_office(words, first):
            return None
    # St. Joseph Hospital in Fort Wayne; "told Acme Tuesday", but not Black Friday
    is_dated = len(words) > first + 1 and words[-1].lower() in _DAYS and " ".join(words[first:-1]) in owners
    if is_dated or "in" in words[first + 1 :]:
        words = words[: -1 if is_dated else words.index("in", first + 1)]
        end = found[len(words) - 1].end()
    name = _trimmed(" ".join(words[first:]))
    if not is_name(name, title):
        return None
    if not title and (apostrophe := _OWN_APOSTROPHE.match(text, end)) and not parts(name).place:
        name += apostrophe[0]  # Moody's
    return Named(unicodedata.normalize("NFC", name), title, found[first].start(), end)


def _is_rest_of_office(words: list[str], first: int) -> bool:
    """As in "Head of Sales" and "Director Investor Relations"."""
    rest = [english.normal_form(word) for word in words[first:]]
    if not rest or rest[0] in ("of", "for", "and", "at"):
        return True
    is_common = not english.first_name_gender(rest[0]) and all(
        is_ordinary(word) or word in lists.LINKS for word in rest
    )
    return is_common and len(rest) > 1


def _start_of_name(words: list[str], owners: Container[str]) -> int:
    """After any article, description, seat and owner."""
    first = 0
    for place, word in enumerate(words[:-1]):
        is_description = word.islower() and word not in lists.LINKS and not is_name_part(word) and word[0].isalpha()
        if is_description and all(rest.islower() for rest in words[place:]):
            break
        owner = " ".join(words[first : place + 1]).rpartition(", ")[2]
        is_owner = (bare := _POSSESSIVE.sub("", owner)) != owner and words[place + 1] not in lists.LINKS
        # Moody's Investors Service is one name.
        is_firms = is_owner and (bare in owners or bare.title() in owners)
        is_firms = is_firms and not (is_ordinary(words[place + 1].lower()) and _is_organization(words[place + 1 :]))
        is_persons = place > first and bool(english.first_name_gender(words[place - 1].lower()))
        is_owner = is_firms or (is_owner and bool(bare) and (is_persons or bool(parts(bare).place)))
        is_article = place == first and (word in ("the", "The", "a", "an", "An", "Both") or word in lists.LINKS)
        # "Automaker GM", as a headline has it; "Canadian Astral", where the text also has "Astral"
        is_description |= place == first and word.lower().endswith(("maker", "retailer", "insurer", "lender"))
        is_description |= word.lower() in lists.NATIONALITIES and _is_brand(words[place + 1], owners)
        if is_description or is_owner or is_article or word.endswith(("-based", "-owned", "-listed", "-old")):
            first = place + 1
    return first


def _end_of_person(words: list[str]) -> int | None:
    places = (place for place in range(2, len(words)) if words[place] in ("of", "at", "from"))
    return next((place for place in places if english.first_name_gender(words[place - 2].lower())), None)


def _is_brand(word: str, owners: Container[str]) -> bool:
    return (word in owners or (not word.isupper() and not word[1:].islower())) and not is_ordinary(word.lower())


def _after_title(words: list[str], first: int, owners: Container[str]) -> tuple[int, str]:
    """Where a person's name starts, and the title or office before it. "Chief Executive Officer" leaves no name."""
    forms = [english.normal_form(word).removesuffix("-elect").rpartition("-")[2] for word in words]
    for place in reversed(range(len(words))):
        form = forms[place]
        if form in _OFFICES_THAT_ARE_SURNAMES and 0 < place == len(words) - 1:
            continue
        is_before_name = place + 2 < len(words) and bool(english.first_name_gender(forms[place + 1]))
        is_occupation = is_before_name and (is_ordinary(form) or form in lists.NATIONALITIES or words[place] in owners)
        is_occupation = is_occupation or (0 < place < len(words) - 1 and bool(_CAPITALS.fullmatch(words[place])))
        is_occupation = is_occupation and not " ".join(words).isupper()
        if is_office(form) or (is_occupation and not english.first_name_gender(form)):
            return max(first, place + 1 + (words[place + 1 : place + 2] == ["."])), form
    return first, ""


def is_office(form: str) -> bool:
    return is_title(form) or form in lists.OFFICES


def _is_organization(words: list[str]) -> bool:
    """As General Motors is, whatever its type in this document."""
    last = english.normal_form(words[-1]) if words else ""
    is_office_holder = any(word in ("of", "for", "at") for word in words)
    return not is_office_holder and (last in lists.FIRM_ENDINGS or last in lists.TRADES or last in lists.BODIES)


def _trimmed(name: str) -> str:
    """Without the marks around it, and with a stop only after an abbreviation."""
    name = re.sub(r" (?=[.,]( |$))", "", name).strip(" ,;:\"“”‘'-–—")
    name = name.replace('"', "") if name.count('"') == 1 else name
    if name.count("(") != name.count(")"):
        name = name.rpartition("(")[0].strip() or name.strip("()")
    last = name.rpartition(" ")[2].rstrip(".")
    is_abbreviation = last.lower() in _ABBREVIATIONS or "." in last[-2:] or len(last) == 1
    return name if is_abbreviation else name.rstrip(".")


def is_name(name: str, title: str) -> bool:
    lower = name.lower()
    if not 1 < len(name) <= _LONGEST_NAME or not any(map(str.isalpha, name)) or _AMOUNT.fullmatch(name):
        return False
    if title:
        return True
    if lower in _DAYS or lower in lists.NATIONALITIES or lower.removesuffix("s") in lists.NATIONALITIES:
        return False
    is_common = lower in lists.FIRM_ENDINGS or (lower in lists.COMMON_WORDS and not name.isupper())
    return not (is_common or (name.islower() and any(map(is_ordinary, name.split()))))
