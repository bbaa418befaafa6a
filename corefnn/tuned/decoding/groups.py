"""Finds split antecedents: a "they" or a "we" that sums up people, or firms, who were named apart."""

from collections.abc import Sequence

from corefnn.text.grammar import Kind, Number
from corefnn.tuned.decoding.entity import Growing
from corefnn.tuned.decoding.profiles import Profile

_REACH = 40
"""In mentions."""
_ACTORS = ("person", "organization")
_ASIDES = frozenset({"appos", "compound", "nmod:desc", "vocative"})


def parties(
    mention: int, profiles: Sequence[Profile], sentences: Sequence[int], entity_of: Sequence[Growing]
) -> list[int]:
    """The latest mention of each of the two or three actors in the sentence so far, or in it and the one before.

    ``sentences`` has each mention's. Nothing, where the actors are more or fewer, or of different types.
    """
    is_we = profiles[mention].phrase.person == 1
    latest: dict[Growing, int] = {}
    types = set()
    for other in range(mention - 1, max(mention - _REACH, -1), -1):
        apart = sentences[mention] - sentences[other]
        if apart > 1 or (apart == 1 and len(latest) > 1 and sentences[other + 1] != sentences[other]):
            break
        profile = profiles[other]
        type = "person" if profile.pronouns in ("he", "she") or profile.is_speaker else profile.type
        is_aside = profile.relation in _ASIDES or profile.phrase.predicative
        if type in _ACTORS and profile.number == Number.SINGULAR and not is_aside and (is_we or not profile.is_speaker):
            latest.setdefault(entity_of[other], other)
            types.add(type)
    members = sorted(latest.values())
    # "Someone" and "a person" are more often one unknown than two.
    if not all(profiles[member].phrase.kind != Kind.NOMINAL or entity_of[member].goes_by for member in members):
        return []
    has_speaker = any(profiles[member].is_speaker for member in members)
    return members if 2 <= len(members) <= 3 and len(types) == 1 and has_speaker == is_we else []
