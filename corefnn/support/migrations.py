"""Brings the config.json of a checkpoint that an earlier release saved up to date, without changing what it means."""

from typing import Any

_EARLIER_DEFAULTS = {
    ("mention-ranking", "lexical"): {"lexical_pronouns": "form"},
    ("cluster-ranking", "lexical"): {"lexical_pooling": "sum"},
    ("cluster-ranking", "combined"): {"lexical_pooling": "sum"},
}
"""By model and feature set: what it did before it had these settings, where today's default differs."""


def migrated(config: dict[str, Any]) -> dict[str, Any]:
    return config | {"design": _with_earlier_defaults(config["design"])} if "design" in config else config


def _with_earlier_defaults(design: Any) -> Any:
    """Of a parsed design, or of an ensemble's member. What is damaged is left for its loader to report."""
    if not isinstance(design, dict) or not isinstance(model := design.get("model"), dict):
        return design
    model = _EARLIER_DEFAULTS.get((str(model.get("name")), str(model.get("features"))), {}) | model
    if isinstance(members := model.get("members"), list):
        model["members"] = [_with_earlier_defaults(member) for member in members]
    return design | {"model": model}
