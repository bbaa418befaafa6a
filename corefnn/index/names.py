"""How two clean names are related, and the keys under which related names are found."""

import re
import unicodedata
from collections.abc import Set
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from corefnn.index import words as lists
from corefnn.text import english
from corefnn.text.english.people import is_same_first_name, likeness, nicknames_of
from corefnn.text.grammar import Likeness
from corefnn.text.names import Declared, Name, declaration, folded

_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_DOTTED = re.compile(r"\b(?:[^\W\d_] ?\. ?){1,5}[^\W\d_]\b\.?|\bS\.p\.A\b")
_POSSESSIVE = re.compile(r" ?['’]s$")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
_MARKS = re.compile(r"[!?\"“”()\[\]:;/®™*]")
_CODE = re.compile(r"\b(?!Ma?c[A-Z])(?:\w+[A-Z]|\w*\d)\w*")
_SHORTEST_MISSPELT = 7
_COURTESY_TITLES = english.EXCLUSIVE_TITLES | {"ms", "dr", "prof", "sir", "president"}


class Relation(Enum):
    SAME = auto()
    """But for case, accents, spaces, a legal form, a middle name or a nickname."""
    SPELLING = auto()
    TRADE = auto()
    """Ford and Ford Motor; with and without a country or a maker: Airbus A380 and A380."""
    ACRONYM = auto()
    SURNAME = auto()
    """Ruiz, or A. Ruiz, and Ana Ruiz."""
    PART = auto()
    """Any other beginning or end: Goldman and Goldman Sachs, but also Sony and Sony Pictures."""
    UNRELATED = auto()
    CLASH = auto()
    """Alike, and yet two things: Acme and Acme Europe, or Ana Ruiz and Luis Ruiz."""


class Parts(NamedTuple):
    words: tuple[str, ...]
    """Folded, without an article or the ending."""
    ending: tuple[str, ...]
    """Such as "holdings inc" or "jr"."""
    key: str
    """The words run together, so that Wal-Mart is Walmart."""
    is_acronym: bool
    codes: frozenset[str]
    """The words that look like a product's name: A380, DS, iPod."""

    @property
    def is_firm(self) -> bool:
        return not lists.FIRM_ENDINGS.isdisjoint(self.ending)

    @property
    def place(self) -> str | None:
        """The country, state or continent of this name."""
        return None if self.ending else lists.PLACES.get(" ".join(self.words))

    @property
    def without_country(self) -> tuple[str, ...]:
        """The words of "Federal Trade Commission", for "U.S. Federal Trade Commission"."""
        cuts = (cut for cut in (2, 1) if len(self.words) > cut + 1 and _is_origin(self.words[:cut]))
        return self.words[next(cuts, 0) :]


@lru_cache(maxsize=100_000)
def parts(name: str) -> Parts:
    undotted = _DOTTED.sub(_without_dots, _POSSESSIVE.sub("", name))
    plain = _ACCENT.sub("", folded(_MARKS.sub(" ", undotted).replace("&", " and "))).translate(_PLAIN_LETTERS)
    words = [lists.AMERICAN_SPELLINGS.get(word, word) for word in unicodedata.normalize("NFC", plain).split()]
    words = words[1:] if words[:1] == ["the"] and len(words) > 1 else words
    end = len(words)
    while end > 1 and (words[end - 1] in lists.FIRM_ENDINGS or words[end - 1] in _GENERATIONS):
        end -= 1
        end -= end > 1 and words[end - 1] == "and"
    core, ending = words[:end], tuple(words[end:])
    if not ending:
        core = lists.WELL_KNOWN.get(" ".join(core), " ".join(core)).split()
    if len(core) > 1 and core[0] in ("us", "uk", "un"):
        core = [*lists.WELL_KNOWN[core[0]].split(), *core[1:]]
    first = undotted.removeprefix("the ").removeprefix("The ").partition(" ")[0].rstrip(",")
    is_acronym = sum(map(str.isupper, first)) > max(len(first) / 2, 1) and (len(core) == 1 or core[1:-1] == ["and"])
    codes = frozenset(map(folded, _CODE.findall(undotted.title() if undotted.isupper() else undotted)))
    key = "".join(word for word in core if word != "and")
    return Parts(tuple(core) or (name,), ending, key or name, is_acronym, codes)


