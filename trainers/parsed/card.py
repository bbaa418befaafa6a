"""A parsed checkpoint's model card."""

from typing import Any

from corefnn.trainers.parsed.config import Config


def model_card(config: Config, facts: dict[str, Any]) -> str:
    parts = (("Encoder", config.encoder), ("Mention detector", config.detector), ("Model", config.model))
    lines = [f"# {config.output.name}", "", facts["description"] or "A corefnn checkpoint.", ""]
    lines += [
        f"- **Language:** English, parsed by spaCy's `{config.pipeline}`.",
        f"- **Annotation scheme:** {config.scheme}.",
    ]
    lines += [f"- **{role}:** `{spec['name']}`." for role, spec in parts if spec]
    lines += (
        [f"- **Started from:** the checkpoint `{config.init}`, whose card credits its data."] if config.init else []
    )
    if teacher := config.method.get("teacher"):
        lines += [f"- **Teacher:** the checkpoint `{teacher}`, by which the training data is also model-labelled."]
    lines += [f"- **Training data:** {credit}." for credit in facts["data"]]
    lines += ["", config.notes.strip()] if config.notes else []
    if dev := facts.get("dev"):
        lines += [
            "",
            "## Development scores",
            "",
            f"F1 on {'; '.join(dev['data'])}, with {config.mentions} mentions, exact spans and singletons "
            f"{'kept' if config.singletons == 'keep' else 'dropped'}. "
            "Settings and confidences were fitted on these documents.",
            "",
            f"| {' | '.join(dev['f1'])} |",
            "|" + "---|" * len(dev["f1"]),
            f"| {' | '.join(f'{value:.1f}' for value in dev['f1'].values())} |",
        ]
    return "\n".join([*lines, "", "`config.json` holds every setting.", ""])
