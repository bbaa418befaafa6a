"""From a trained network to a checkpoint: exporting, fitting on the dev documents, and writing."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors.numpy import save as serialize

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.trainers.replacements import replacement_config
from corefnn.trainers.tuned.annotation import is_reviewed
from corefnn.trainers.tuned.card import facts_of, model_card
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.ranker import fit_ranker
from corefnn.trainers.tuned.validation import Judged, ScoringOnce, judge
from corefnn.tuned import engine
from corefnn.tuned.network import Network, export, saving
from corefnn.tuned.storage import Contents, Stored

_FEWEST_RANKER_LINKS = 1000
"""In the dev documents, to fit the cluster ranker on them."""


def pack(network: Network, config: Config, parent: Stored | None) -> Contents:
    if config.export or (config.export is None and parent and parent.is_exported):
        try:
            return export.exported(network, parent)
        except CorefnnError as error:
            message = f"{error}; so the checkpoint is saved unexported, and runs several times slower on a CPU"
            warnings.warn(message, CorefnnWarning, stacklevel=1)
    return saving.pack(network, serialize(saving.arrays(network, half=config.half)))


def write(
    contents: Contents, config: Config, parent: Stored | None, dev: Sequence[Sequence[Document]], device: Any = "cpu"
) -> None:
    """Write ``config.output``. What ``dev`` has too little to fit, such as the calibration, stays the parent's."""
    fitted, judged = engine.fitted_keys(parent) if parent else {}, list[Judged]()
    # Nothing can be scored or fitted on texts in which only some links were reviewed.
    usable = [(own, keys) for own, keys in zip(config.dev, dev, strict=True) if not any(map(is_reviewed, keys))]
    config, dev = config.model_copy(update={"dev": [own for own, _ in usable]}), [keys for _, keys in usable]
    if dev or config.ranker.train or config.ranker.init:
        with TemporaryDirectory() as folder:  # so that the very files that users will load are scored
            contents.write(draft := Path(folder, "draft"), **fitted)
            refitted, judged = _fit(ScoringOnce(engine.load(draft, device)), config, dev, fitted)
        fitted |= refitted
    facts = facts_of(config, judged)
    contents.write(config.output, model_card(config, facts, judged), about=facts, **fitted)


def _fit(
    loaded: engine.TunedEngine, config: Config, dev: Sequence[Sequence[Document]], inherited: dict[str, Any]
) -> tuple[dict[str, Any], list[Judged]]:
    """The keys of config.json that are fitted, each with the ones before it in place, and the scores."""
    links = sum(len(entity.mentions) - 1 for keys in dev for key in keys for entity in key.entities or ())
    epochs = config.ranker.epochs if config.ranker.train or links >= _FEWEST_RANKER_LINKS else 0
    settings = config.ranker.model_copy(update={"epochs": epochs})
    loaded.ranker = fit_ranker(loaded, config.model_copy(update={"ranker": settings}))
    judged = [judge(loaded, keys, source, config) for keys, source in zip(dev, config.dev, strict=True)]
    calibration = inherited.get("calibration", {}) | {own.scheme: own.calibration for own in judged if own.calibration}
    loaded.set_calibration(calibration)
    return {"ranker": loaded.ranker, "calibration": calibration} | replacement_config(loaded, dev), judged
