"""A hash of the tables that give a saved weight its meaning, so that a checkpoint is never read by other ones.

A module with such tables of its own returns them from a method ``weight_layout``.
"""

import json
from itertools import islice

import torch

from corefnn import checkpoint
from corefnn.parsed.attributes import word_hash
from corefnn.parsed.features import pairs, templates
from corefnn.parsed.syntax import candidates, labels, mentions
from corefnn.parsed.system import System
from corefnn.text import english, grammar

_FIRST_PAIR_FEATURES = 42  # a later one counts only in the templates that name it
_FIRST_LAYOUTS = {
    "cb26556f33373337",  # the codes
    "1501d5d1518b7dc6",  # Context
    "08f54722db439f0d",  # SpanScorer
    "691825ada0282076",  # Ensemble
    "86209d5d81061b5b",  # Lexical
    "fd4b02bec9913930",  # CandidateClassifier
    "71831307b6d06421",  # Generative, extended
    "100e232c81589180",  # HaghighiKlein
    "d4ce951184d94301",  # Generative, printed
}
"""The hashes of the layouts in format version 1, whose checkpoints don't list them. They count once they change."""


def fingerprint(system: System) -> str:
    features = [
        [
            (atom, 0 if own.buckets else templates.levels(atom))
            for template in own.templates
            for atom in template.split()
        ]
        for own in system.modules()
        if isinstance(own, templates.Templates)
    ]
    methods = (getattr(own, "weight_layout", None) for own in system.modules())
    layouts = [_codes(), *(method() for method in methods if method)]
    changed = sorted(set(map(_hash, layouts)) - _FIRST_LAYOUTS)
    return _hash([features, labels.TAGS, labels.RELATIONS, labels.ENTITY_LABELS, *changed])


def _codes() -> list[object]:
    """What the numbers in a batch stand for."""
    categories = (
        *(grammar.Kind, grammar.Gender, grammar.Number, grammar.Animacy, grammar.SemanticClass),
        *(grammar.Role, grammar.Determiner, candidates.Left, candidates.Right),
    )
    return [
        [{value.name: value.value for value in category} for category in categories],
        [english.PRONOUNS[form].code for form in "i we you he she it they this that these here who".split()],  # noqa: SIM905
        [english.noun(word).noun_class for word in ("dog", "gate", "baker", "city", "idea", "year")],
        list(islice(pairs.VALUES.items(), _FIRST_PAIR_FEATURES)),
        [templates.DETECTION_BOUNDS, mentions.WIDTH_BINS],
        [word_hash("gate"), templates.mix(torch.arange(3, device="cpu"), 7).tolist()],
    ]


def _hash(value: object) -> str:
    return checkpoint.checksum(json.dumps(value).encode())[:16]
