"""A resolved document's named entities, with what the text says of each.

A model's entity may hold the names of two firms, and one firm may be several of its entities. So mentions are grouped
again by their names, and each pronoun or description follows the name before it in the model's entity.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from corefnn.document import Document, Entity, Mention
from corefnn.index import words as lists
from corefnn.index.cleaning import Named, named_mentions
from corefnn.index.names import Relation, is_ordinary, parts, relation, short_keys, variant_keys
from corefnn.index.profiles import ORGANIZATION, PERSON, PLACE, Profile, Referent
from corefnn.text import english
from corefnn.text.names import Declared, declaration, titles_clash
from corefnn.text.prose import unmarked

_CONTEXT_WORDS, _CONTEXT_NAMES = 60, 30
_CONTEXT_CHARACTERS = 50_000
_NEAR = 150  # characters
_CANDIDATES = 20  # for each key
_WORD = re.compile(r"[^\W\d_]{3,}")
_OWNERSHIP = re.compile(r"\b(subsidiar(y|ies)|unit|division|arm|parent|affiliate|owned|owns|spin-?off|spun)\b")
_AFTER_PLACE_WORD = re.compile(r"\b(in|near|across|throughout) (the )?$")
_BEFORE_FIRM = re.compile(
    r"\b((shares|stake) (of|in)|(CEO|chief executive|chairman|founder|subsidiary|unit|takeover) of|acquired?s?) $"
)
_AFTER_FIRM = re.compile(
    r"(['’]s)? (shares|stock|shareholders|CEO|chief executive|chairman|revenues?|profits?|employees|subsidiary)\b"
    r"| (said|says|announced) (it|its)\b"
)
_SINGULAR_VERB = re.compile(r" (has|is|says|was|said it)\b")
_APPOSITION = re.compile(
    r"(?:, \d+)?(?: ?,| is| works as) (?:an?|the|who is|chief|head|president|chair\w*|[A-Z]{3}) [^,.;]{3,80}"
)
_TYPES = {"per": PERSON, "org": ORGANIZATION, "location": PLACE, "loc": PLACE, "gpe": PLACE}
_COURTESY_TITLES = english.EXCLUSIVE_TITLES | {"ms", "dr", "prof", "sir", "president"}
_UNNAMED_TYPES = ("time", "quantity")

IsKnown = Callable[[str], bool]
"""Whether the store has an entity of this name."""


@dataclass(eq=False)
class _Use:
    """One name in one of the model's entities."""

    entity: Entity
    name: str
    title: str
    same_as: str
    named: list[Named] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    type: str = ""
    is_sure: bool = False


def referents(document: Document, declared: Declared, is_known: IsKnown) -> list[Referent]:
    """In the order of their first mentions."""
    uses = _uses(document, declared, is_known)
    for use in uses:
        use.type, use.is_sure = _type(document.text, use, declared)
    groups, apart = _grouped(document.text, uses)
    starts = {named.start: use for use in uses for named in use.named}
    found = [_referent(document.text, group, apart, starts) for group in groups]
    return sorted(found, key=lambda referent: referent.mentions[0])


def context(document: Document, found: Iterable[Referent]) -> frozenset[str]:
    """What it is about: its commonest words, and the keys of its commonest names, each after a #."""
    pieces = document.prose or [(0, len(document.text))]
    text = " ".join(unmarked(document, start, end) for start, end in pieces if start < _CONTEXT_CHARACTERS)
    words = Counter(_content_words(text[:_CONTEXT_CHARACTERS]))
    commonest = sorted(found, key=lambda referent: -len(referent.mentions))[:_CONTEXT_NAMES]
    names = (f"#{own.key}" for referent in commonest if not (own := parts(referent.name)).place)
    return frozenset(chain((word for word, _ in words.most_common(_CONTEXT_WORDS)), names))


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


def _content_words(text: str) -> Iterator[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in lists.COMMON_WORDS)
    return (word.removesuffix("s")[:7] for word in words if word not in english.MONTHS)


def _uses(document: Document, declared: Declared, is_known: IsKnown) -> list[_Use]:
    entities = [entity for entity in document.entities or () if entity.type not in _UNNAMED_TYPES]
    has_aliases = any(entity.aliases for entity in document.entities or ()) or any(
        _is_predicted(mention, entity) for entity in entities for mention in entity.mentions
    )
    owners = {alias for entity in entities if len(entity.mentions) > 1 for alias in entity.aliases}
    owners |= {alias for entity in entities if entity.type == ORGANIZATION for alias in entity.aliases}
    found = [(entity, dict(named_mentions(document, entity, has_aliases, owners))) for entity in entities]
    false = _false_names(document.text, found, lambda name: bool(same_as(name, declared)) or is_known(name))
    uses: list[_Use] = []
    for entity, by_mention in found:
        by_mention = {mention: named for mention, named in by_mention.items() if named not in false}
        if not by_mention:
            continue
        own: dict[tuple[str, str], _Use] = {}
        named = next(iter(by_mention.values()))
        for mention in entity.mentions:
            named = by_mention.get(mention, named)
            if (key := (named.name, named.title)) not in own:
                label = same_as(f"{named.title} {named.name}".strip(), declared) or same_as(named.name, declared)
                own[key] = _Use(entity, *key, label)
            own[key].mentions.append(mention)
            own[key].named += [named] if mention in by_mention else []
        uses += own.values()
    return uses


