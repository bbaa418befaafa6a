"""Chooses the stored entities that a document's entity is.

The looser two names are related, the more alike their documents must be. Candidates come only from keys, and only a
fixed number from each, so the cost doesn't grow with the store.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf, log, sqrt

from corefnn.index import words as lists
from corefnn.index.names import Relation, is_ordinary, parts, relation, short_keys, variant_keys
from corefnn.index.profiles import ORGANIZATION, PERSON, PLACE, Profile, Referent
from corefnn.index.store import Appearance, Store

# The cosines of two documents' contexts that count as a word or two in common, one field, and one story.
_HINT, _FIELD, _STORY = 0.02, 0.08, 0.18
_CANDIDATES, _SPELLINGS = 10, 3
"""The newest entities under each key. Spellings are slow to compare, and share keys by chance in a large store."""
_DOCUMENTS = 6
"""A candidate's newest documents, whose contexts are compared."""
_PROFILES = 3
"""The likeliest candidates, whose names and facts are compared."""
_NAMES = 12
"""A candidate's commonest names."""


@dataclass(eq=False)
class _Candidate:
    """A stored entity with a related name. Names alone settle most, so its documents are read only if needed."""

    store: Store
    entity: int
    context: frozenset[str]
    """Of the document that is being added."""
    need: float = inf

    @cached_property
    def profile(self) -> Profile:
        return self.store.profile(self.entity)

    @cached_property
    def same_as(self) -> str:
        return self.store.same_as(self.entity)

    @cached_property
    def recent(self) -> list[Appearance]:
        return self.store.recent(self.entity, _DOCUMENTS)

    @cached_property
    def likeness(self) -> float:
        return max(_cosine(self.context, each.context) for each in self.recent)


def filing_keys(profile: Profile) -> Iterator[tuple[str, str]]:
    """The keys under which a document's entity is filed, each with the name that it comes from."""
    (name,), is_person = profile.names, profile.type == PERSON
    own = parts(name).key
    yield f"={own}", name
    yield from ((f"<{key}", name) for key in short_keys(name, is_person))
    yield from ((f"~{key}", name) for key in variant_keys(name, is_person))
    yield from ((f"+{key}", alias) for alias in profile.aliases if (key := parts(alias).key) != own)


def _search_keys(profile: Profile) -> set[str]:
    """For the same name (=), longer ones (<), other spellings (~), and entities that it has been short for (+)."""
    (name,), is_person = profile.names, profile.type == PERSON
    own = parts(name).key
    shorter = short_keys(name, is_person) | {parts(alias).key for alias in profile.aliases}
    spellings = variant_keys(name, is_person)
    return {f"<{own}", f"+{own}", *(f"={key}" for key in shorter), *(f"~{key}" for key in spellings)}


def is_known(store: Store, name: str) -> bool:
    return bool(store.filed_under(f"={parts(name).key}", 1))


def named(store: Store, name: str) -> set[int]:
    """The entities that have this name, and the people who have it as their surname."""
    key = parts(name).key
    same = (pair for sign in "=+" for pair in store.filed_under(sign + key))
    bearers = {entity for entity, full in store.filed_under(f"<{key}") if parts(full).words[-1] == key}
    people = {entity for entity in bearers if store.profile(entity).type == PERSON}
    return people | {entity for entity, other in same if relation(name, other, False) != Relation.CLASH}


def matches(store: Store, referent: Referent, context: frozenset[str], document: int) -> list[int]:
    """The entities that it is. If there are several, it has shown them to be one."""
    if (declared := store.declared_as(referent.same_as)) is not None:
        return [declared]
    ours, passed = referent.profile, []
    own_words = {word[:7] for alias in ours.aliases for word in parts(alias).words}
    context = context - own_words - {f"#{parts(referent.name).key}"}
    for candidate in _likeliest(store, referent, context):
        candidate.need = need = inf if referent.same_as and candidate.same_as else _need(ours, candidate.profile)
        # The document's own entities were already compared, with more to go by.
        if need == inf or (need and (candidate.likeness < need or candidate.recent[0].document == document)):
            continue
        if not _is_namesake(referent, candidate):
            passed.append(candidate)
    if len(passed) > 1:
        passed.sort(key=lambda candidate: _merit(ours, candidate), reverse=True)
    chosen = passed[:1]
    for candidate in passed[1:]:
        if all(_may_merge(candidate, other, passed) for other in chosen):
            chosen.append(candidate)
    return [candidate.entity for candidate in chosen]


