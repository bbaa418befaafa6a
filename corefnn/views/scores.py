"""Scores as a table that states its settings."""

from collections.abc import Mapping
from typing import Any

from corefnn.views.display import phrase

METRICS = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "Mentions",
}


def score_table(scores: Mapping[str, Any]) -> str:
    """What `corefnn.metrics.score` returns, with whatever its ``settings`` hold on the last line."""
    rows = [["", "Recall", "Precision", "F1"]]
    for metric, label in METRICS.items():
        rows.append([label, *(f"{scores[metric][name]:.2f}" for name in ("recall", "precision", "f1"))])
    rows.append(["CoNLL", "", "", f"{scores['conll']:.2f}"])
    return f"{columns(rows)}\n{settings_line(scores['settings'])}\n"


def settings_line(settings: Mapping[str, Any]) -> str:
    return ", ".join(
        name.replace("_", " ") + ("" if value is True else f": {phrase(str(value))}")
        for name, value in settings.items()
        if value is not False and value is not None
    )


def f1_table(reports: Mapping[str, Mapping[str, Any]], heading: str = "") -> str:
    """A row of F1 scores for each named report, such as a genre's."""
    rows = [[heading, *METRICS.values(), "CoNLL"]]
    for name, scores in reports.items():
        rows.append([phrase(name), *(f"{scores[m]['f1']:.2f}" for m in METRICS), f"{scores['conll']:.2f}"])
    return columns(rows)


def gap_table(scores: Mapping[str, Any]) -> str:
    rows = [["GAP", "Recall", "Precision", "F1"]]
    for group in ("overall", "masculine", "feminine"):
        rows.append([group, *(f"{scores[group][name]:.2f}" for name in ("recall", "precision", "f1"))])
    return f"{columns(rows)}\nbias (feminine F1 / masculine F1): {scores['bias']:.2f}\n"


def columns(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "".join(
        label.ljust(first) + "".join(c.rjust(w + 3) for c, w in zip(cells, widths, strict=True)) + "\n"
        for label, *cells in rows
    )
