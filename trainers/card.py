"""What a checkpoint says of its training, whatever its engine: the facts in its config.json, and its model card."""

from collections.abc import Sequence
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


def model_card(config: RunConfig, facts: dict[str, Any], details: Sequence[str], scores: Sequence[str] = ()) -> str:
    """The card, in Markdown.

    Args:
        config: The run that made the checkpoint.
        facts: What its config.json says about it.
        details: The list items that describe its design.
        scores: The lines of a table of dev scores, if the F1 in ``facts`` isn't enough.
    """
    start = [f"**Started from:** `{config.init}`, whose card or config credits its data."] if config.init else []
    items = [*details, *start, *(f"**Training data:** {credit}." for credit in facts["data"])]
    parts = [
        f"# {config.output.name}",
        facts["description"] or "A corefnn checkpoint.",
        "\n".join(f"- {item}" for item in items),
        config.notes.strip(),
    ]
    fitted = "Settings and confidences were fitted on these documents."
    if scores:
        parts += [
            "## Development scores",
            f"With {config.mentions} mentions and exact spans. {fitted}",
            "\n".join(scores),
        ]
    elif dev := facts.get("dev"):
        singletons = "kept" if config.singletons == "keep" else "dropped"
        method = f"with {config.mentions} mentions, exact spans and singletons {singletons}"
        parts += ["## Development scores", f"F1 on {'; '.join(dev['data'])}, {method}. {fitted}", _f1_table(dev["f1"])]
    return "\n\n".join([*filter(None, parts), "`config.json` holds every setting.\n"])


def _f1_table(f1: dict[str, float]) -> str:
    values = (f"{value:.1f}" for value in f1.values())
    return f"| {' | '.join(f1)} |\n|{'---|' * len(f1)}\n| {' | '.join(values)} |"
