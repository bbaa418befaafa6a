"""Draws the manual's charts: `tradeoff ACCURACY.json SPEED.json OUT` and `poster RESULTS.json OUT`."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from corefnn.trainers.reproduce.rahman_ng_2011 import METHODS, POSTER


def tradeoff(figure: Figure, accuracy: dict, speed: dict) -> None:
    axes = figure.subplots()
    for model, runs in accuracy.items():
        if "ontogum" in runs:
            point = speed["ontogum"][model]["share"], runs["raw"]["conll"]
            axes.plot(*point, "o", color="tab:blue")
            axes.annotate(model, point, xytext=(6, -3), textcoords="offset points")
    axes.axvline(1, color="grey", linestyle=":")
    axes.set(
        xlim=(0, 3),
        xlabel="throughput, as a share of stock spaCy's parse alone",
        ylabel="CoNLL F1, OntoGUM test as raw text",
    )


def poster(figure: Figure, results: dict) -> None:
    axes = figure.subplots()
    names = list(next(iter(results.values()))["bcub"]["Overall"])
    series = {result["title"]: list(result["bcub"]["Overall"].values()) for result in results.values()}
    for (title, scores), marker in zip({"The poster, ACE 2005": POSTER, **series}.items(), "xos^", strict=False):
        best = max(scores[: -len(METHODS)])
        axes.plot(names, [score - best for score in scores], marker, label=title)
    axes.axhline(0, color="grey", linestyle=":")
    axes.axvline(len(names) - len(METHODS) - 0.5, color="grey")
    axes.tick_params("x", labelrotation=45)
    axes.set(ylabel="B³ F1, less the best member's")
    axes.legend()


if __name__ == "__main__":
    chart, *inputs, output = sys.argv[1:]
    canvas = Figure((7, 4), layout="constrained")
    {"tradeoff": tradeoff, "poster": poster}[chart](canvas, *(json.loads(Path(path).read_text()) for path in inputs))
    canvas.savefig(output, dpi=100)
