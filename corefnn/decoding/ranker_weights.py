"""The cluster ranker's weights: one for each feature and class of anaphor.

A checkpoint stores its weights by these names, so a feature never changes its meaning. One that is absent counts as 0.
"""

from collections.abc import Mapping

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from corefnn.errors import CorefnnError
from corefnn.scores import MentionInfo, RankerWeights
from corefnn.support.registry import explain
from corefnn.text.grammar import Gender, Kind, Number

ANAPHOR_CLASSES = ("name", "description", "he or she", "it", "they", "I or you", "we", "other pronoun")
"""Each has weights of its own."""

FEATURES = {
    # The mention alone, which bears on whether it starts an entity
    "bias": 0.0,
    "doubtful mention": -1.5,
    "possessive": 0.0,
    "indefinite": 0.0,
    "definite": 0.0,
    # The engine's links to the cluster
    "links": 1.0,
    "strong links": 0.0,
    "best link": 0.0,
    "links to phrases": 1.0,
    "near links": 0.0,
    "doubtful antecedent": -1.5,
    "recent members rejected": -0.4,
    # Why a cluster is an option, whatever its links
    "namesake": 0.0,
    "participant": 0.0,
    "only relative": 0.0,
    "last declared": 0.0,
    # Salience
    "size": 0.0,
    "one member": 0.0,
    "only pronouns": 0.0,
    "same sentence": 0.0,
    "sentences apart": 0.0,
    "after subject": 0.0,
    "after pronoun": 0.0,
    # Agreement
    "same gender": 0.0,
    "other gender": -8.0,
    "it and he or she": -2.5,
    "they and he or she": -3.0,
    "it and they": 0.0,
    "it and a person's name": -2.5,
    "usual gender of first name": 0.0,
    "against gender of first name": 0.0,
    "other number": -1.5,
    "same type": 0.0,
    "other type": 0.0,
    "person": 0.0,
    "organization": 0.0,
    "man or woman": 0.0,
    "you and the speaker": -4.0,
    "third person and the speaker": 0.0,
    # Names
    "compatible name": 0.0,
    "contradictory name": -8.0,
    "unrelated name": -2.0,
    "unrelated character": -6.0,
    "new name": 0.0,
    "new character": 0.0,
    "acronym": 0.0,
    "same name": 0.0,
    "part of a name": 0.0,
    "overlapping names": 0.0,
    "disjoint names": 0.0,
    "first name of cluster": 0.0,
    # Descriptions
    "same head": 0.0,
    "other head": 0.0,
    "same modifiers": 0.0,
    "new modifiers": 0.0,
    "clashing modifiers": 0.0,
    "clashing labels": 0.0,
    "same owner": 0.0,
    "other owner": 0.0,
    "incompatible owner": -4.0,
    "links despite clash": 0.0,
    "own owner": -6.0,
    "other tie to owner": -6.0,
    # Syntax
    "subject of its clause": 0.0,
    "reflexive of subject": 0.0,
    "possessive of subject": 0.0,
    "inside a member": 0.0,
}
"""Every feature, with its fixed weight."""

_PRONOUN_WEIGHTS = FEATURES | {"doubtful mention": 0.0, "doubtful antecedent": 0.0}
FIXED_WEIGHTS: RankerWeights = {
    "name": FEATURES,
    "description": FEATURES,
    # A network learns from pieces that begin in mid-text, so it has seen too many pronouns with no antecedent.
    "he or she": _PRONOUN_WEIGHTS | {"bias": 0.4, "organization": -2.0},
    "they": _PRONOUN_WEIGHTS | {"bias": 0.4},
    **dict.fromkeys(("it", "I or you", "we", "other pronoun"), _PRONOUN_WEIGHTS | {"possessive": 0.4}),
}
"""For a checkpoint that has learnt none, and the start of learning."""

_STORED = TypeAdapter(dict[str, dict[str, dict[str, FiniteFloat]]])


def checked_weights(stored: object, place: str) -> Mapping[str, RankerWeights]:
    """The weights of each scheme, from a checkpoint's config.json."""
    try:
        schemes = _STORED.validate_python(stored)
    except ValidationError as error:
        raise CorefnnError(f"{place}: {explain(error)}") from None
    for scheme, weights in schemes.items():
        if missing := set(ANAPHOR_CLASSES) - set(weights):
            raise CorefnnError(f"{place}: damaged: {scheme} has no weights for {min(missing)!r}")
        if unknown := {name for own in weights.values() for name in own} - set(FEATURES):
            raise CorefnnError(f"{place}: has the unknown feature {min(unknown)!r}: upgrade corefnn")
    return schemes


def anaphor_class(info: MentionInfo) -> str:
    if info.kind != Kind.PRONOUN:
        return "name" if info.kind == Kind.NAME else "description"
    if info.gender:
        return "it" if info.gender == Gender.NEUTER else "he or she"
    if info.person == 3:
        return "they" if info.is_epicene else "other pronoun"
    return "we" if info.number == Number.PLURAL else "I or you"
