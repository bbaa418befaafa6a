"""Estimates whether a name is right for a pronoun, by a logistic regression over the whole replacement."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from corefnn.document import Mention
from corefnn.errors import CorefnnError
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.grammar import Kind
from corefnn.text.rewriting.agreement import is_against_first_name
from corefnn.text.rewriting.naming import Wordings
from corefnn.text.rewriting.sources import Naming, Sources

CAREFUL_CONFIDENCE = 0.8
"""The least confidence at which careful rewriting replaces a mention."""

CONFIG_KEY = "replacement_weights"
Weights = Mapping[str, float]
WEIGHTS: Weights = {
    "bias": 0.2,
    "chain": 0.6,
    "link": 0.3,
    "phrases passed": 0.0,
    "no rival": 0.4,
    "it": 0.0,
    "they": -0.2,
    "proper name": 0.1,
    "abstract": -0.2,
    "wrong type": -0.5,
    "against first name": -0.8,
}
"""Set by hand, for a checkpoint that has none of its own. A fit starts from them."""

_RECENT = 8
"""The mentions before a pronoun whose nouns are its entity's own, and so no rivals."""


def read_weights(config: Mapping[str, Any], place: object) -> Weights | None:
    """A checkpoint's own weights, if its config has any. Evidence that they don't name counts for nothing."""
    weights = config.get(CONFIG_KEY)
    if weights is None:
        return None
    if not (isinstance(weights, dict) and all(type(w) in (int, float) and math.isfinite(w) for w in weights.values())):
        raise CorefnnError(f"{place}: damaged: {CONFIG_KEY!r} must hold a number for each kind of evidence")
    if unknown := weights.keys() - WEIGHTS.keys():
        raise CorefnnError(f"{place}: {CONFIG_KEY!r} has the unknown evidence {min(unknown)!r}: upgrade corefnn")
    return dict(weights)


def probability(facts: Mapping[str, float], weights: Weights | None) -> float:
    logit = sum(weight * facts[name] for name, weight in (weights or WEIGHTS).items())
    return (1 + math.tanh(logit / 2)) / 2


def evidence(pronoun: Mention, naming: Naming, sources: Sources, wordings: Wordings) -> dict[str, float]:
    """What speaks for and against giving this name to a third-person pronoun."""
    chain, form, type = naming.chain, wordings[pronoun].pronoun, sources.entity.type
    nominative, name = PRONOUN_SETS[form], wordings[chain.end]
    place = bisect_left(sources.entity.mentions, pronoun)
    earlier = [wordings[mention].name for mention in sources.entity.mentions[max(place - _RECENT, 0) : place]]
    is_person = type in (None, "person", "animal")
    return {
        "bias": 1,
        "chain": _logit(chain.probability),
        "link": _logit(pronoun.confidence or chain.probability),
        "phrases passed": math.log1p(chain.phrases),
        "no rival": all(any(own.start <= noun < own.end for own in earlier) for noun in wordings[pronoun].rivals),
        "it": nominative == "it",
        "they": nominative == "they",
        "proper name": name.kind == Kind.NAME,
        "abstract": type in ("abstract", "event", "time"),
        "wrong type": not is_person if nominative in ("he", "she") else (type, nominative) == ("person", "it"),
        "against first name": is_against_first_name(form, name),
    }


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.9999)
    return math.log(chance / (1 - chance))