def _is_predicted(mention: Mention, entity: Entity) -> bool:
    """A model's entities list their names, so a text in which none does has no names."""
    return mention.confidence is not None or (mention.head is not None and entity.id is None)


def _false_names(text: str, found: list[tuple[Entity, dict[Mention, Named]]], is_known: IsKnown) -> set[Named]:
    """Lists such as "Tesco and Asda", and pieces of names, such as "Frankfurt" in "Frankfurt Stock Exchange"."""
    pairs = sorted(((named, entity) for entity, own in found for named in own.values()), key=lambda pair: pair[0].start)
    starts, false = [named.start for named, _ in pairs], set()
    firms = {parts(named.name).key for named, _ in pairs if parts(named.name).is_firm or "&" in named.name}
    for named, entity in pairs:
        within = pairs[bisect_left(starts, named.start) : bisect_right(starts, named.end)]
        inner = [own for own, _ in within if own.end <= named.end and own.end - own.start < named.end - named.start]
        if _is_list(text, named, entity, inner) and parts(named.name).key not in firms and not is_known(named.name):
            false.add(named)
        else:
            false.update(inner)
    return false


def _is_list(text: str, named: Named, entity: Entity, inner: list[Named]) -> bool:
    if parts(named.name).place:
        return False
    if inner and re.search(", (?!Jr|Sr)", named.name):
        return True
    first = re.split(" (?:and|or) ", named.name)[0]
    if first == named.name or entity.pronouns == "it" or _SINGULAR_VERB.match(text, named.end):
        return False
    is_firm = entity.type == ORGANIZATION and _nouns(entity.mentions) & lists.FIRM_NOUNS
    return not is_firm and (entity.type == PERSON or not entity.aliases or any(each.name == first for each in inner))


def _nouns(mentions: Iterable[Mention]) -> set[str]:
    """The last words of short descriptions, such as "the Irish airline"."""
    texts = (mention.text.removesuffix("'s").removesuffix("’s").split() for mention in mentions)
    return {words[-1] for words in texts if 1 < len(words) <= 4 and words[0].lower() in ("the", "this", "a", "an")}


def _type(text: str, use: _Use, declared: Declared) -> tuple[str, bool]:
    """Its type, and whether more than the model says so."""
    own, given = parts(use.name), (use.entity.type or "").lower()
    given = _TYPES.get(given, given)
    nouns = _nouns(use.mentions) | {word for named in use.named for word in _words_before(text, named, use)[-1:]}
    if (traits := declaration(declared, use.name.split())) and traits.semantic_class and not traits.is_part:
        name = traits.semantic_class.name.lower()
        return _TYPES.get(name, name), True
    if own.is_firm or ("&" in use.name and not use.title and given in (PERSON, ORGANIZATION, "")):
        return ORGANIZATION, True
    if use.title:
        return PERSON, True
    has_pronoun = any(mention.text.lower() in ("he", "his", "him", "she", "her") for mention in use.mentions)
    if own.place and not (given == PERSON and (has_pronoun or len(use.entity.aliases) > 1)):
        return PLACE, True
    if len(own.words) > 1 and (own.words[-1] in lists.TRADES or own.words[-1] in lists.BODIES) and given != PLACE:
        return ORGANIZATION, True
    if has_pronoun and given in (PERSON, ""):
        return PERSON, True
    if nouns & lists.FIRM_NOUNS and given != PLACE:
        return ORGANIZATION, True
    if any(_is_said_of_firms(text, named) for named in use.named[:_CANDIDATES]) and given != PLACE:
        return ORGANIZATION, True
    is_where = any(_AFTER_PLACE_WORD.search(text[max(named.start - 20, 0) : named.start]) for named in use.named)
    return given, given == PLACE and (is_where or bool(nouns & lists.PLACE_NOUNS))


def _is_said_of_firms(text: str, named: Named) -> bool:
    before = text[max(named.start - 30, 0) : named.start]
    return bool(_BEFORE_FIRM.search(before) or _AFTER_FIRM.match(text, named.end))