def _likeliest(store: Store, referent: Referent, context: frozenset[str]) -> list[_Candidate]:
    """Entities with related names. If they are many, those with the same name or the likest contexts."""
    ours, name = referent.profile, referent.name
    kinds = {False, ours.type == PERSON}
    is_surname = ours.type == PERSON and len(parts(name).words) == 1
    head_start: dict[int, float] = {}
    for key in _search_keys(ours):
        for entity, other in store.filed_under(key, _SPELLINGS if key[0] == "~" else _CANDIDATES):
            if head_start.get(entity):
                continue
            found = {relation(name, other, of_people) for of_people in kinds}
            if Relation.SAME in found and not is_surname:
                head_start[entity] = _STORY
            elif other in ours.aliases or not found <= {Relation.UNRELATED, Relation.CLASH}:
                head_start.setdefault(entity, 0)
    related = [_Candidate(store, entity, context) for entity in sorted(head_start)]
    if len(related) > _PROFILES:
        related.sort(key=lambda each: -each.likeness - head_start[each.entity])
    return related[:_PROFILES]


def _cosine(a: frozenset[str], b: list[str]) -> float:
    return len(a.intersection(b)) / sqrt(len(a) * len(b)) if a and b else 0.0


def _merit(ours: Profile, candidate: _Candidate) -> float:
    """Where the contexts say little, it is the entity of its type, or the one that more documents name."""
    theirs, size = candidate.profile, candidate.profile.names.total()
    return candidate.likeness - candidate.need + _HINT * (ours.type == theirs.type) + _HINT / 2 * log(size)


def _may_merge(a: _Candidate, b: _Candidate, passed: list[_Candidate]) -> bool:
    """Not if a third entity fits as well and is neither: "Delta" doesn't say which of two firms it is."""
    if (a.same_as and b.same_as) or (need := _need(a.profile, b.profile)) == inf:
        return False
    # Two of one name were kept apart for a reason, unless their names alone would now join them.
    if parts(a.profile.name).key == parts(b.profile.name).key and (need or a.profile.type == PERSON):
        return min(a.likeness, b.likeness) >= _STORY
    others = (other for other in passed if other is not a and other is not b)
    return all(_need(other.profile, each.profile) < inf for other in others for each in (a, b))


def _need(ours: Profile, theirs: Profile) -> float:
    """How alike their documents must be for them to be one entity."""
    if _facts_clash(ours, theirs):
        return inf
    of_people = PERSON in (ours.type, theirs.type) and {*ours.sure_types, *theirs.sure_types} != {ORGANIZATION}
    name, names = _fullest(ours), [name for name, _ in theirs.names.most_common(_NAMES)]
    relations = {other: relation(name, other, of_people) for other in names}
    fullest = _fullest(theirs)
    if relations.get(fullest) == Relation.CLASH:
        return inf
    # Delta Air Lines is like the "Delta" of an entity that is also Delta Electronics, and yet is another.
    if relations.get(fullest) == Relation.UNRELATED:
        relations = {other: own for other, own in relations.items() if own in (Relation.SAME, Relation.SPELLING)}
        relations = relations or {fullest: Relation.UNRELATED}
    return min(_need_of_names(name, ours, other, theirs, found) for other, found in relations.items())


def _fullest(profile: Profile) -> str:
    """The longest name that can be trusted. One document's "Google Maps" must not rename Google."""
    counts = profile.names.most_common(_NAMES)
    usual, most = counts[0]
    if len(counts) == 1:
        return usual
    is_person = profile.type == PERSON
    loose = (Relation.PART, Relation.UNRELATED, Relation.CLASH)
    trusted = (
        name
        for name, count in counts
        if 2 * count > most or parts(name).is_firm or relation(usual, name, is_person) not in loose
    )
    return max(
        trusted, key=lambda name: (len(parts(name).key), not lists.LEGAL_FORMS.keys().isdisjoint(parts(name).ending))
    )


def _facts_clash(a: Profile, b: Profile) -> bool:
    if any(parts(name).key in one.apart for one, other in ((a, b), (b, a)) for name in other.names):
        return True
    if a.regions and b.regions:
        countries = [{lists.COUNTRY_OF[region] for region in own.regions} for own in (a, b)]
        states = [own.regions.keys() - lists.COUNTRY_OF.values() for own in (a, b)]
        return countries[0].isdisjoint(countries[1]) or (all(states) and states[0].isdisjoint(states[1]))
    return False


