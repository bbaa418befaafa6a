"""Finds the people or organizations that a "they" or "we" sums up, when no one mention stands for them all."""

from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.text.grammar import Gender, Kind, Number

_REACH = 40
"""In mentions."""


def split_antecedents(clusters: Clusters, mention: int, best: Cluster | None) -> list[int]:
    """The mentions that a plural pronoun sums up, if its ``best`` cluster is none or just one of them."""
    info = clusters.mentions.rows[mention]
    if not (info.is_pronoun and info.number == Number.PLURAL and (info.is_epicene or info.person == 1)):
        return []
    if best and (best.numbers[Number.PLURAL] or Gender.UNKNOWN in best.genders):
        return []
    members = _parties(clusters, mention)
    return members if best is None or any(clusters.of[member] is best for member in members) else []


def _parties(clusters: Clusters, mention: int) -> list[int]:
    """The latest mention of each person or firm that a plural pronoun may sum up.

    "They" takes the two or three of its sentence so far, or of that and the one before. "We" takes "I" and the
    nearest other person.
    """
    rows, recent = clusters.mentions.rows, _recent_actors(clusters, mention)
    selves = [actor for actor in recent if rows[actor].is_speaker]
    others = [actor for actor in recent if actor not in selves]
    if rows[mention].person == 1:
        people = [actor for actor in others if "person" in rows[actor].actors]
        return sorted([selves[0], people[0]]) if selves and people else []
    others = [actor for actor in others if not rows[actor].is_addressee]
    in_sentence = [actor for actor in others if rows[actor].sentence == rows[mention].sentence]
    members = in_sentence if len(in_sentence) > 1 else others
    is_one_kind = bool(members) and frozenset.intersection(*(rows[member].actors for member in members))
    # A mention that holds two of the others is their list, and so an ordinary antecedent.
    has_list = any(
        sum(rows[outer].start <= rows[inner].start and rows[inner].end <= rows[outer].end for inner in members) > 2
        for outer in members
    )
    return sorted(members) if 2 <= len(members) <= 3 and is_one_kind and not has_list else []


def _recent_actors(clusters: Clusters, mention: int) -> list[int]:
    """One mention of each, the latest first."""
    rows, latest = clusters.mentions.rows, dict[Cluster, int]()
    for other in range(mention - 1, max(mention - _REACH, -1), -1):
        if rows[mention].sentence - rows[other].sentence > 1:
            break
        if rows[other].actors and rows[other].end <= rows[mention].start:
            # Someone with no name and no gender may well be the "they" alone.
            cluster = clusters.of[other]
            if rows[other].kind != Kind.NOMINAL or cluster.gender is not None:
                latest.setdefault(cluster, other)
    return list(latest.values())
