"""What a parsed checkpoint's model card says of its design."""

from typing import Any

from corefnn.trainers import card
from corefnn.trainers.parsed.config import Config


def model_card(config: Config, facts: dict[str, Any]) -> str:
    parts = (("Encoder", config.encoder), ("Mention detector", config.detector), ("Model", config.model))
    details = [
        f"**Language:** English, parsed by spaCy's `{config.pipeline}`.",
        f"**Annotation scheme:** {config.scheme}.",
        *(f"**{role}:** `{spec['name']}`." for role, spec in parts if spec),
    ]
    if teacher := config.method.get("teacher"):
        details.append(f"**Teacher:** the checkpoint `{teacher}`, by which the training data is also model-labelled.")
    return card.model_card(config, facts, details)