def _need_of_names(name: str, ours: Profile, other: str, theirs: Profile, found: Relation) -> float:
    (short, shorter), (long, longer) = sorted(
        ((parts(name), ours), (parts(other), theirs)), key=lambda pair: len(pair[0].key)
    )
    # Whether some document has used the short name for the long one.
    is_attested = any(
        parts(alias).key == own.key for own, of in ((short, longer), (long, shorter)) for alias in of.aliases
    )
    types_clash = ours.sure_types and theirs.sure_types and ours.sure_types.keys().isdisjoint(theirs.sure_types)
    genders_clash = ours.genders and theirs.genders and ours.genders.keys().isdisjoint(theirs.genders)
    # A unit's short name would be its parent's.
    if (
        found != Relation.SAME
        and not is_attested
        and any(key.startswith(short.key) for key in longer.apart if long.key.startswith(key))
    ):
        return inf
    if found == Relation.CLASH or (types_clash and (found != Relation.SAME or len(short.words) == 1)):
        return inf
    if found == Relation.SAME:
        if genders_clash:  # A pronoun may be linked wrongly, but Mr. and Mrs. Ruiz are two.
            return _STORY if len(short.words) > 1 else inf
        return _STORY if types_clash else _need_of_same_name(name, ours, theirs)
    if genders_clash:
        return inf
    if found == Relation.UNRELATED:
        return _HINT if is_attested else inf
    if found == Relation.SPELLING:
        return _HINT if len(short.words) > 1 else _FIELD
    if found == Relation.ACRONYM:
        if longer.type == PERSON:
            return _STORY
        return 0 if is_attested else 2 * _HINT if len(short.key) > 2 else _FIELD
    if PLACE in shorter.sure_types or longer.type == PLACE:
        return _STORY if is_attested else inf
    if found == Relation.SURNAME:
        return _FIELD if shorter.type == PERSON else _STORY
    if found == Relation.TRADE:
        # A name with a legal form is whole, so Siemens Energy isn't Siemens AG.
        if any(parts(own).is_firm and parts(own).key == short.key for own in shorter.names):
            return _FIELD if is_attested else _STORY
        if _is_generic(short.words):
            return _FIELD
        if is_ordinary(short.key) and shorter.type != ORGANIZATION:
            return _FIELD
        return _HINT if (is_ordinary(short.key) or shorter.type in (PERSON, PLACE)) and not is_attested else 0
    if longer.type == PERSON and len(short.words) == 1:
        return _STORY if is_attested else inf
    is_extended = long.key.startswith(short.key)
    # A product's longer name is another product's: Kindle Fire.
    if all(map(is_ordinary, short.words)) or (is_extended and longer.type not in (ORGANIZATION, PERSON)):
        return _STORY if is_attested else inf
    if is_extended and all(map(is_ordinary, long.words[len(short.words) :])):  # as Sony Pictures is
        return inf if not is_attested else _HINT if long.is_firm else _FIELD
    if is_attested:
        return 0 if longer.type == ORGANIZATION else _HINT
    return _FIELD if longer.type in (ORGANIZATION, shorter.type) else _STORY


def _need_of_same_name(name: str, ours: Profile, theirs: Profile) -> float:
    words = parts(name).words
    if len(words) == 1 and ours.type == theirs.type == PERSON:
        return _FIELD if ours.sure_types or theirs.sure_types or is_ordinary(words[0]) else _HINT
    if len(words) == 1 and ours.type != theirs.type and PERSON in (*ours.sure_types, *theirs.sure_types):
        return _FIELD
    return _HINT if _is_generic(words) else 0


def _is_generic(words: tuple[str, ...]) -> bool:
    """Whether many countries or towns have one, as they have a Defense Ministry."""
    is_body = len(words) <= 3 and not lists.BODIES.isdisjoint(words)
    return is_body and all(is_ordinary(word) or word in lists.LINKS for word in words)


def _is_namesake(referent: Referent, candidate: _Candidate) -> bool:
    """Whether both are described people, and neither the descriptions nor their documents have much in common."""
    if not referent.roles or candidate.profile.type != PERSON or candidate.likeness >= _FIELD:
        return False
    roles = {role for each in candidate.recent for role in each.roles.split()}
    shared = (word for each in candidate.recent for word in candidate.context.intersection(each.context))
    return bool(roles) and roles.isdisjoint(referent.roles) and not any(word[0] == "#" for word in shared)
