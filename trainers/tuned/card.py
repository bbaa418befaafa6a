"""Says what a tuned checkpoint is: facts for its config.json, and a model card that the Hugging Face Hub reads too."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corefnn.trainers import card
from corefnn.trainers.card import about, credit
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.validation import Judged, settings_for


def facts_of(config: Config, judged: Sequence[Judged]) -> dict[str, Any]:
    """The headline scores are those of the first dev corpus."""
    if not judged:
        return about(config, None, None)
    return about(config.model_copy(update={"dev": config.dev[:1]}), judged[0].report, judged[0].calibration_error)


def model_card(config: Config, facts: dict[str, Any], judged: Sequence[Judged]) -> str:
    encoder = config.encoder
    is_local = Path(encoder.pretrained).expanduser().is_dir()
    header = ["---", "library_name: corefnn", "tags: [coreference-resolution]"]
    header += [] if is_local else [f"base_model: {encoder.pretrained}"]
    base = Path(encoder.pretrained).name if is_local else encoder.pretrained
    whole = "whole, in about four bits a weight" if encoder.rounded else "whole"
    held = "as adapters: the encoder itself is fetched at first use" if encoder.is_fetched else whole
    schemes = ", ".join(f"`{scheme}`" for scheme in config.schemes)
    abroad = f", and `{config.foreign_scheme}` outside English" if config.foreign_scheme else ""
    details = [
        f"**Annotation schemes:** {schemes}; the first is the default{abroad}.",
        f"**Encoder:** `{base}`, tuned, and held {held}.",
        *(f"**Cluster ranker fitted on:** {credit(source)}." for source in config.ranker.train),
    ]
    return "\n".join([*header, "---", "", card.model_card(config, facts, details, _scores(config, judged))])


def _scores(config: Config, judged: Sequence[Judged]) -> list[str]:
    rows = [
        f"| {credit(source)} | `{own.scheme}` | {settings_for(source, config).singletons} | "
        f"{own.report['conll']:.1f} | {_share(own, 'right')} | {_share(own, 'wrong')} |"
        for source, own in zip(config.dev, judged, strict=False)
    ]
    header = "| Corpus | Scheme | Singletons | CoNLL F1 | Pronouns named rightly | Wrongly |"
    return [header, "|---|---|---|--:|--:|--:|", *rows]


def _share(judged: Judged, verdict: str) -> str:
    return f"{judged.naming[verdict]:.0f}%" if judged.naming else "not measured"
