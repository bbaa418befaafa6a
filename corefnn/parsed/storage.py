"""Saves a `System` as a checkpoint, and loads it again if its weights still mean the same."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load as deserialize
from safetensors.torch import save as serialize

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.parsed.attributes import word_hash
from corefnn.parsed.encoders.huggingface import HuggingFace
from corefnn.parsed.features import pairs, templates
from corefnn.parsed.syntax import candidates, labels, mentions
from corefnn.parsed.system import Design, System
from corefnn.support.registry import explain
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


def save(
    system: System, folder: Path, about: dict[str, Any] | None = None, card: str = "", *, half: bool = False
) -> None:
    """Write the system as a checkpoint. ``half`` stores the large weight tables in 16 bits."""
    tensors = {}
    for name, tensor in system.state_dict().items():
        halved = half and tensor.is_floating_point() and tensor.numel() > 1000
        tensors[name] = (tensor.half() if halved else tensor.clone()).cpu().contiguous()
    config = {
        "feature_schema": fingerprint(system),
        "design": _pinned_design(system),
        "about": about or {},
    }
    checkpoint.write(folder, config, serialize(tensors), card)


def load(model: str | Path) -> System:
    """A packaged checkpoint or a folder, on the CPU and ready to resolve."""
    folder = checkpoint.locate(model)
    config, place = checkpoint.read_config(folder), folder / checkpoint.CONFIG
    if (engine := checkpoint.engine_of(config)) != "parsed":
        raise CorefnnError(f"{place}: is for the engine {engine!r}, but this needs a checkpoint of the engine 'parsed'")
    try:
        with torch.random.fork_rng(devices=[]):  # the user's random numbers are not ours to use up
            system = System(Design.model_validate(config.get("design")))
    except ValidationError as error:
        raise CorefnnError(f"{place}: design: {explain(error)}") from None
    except CorefnnError as error:
        raise CorefnnError(f"{place}: {error}") from error
    if config.get("feature_schema") != fingerprint(system):
        raise CorefnnError(f"{place}: made with another feature schema than this corefnn has: train it again")
    _load_weights(system, folder / checkpoint.WEIGHTS, config.get("weights_sha256"))
    return system.eval()


def _pinned_design(system: System) -> dict[str, Any]:
    """The design, with each pretrained encoder's revision as the commit that was loaded."""
    commits = {own.source: own.backbone.commit for own in system.modules() if isinstance(own, HuggingFace)}
    design = system.design.model_dump(mode="json")
    for linker in (design, *design["model"].get("members", ())):
        if (encoder := linker.get("encoder")) and "revision" in encoder:
            encoder["revision"] = commits.get((encoder.get("pretrained"), encoder["revision"]), encoder["revision"])
    return design


def _load_weights(system: System, path: Path, checksum: str | None) -> None:
    try:
        weights = path.read_bytes()
        missing, unexpected = system.load_state_dict(deserialize(weights), strict=False)
    except OSError as error:
        raise CorefnnError(f"{path}: {error.strerror}") from error
    except (SafetensorError, RuntimeError) as error:
        raise CorefnnError(f"{path}: damaged: {' '.join(str(error).split())}") from error
    if missing or unexpected:
        raise CorefnnError(f"{path}: {'missing' if missing else 'unexpected'} tensor {(missing or unexpected)[0]!r}")
    checkpoint.verify(path, weights, checksum)


def fingerprint(system: System) -> str:
    """A hash of the tables that give the weights their meaning. A module lists its own in ``weight_layout``."""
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
