"""Draws the manual's chart of accuracy against speed: `tradeoff ACCURACY.json SPEED.json OUT`."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def tradeoff(figure: Figure, accuracy: dict, speed: dict) -> None:
    axes = figure.subplots()
    for model, runs in accuracy.items():
        if "ontogum" in runs:
            point = speed["ontogum"][model]["share"], runs["raw"]["conll"]
            axes.plot(*point, "o", color="tab:blue")
            axes.annotate(model, point, xytext=(6, -3), textcoords="offset points")
    axes.axvline(1, color="grey", linestyle=":")
    axes.set(
        xlim=(0, 4.7),
        xlabel="throughput, as a share of stock spaCy's parse alone",
        ylabel="CoNLL F1, OntoGUM test as raw text",
    )


if __name__ == "__main__":
    chart, *inputs, output = sys.argv[1:]
    canvas = Figure((7, 4), layout="constrained")
    {"tradeoff": tradeoff}[chart](canvas, *(json.loads(Path(path).read_text()) for path in inputs))
    canvas.savefig(output, dpi=100)