def _without_dots(letters: re.Match[str]) -> str:
    return letters[0].replace(".", "").replace(" ", "") + " " * letters[0].endswith(".")


def same_as(name: str, declared: Declared) -> str:
    """The entity that the user declared a name to be, with or without its legal form."""
    if not declared:
        return ""
    words = name.replace(",", "").split()
    for end in range(len(words), max(len(words) - len(parts(name).ending), 1) - 1, -1):
        if (traits := declaration(declared, words[:end])) and traits.same_as:
            return traits.same_as
    return ""


def without_title(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and english.normal_form(first) in _COURTESY_TITLES else name


@lru_cache(maxsize=20_000)
def is_ordinary(word: str) -> bool:
    """Whether a folded word is a common noun."""
    return english.noun(english.singular(word)) != english.UNKNOWN_NOUN or english.noun(word) != english.UNKNOWN_NOUN


@lru_cache(maxsize=20_000)
def relation(first: str, second: str, of_people: bool) -> Relation:
    short, long = sorted((parts(first), parts(second)), key=lambda name: len(name.key))
    if _endings_clash(short, long):
        return Relation.CLASH
    if short.key == long.key:
        return Relation.SAME
    if of_people and not (short.is_firm or long.is_firm) and (found := _of_people(short, long)):
        return found
    if short.place and long.place:
        return Relation.CLASH
    if short.is_acronym and short.key in initials(long):
        return Relation.ACRONYM
    if _is_reordered(short, long):
        return Relation.SAME
    found = _of_longer_name(short, long)
    return Relation.SPELLING if found == Relation.UNRELATED and _is_misspelt(short, long) else found


def _endings_clash(a: Parts, b: Parts) -> bool:
    for table in (lists.LEGAL_FORMS, _GENERATIONS):
        ours, theirs = ({table[word] for word in name.ending if word in table} for name in (a, b))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    return False


def _of_people(a: Parts, b: Parts) -> Relation | None:
    short, long = sorted((a.words, b.words), key=len)
    found = likeness(Name("", short), Name("", long))
    if found != Likeness.COMPATIBLE:
        if _is_misspelt(a, b) and not (english.first_name_gender(short[0]) and short[0] != long[0] and _is_known(long)):
            return Relation.SPELLING
        return Relation.CLASH if found == Likeness.CONTRADICTORY else None
    if short == long[-len(short) :] and (len(short) == 1 or not _is_known(short)):
        return Relation.SURNAME
    if len(short) == 1 or short[-1] != long[-1]:
        return Relation.PART
    if len(short) > 2 and [word[0] for word in short[1:-1]] != [word[0] for word in long[1:-1]]:
        return Relation.CLASH
    if not is_same_first_name(short[0], long[0]):
        return Relation.PART
    return Relation.SURNAME if min(len(short[0]), len(long[0])) == 1 else Relation.SAME


def _is_known(name: tuple[str, ...]) -> bool:
    """Whether it begins with a first name that we know."""
    return bool(english.first_name_gender(name[0]))


def _of_longer_name(short: Parts, long: Parts) -> Relation:
    for cut in range(1, len(long.words)):
        start, rest = long.words[:cut], long.words[cut:]
        if "".join(start) == short.key or "".join(start).replace("and", "", 1) == short.key:
            if short.place or _names_a_unit(rest) or rest[0] in long.codes or lists.GROUP_WORDS & set(short.ending):
                return Relation.CLASH
            if all(word in lists.TRADES or word in lists.KINDS or word == "and" for word in rest):
                return Relation.TRADE
            return Relation.CLASH if short.is_firm or not lists.BODIES.isdisjoint(rest) else Relation.PART
        if "".join(rest) == short.key:
            if short.place or start[-1] in lists.LINKS or (short.is_firm and is_ordinary(short.key)):
                return Relation.CLASH
            is_whole = not any(map(is_ordinary, rest)) or (len(rest) > 1 and not lists.BODIES.isdisjoint(rest))
            is_model = len(start) == 1 and rest[0] in long.codes and not short.is_acronym
            return Relation.TRADE if (is_whole and _is_origin(start)) or is_model else Relation.PART
    return Relation.UNRELATED


def _is_origin(words: tuple[str, ...]) -> bool:
    return " ".join(words) in lists.NATIONALITIES or " ".join(words) in lists.PLACES


def _names_a_unit(words: tuple[str, ...]) -> bool:
    has_place = any(" ".join(words[start:]) in lists.PLACES for start in range(len(words)))
    return has_place or not lists.UNITS.isdisjoint(words) or any(word.isdecimal() for word in words)


def _is_reordered(a: Parts, b: Parts) -> bool:
    """Ministry of Defense and Defense Ministry. Miami University isn't the University of Miami."""
    return _reordered(a) == b.key or _reordered(b) == a.key


def _reordered(name: Parts) -> str | None:
    if name.words[0] in ("department", "ministry") and name.words[1:2] in (("of",), ("for",)):
        return "".join(word for word in (*name.words[2:], name.words[0]) if word not in ("the", "and"))
    return None


@lru_cache(maxsize=100)
def _is_misspelt(a: Parts, b: Parts) -> bool:
    if min(len(a.key), len(b.key)) < _SHORTEST_MISSPELT or a.place or b.place or _consonants(a) != _consonants(b):
        return False
    # Southern and Eastern are two words, however alike the rest of the names is.
    is_other_word = len(a.words) == len(b.words) and any(x[0] != y[0] for x, y in zip(a.words, b.words, strict=True))
    return not is_other_word and SequenceMatcher(None, a.key, b.key).ratio() >= 0.85


@lru_cache(maxsize=20_000)
def _consonants(name: Parts) -> str:
    """What the spellings of a name share: Procter and Proctor, Müller and Mueller, Telesystem and Telesystems."""
    letters = re.sub("[aeiouyh]", "", name.key[1:]).replace("z", "s").replace("k", "c")
    return name.key[0] + re.sub(r"([a-z])\1+", r"\1", re.sub("s", "", letters))


@lru_cache(maxsize=20_000)
def initials(name: Parts) -> frozenset[str]:
    """With and without its small words, its ending and its country, as in BBC, DoJ and FBI."""
    whole = [*name.words, *name.ending[:1]]
    choices = [name.words, whole, *([word for word in own if word not in lists.LINKS] for own in (name.words, whole))]
    choices.append([word for word in name.words if word not in ("the", "and")])
    if len(rest := [word for word in name.without_country if word not in lists.LINKS]) > 2:
        choices.append(rest)
    return frozenset("".join(word[0] for word in own) for own in choices if 1 < len(own) <= 7 and len(name.words) > 1)


@lru_cache(maxsize=20_000)
def short_keys(name: str, of_person: bool) -> Set[str]:
    """The keys of the names that it may be shortened to."""
    own = parts(name)
    if own.place:
        return set()
    cuts = range(1, min(len(own.words), 4))
    endings = (*(own.words[-cut:] for cut in cuts), own.without_country)
    keys = {"".join(word for word in words if word != "and") for words in endings}
    if of_person and len(own.words) > 1:
        keys.add(own.words[0][0] + own.words[-1])
    if not (of_person and _is_known(own.words)):
        keys |= {"".join(word for word in own.words[:cut] if word != "and") for cut in cuts} | initials(own)
    return keys - lists.TRADES - lists.BODIES - {own.key}


@lru_cache(maxsize=20_000)
def variant_keys(name: str, of_person: bool) -> Set[str]:
    """Keys, one of which it shares with each of its other spellings."""
    own = parts(name)
    keys = {_consonants(own)} if len(own.key) >= _SHORTEST_MISSPELT and not own.place else set()
    if of_person and len(own.words) > 1:
        keys |= {f"{first} {own.words[-1]}" for first in (own.words[0], *nicknames_of(own.words[0]))}
    if not {"department", "ministry"}.isdisjoint(own.words):
        keys.add(_reordered(own) or own.key)
    return keys
