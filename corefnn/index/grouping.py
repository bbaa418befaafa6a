"""Groups the names of one document that are one entity's. A model may make several entities of one firm."""

import re
from collections import defaultdict
from itertools import islice
from math import inf

from corefnn.index.names import Relation, is_ordinary, parts, relation, short_keys, variant_keys
from corefnn.index.profiles import ORGANIZATION, PERSON, PLACE
from corefnn.index.uses import SAMPLE, Use
from corefnn.text.names import titles_clash

_NEAR = 150  # characters
_CANDIDATES = 20  # for each key
_OWNERSHIP = re.compile(r"\b(subsidiar(y|ies)|unit|division|arm|parent|affiliate|owned|owns|spin-?off|spun)\b")


def grouped(text: str, uses: list[Use]) -> tuple[list[list[Use]], dict[str, set[str]]]:
    """The groups, each with its fullest name first, and the names that the text sets apart from each name."""
    groups: list[list[Use]] = []
    by_key: dict[object, dict[int, None]] = defaultdict(dict)
    apart: dict[str, set[str]] = defaultdict(set)
    body = _start_of_body(text)
    first_used: dict[str, int] = {}
    for start, name in sorted((named.start, use.name) for use in uses for named in use.named if named.start >= body):
        first_used.setdefault(parts(name).key, start)
    for use in sorted(uses, key=_fullness, reverse=True):
        own, is_person = parts(use.name), use.type == PERSON
        keys = [
            own.key,
            id(use.entity),
            *variant_keys(use.name, is_person),
            *[("same", use.same_as)] * bool(use.same_as),
        ]
        fits = []
        for number in {number for key in keys for number in islice(reversed(by_key[key]), _CANDIDATES)}:
            fullest = groups[number][0]
            if not (use.same_as and use.same_as == fullest.same_as) and _is_owned(text, use, fullest):
                apart[use.name].add(parts(fullest.name).key)
                apart[fullest.name].add(own.key)
            elif fit := _fit(use, groups[number], first_used):
                fits.append((fit, number))
        fits.sort(reverse=True)
        # Of two people called Ruiz, only a link tells which one is meant.
        is_tie = len(fits) > 1 and fits[0][0] == fits[1][0] and not fits[0][0][1]
        number = fits[0][1] if fits and not is_tie else len(groups)
        if number == len(groups):
            groups.append([])
        groups[number].append(use)
        for key in (*keys, own.words[0], *short_keys(use.name, is_person)):
            by_key[key][number] = None
    return groups, apart


def _start_of_body(text: str) -> int:
    """After any headline."""
    return text.find("\n", len(text) - len(text.lstrip()), _NEAR) + 1


def _fullness(use: Use) -> tuple[int, bool, bool, bool, int]:
    own = parts(use.name)
    length = len(own.key) - len(".com") * use.name.endswith(".com")  # An address is the worse name.
    return length, own.is_firm, bool(use.title), not use.name.isupper(), len(use.name)


def _fit(use: Use, group: list[Use], first_used: dict[str, int]) -> tuple[bool, bool, bool, bool] | None:
    """How well a name fits a group of fuller names, for sorting. None if it doesn't."""
    labels = {each.same_as for each in group} - {""}
    if use.same_as and labels:
        return (True,) * 4 if use.same_as in labels else None
    fullest = group[0]
    is_linked = any(each.entity is use.entity for each in group)
    if is_linked and all(mention.confidence is None for mention in use.entity.mentions):
        return False, True, True, True  # Someone annotated it.
    sure_types = {each.type for each in group if each.is_sure}
    if (use.is_sure and sure_types and use.type not in sure_types) or any(
        titles_clash(use.title, each.title) for each in group
    ):
        return None
    types = sure_types or {each.type for each in group}
    found = relation(use.name, fullest.name, PERSON in types)
    is_same_type = use.type in types
    if found in (Relation.CLASH, Relation.UNRELATED) or (PLACE in types and found in (Relation.PART, Relation.TRADE)):
        return None
    may_be_firm = ORGANIZATION in types and use.type == PERSON and not use.is_sure
    if (
        found == Relation.PART
        and not is_linked
        and not ((is_same_type or may_be_firm) and _is_usual_part(use, fullest))
    ):
        return None
    if found == Relation.PART and PERSON not in types and _is_named_after(fullest, use, first_used):
        return None
    if found in (Relation.TRADE, Relation.SURNAME) and use.type == PLACE and not is_linked:
        return None
    return False, is_linked, found == Relation.SAME and (use.type != PERSON or bool(use.title)), is_same_type


def _is_named_after(long: Use, short: Use, first_used: dict[str, int]) -> bool:
    """A text gives a full name before it shortens it. So "Google Maps" after "Google" is a product or a unit."""
    longer, shorter = parts(long.name), parts(short.name)
    is_later = first_used.get(longer.key, 0) > first_used.get(shorter.key, inf)
    return is_later and longer.key.startswith(shorter.key) and not longer.is_firm


def _is_usual_part(short: Use, long: Use) -> bool:
    """A first name, or what is left of Goldman Sachs or Walt Disney, but not of Sony Pictures."""
    rest = [word for word in parts(long.name).words if word not in parts(short.name).words]
    is_end = parts(long.name).key.endswith(parts(short.name).key)
    if ORGANIZATION in (short.type, long.type):
        return is_end or long.is_sure or not any(map(is_ordinary, rest))
    return short.type == PERSON


def _is_owned(text: str, short: Use, long: Use) -> bool:
    """Whether the two names are alike, and a word such as "subsidiary" stands between them in one sentence."""
    if relation(short.name, long.name, False) not in (Relation.TRADE, Relation.PART):
        return False
    for named in long.named[:SAMPLE]:
        for other in short.named[:SAMPLE]:
            first, second = sorted((named, other), key=lambda each: each.start)
            between = text[first.end : second.start] if second.start - first.end < _NEAR else ""
            if _OWNERSHIP.search(between) and not re.search(r"[.!?]\s|\n\n", between):
                return True
    return False


def fullest_name(text: str, group: list[Use]) -> str:
    """Not one that only a headline has, where capitals make a name of "Troubled Acme"."""
    fullest, named = group[0], group[0].named
    is_in_headline = len(named) == 1 and named[0].end < _NEAR and "\n" not in text[: named[0].end].lstrip()
    if is_in_headline and fullest.type != PERSON and len(group) > 1:
        line = text[: named[0].end + 25].lstrip().partition("\n")[0].split()
        is_capitalized = sum(word.islower() and len(word) > 3 for word in line) <= 1
        if is_capitalized and parts(fullest.name).key.endswith(parts(group[1].name).key):
            return group[1].name if relation(fullest.name, group[1].name, False) == Relation.PART else fullest.name
    return fullest.name
