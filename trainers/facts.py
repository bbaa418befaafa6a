"""What a checkpoint's config.json says of its training, whatever its engine."""

from typing import Any

from corefnn.trainers.config import RunConfig
from corefnn.trainers.data.sources import Source


def about(config: RunConfig, dev_scores: dict | None, calibration_error: float | None) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "description": config.description.strip(),
        "scheme": config.scheme,
        "singletons": config.singletons,
        "data": list(dict.fromkeys(map(credit, config.train))),
        "training": config.model_dump(mode="json", include={"init", "mentions", "method", "seed"}),
    }
    if dev_scores:
        f1 = {name: round(value["f1"] if isinstance(value, dict) else value, 2) for name, value in dev_scores.items()}
        facts["dev"] = {
            "data": list(map(credit, config.dev)),
            "f1": f1,
            "calibration_error": round(calibration_error or 0, 4),
        }
    return facts


def credit(source: Source) -> str:
    return source.credit or source.path.rpartition("/")[2]
