"""Finds split antecedents: a "they" or a "we" that sums up people, or firms, who were named apart."""

from collections.abc import Sequence

from corefnn.text.grammar import Kind, Number
from corefnn.tuned.decoding.entity import Growing
from corefnn.tuned.decoding.profiles import Profile

_REACH = 40
"""In mentions."""
_ACTORS = {"person", "organization"}
_ASIDES = frozenset({"appos", "compound", "nmod:desc", "vocative"})


def parties(
    mention: int, profiles: Sequence[Profile], sentences: Sequence[int], entity_of: Sequence[Growing]
) -> list[int]:
    """The latest mention of each actor that a plural pronoun sums up, or nothing. ``sentences`` has each mention's.

    "They" takes the two or three of its sentence so far, or of that and the one before. "We" takes "I" and the
    nearest other person.
    """
    recent = _recent_actors(mention, profiles, sentences, entity_of)
    selves = [actor for actor in recent if profiles[actor].is_speaker]
    others = [actor for actor in recent if actor not in selves]
    if profiles[mention].phrase.person == 1:
        people = [actor for actor in others if "person" in _types(profiles[actor])]
        return sorted([selves[0], people[0]]) if selves and people else []
    others = [actor for actor in others if not profiles[actor].is_addressee]
    in_sentence = [actor for actor in others if sentences[actor] == sentences[mention]]
    members = in_sentence if len(in_sentence) > 1 else others
    is_one_kind = bool(members) and set.intersection(*(_types(profiles[member]) for member in members))
    return sorted(members) if 2 <= len(members) <= 3 and is_one_kind else []


def _recent_actors(
    mention: int, profiles: Sequence[Profile], sentences: Sequence[int], entity_of: Sequence[Growing]
) -> list[int]:
    """One mention of each, the latest first."""
    latest: dict[Growing, int] = {}
    for other in range(mention - 1, max(mention - _REACH, -1), -1):
        if sentences[mention] - sentences[other] > 1:
            break
        profile, entity = profiles[other], entity_of[other]
        is_aside = profile.relation in _ASIDES or profile.phrase.predicative
        holds_it = profile.phrase.end > profiles[mention].phrase.start
        # Someone with no name and no gender may well be the "they" alone.
        is_known = profile.phrase.kind != Kind.NOMINAL or entity.goes_by
        if _types(profile) and profile.number == Number.SINGULAR and is_known and not (is_aside or holds_it):
            latest.setdefault(entity, other)
    return list(latest.values())


def _types(profile: Profile) -> set[str]:
    """The kinds of actor that it may be."""
    if profile.pronouns in ("he", "she") or profile.is_speaker:
        return {"person"}
    return _ACTORS & {profile.type, "person" if profile.may_be_person else ""}
