"""Opens the checkpoints and records that earlier releases saved, without changing what they mean."""

from collections.abc import Mapping
from typing import Any

_EARLIER_DEFAULTS = {
    ("mention-ranking", "lexical"): {"lexical_pronouns": "form"},
    ("cluster-ranking", "lexical"): {"lexical_pooling": "sum"},
    ("cluster-ranking", "combined"): {"lexical_pooling": "sum"},
}
"""By model and feature set: what it did before it had these settings, where today's default differs."""


def migrated(config: dict[str, Any]) -> dict[str, Any]:
    """A checkpoint's config.json in today's terms."""
    return config | {"design": _with_earlier_defaults(config["design"])} if "design" in config else config


def _with_earlier_defaults(design: Any) -> Any:
    """Of a parsed design, or of an ensemble's member. What is damaged is left for its loader to report."""
    if not isinstance(design, dict) or not isinstance(model := design.get("model"), dict):
        return design
    model = _EARLIER_DEFAULTS.get((str(model.get("name")), str(model.get("features"))), {}) | model
    if isinstance(members := model.get("members"), list):
        model["members"] = [_with_earlier_defaults(member) for member in members]
    return design | {"model": model}


def has_subwords_as_words(record: Mapping[str, Any]) -> bool:
    """Whether a record's ``text`` spells the subwords in its ``sentences``, so that its offsets count them as words.

    Releases up to 0.1.0 could write such output.
    """
    text = record.get("text")
    return isinstance(text, str) and text.split() == [word for sentence in record["sentences"] for word in sentence]