def _words_before(text: str, named: Named, use: _Use) -> list[str]:
    """Those of its own mention."""
    mention = use.mentions[max(bisect_right(use.mentions, named.start, key=lambda each: each.start) - 1, 0)]
    return text[mention.start : named.start].split()


def _grouped(text: str, uses: list[_Use]) -> tuple[list[list[_Use]], dict[str, set[str]]]:
    """The groups, each with its fullest name first, and the names that the text sets apart from each name."""
    groups: list[list[_Use]] = []
    by_key: dict[object, dict[int, None]] = defaultdict(dict)
    apart: dict[str, set[str]] = defaultdict(set)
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
            elif fit := _fit(use, groups[number]):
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


def _fullness(use: _Use) -> tuple[int, bool, bool, bool, int]:
    own = parts(use.name)
    return len(own.key), own.is_firm, bool(use.title), not use.name.isupper(), len(use.name)


def _fit(use: _Use, group: list[_Use]) -> tuple[bool, bool, bool, bool] | None:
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
    if found == Relation.PART and not is_linked and not (is_same_type and _is_usual_part(use, fullest)):
        return None
    if found in (Relation.TRADE, Relation.SURNAME) and use.type == PLACE and not is_linked:
        return None
    return False, is_linked, found == Relation.SAME and (use.type != PERSON or bool(use.title)), is_same_type


def _is_usual_part(short: _Use, long: _Use) -> bool:
    """A first name, or what is left of Goldman Sachs or Walt Disney, but not of Sony Pictures."""
    rest = [word for word in parts(long.name).words if word not in parts(short.name).words]
    is_end = parts(long.name).key.endswith(parts(short.name).key)
    return short.type == PERSON or (
        short.type == ORGANIZATION and (is_end or long.is_sure or not any(map(is_ordinary, rest)))
    )


def _is_owned(text: str, short: _Use, long: _Use) -> bool:
    """Whether the two names are alike, and a word such as "subsidiary" stands between them in one sentence."""
    if relation(short.name, long.name, False) not in (Relation.TRADE, Relation.PART):
        return False
    for named in long.named[:_CANDIDATES]:
        for other in short.named[:_CANDIDATES]:
            first, second = sorted((named, other), key=lambda each: each.start)
            between = text[first.end : second.start] if second.start - first.end < _NEAR else ""
            if _OWNERSHIP.search(between) and not re.search(r"[.!?]\s|\n\n", between):
                return True
    return False


def _fullest_name(text: str, group: list[_Use]) -> str:
    """Not one that only a headline has, where capitals make a name of "Troubled Acme"."""
    fullest, named = group[0], group[0].named
    is_in_headline = len(named) == 1 and named[0].end < _NEAR and "\n" not in text[: named[0].end].lstrip()
    if is_in_headline and fullest.type != PERSON and len(group) > 1:
        line = text[: named[0].end + 25].lstrip().partition("\n")[0].split()
        is_capitalized = sum(word.islower() and len(word) > 3 for word in line) <= 1
        if is_capitalized and parts(fullest.name).key.endswith(parts(group[1].name).key):
            return group[1].name if relation(fullest.name, group[1].name, False) == Relation.PART else fullest.name
    return fullest.name


def _referent(text: str, group: list[_Use], apart: dict[str, set[str]], starts: dict[int, _Use]) -> Referent:
    profile = Profile()
    votes: Counter[str] = Counter()
    roles: set[str] = set()
    for use in group:
        profile.aliases[use.name] += len(use.named)
        profile.apart.update(apart.get(use.name, ()))
        votes[use.type] += len(use.named) + 1000 * use.is_sure
        for named in use.named[:_CANDIDATES]:
            after = _APPOSITION.match(text, named.end)
            roles.update(_content_words(" ".join([*_words_before(text, named, use), after[0] if after else ""])))
            region = starts.get(named.end + 2) if text.startswith(", ", named.end) else None
            if region and use.type == PLACE and not parts(use.name).place:
                profile.regions.update({parts(region.name).place or ""} & lists.COUNTRY_OF.keys())
    type, weight = votes.most_common(1)[0]
    profile.names[_fullest_name(text, group)] = 1
    profile.types.update([type] if type else [])
    profile.sure_types.update([type] if weight > 1000 else [])
    if type == PERSON:
        genders = {english.title_gender(use.title).name.lower() for use in group}
        genders |= {{"he": "male", "she": "female"}.get(use.entity.pronouns or "", "") for use in group}
        profile.genders.update(own if len(own := genders & {"male", "female"}) == 1 else ())
    mentions = sorted({(mention.start, mention.end, mention.text) for use in group for mention in use.mentions})
    label = next((use.same_as for use in group if use.same_as), "")
    return Referent(profile, mentions, frozenset(roles if type == PERSON else ()), label)
