"""A checkpoint's model card, whatever its engine."""

from collections.abc import Sequence
from typing import Any

from corefnn.trainers.config import RunConfig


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
