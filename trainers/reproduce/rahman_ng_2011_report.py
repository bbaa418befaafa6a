"""What Rahman & Ng's poster printed and claimed, and our results beside it as Markdown and a plot."""

from collections.abc import Mapping
from statistics import median
from typing import TYPE_CHECKING, Any

from corefnn.parsed.models.ensemble import Combination
from corefnn.trainers.reproduce.claims import Claim, claims_table
from corefnn.trainers.reproduce.markdown import table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOT = "ensembles-by-genre.png"
_LOWEST_DRAWN = -12  # so that one member's failure in one genre doesn't squeeze the rest
_MODELS = ("MP", "MR", "CR")
MEMBERS = [f"{model} {features}" for model in _MODELS for features in ("conv", "lex", "comb")]
METHODS: dict[str, Combination] = {
    "M1": "best-per-type",
    "M2": "antecedent-voting",
    "M3": "cluster-voting",
    "M4": "weighted-voting",
}
_COLUMNS = [*MEMBERS, *METHODS]
_POSTER_TITLE = "The poster, ACE 2005"
_POSTER_ROWS = {
    "bc": [50.8, 57.4, 55.7, 52.9, 56.5, 54.1, 55.1, 57.7, 58.2, 59.1, 59.7, 60.2, 61.9],
    "bn": [53.4, 62.3, 62.7, 55.8, 63.5, 63.7, 62.7, 63.3, 62.5, 63.9, 64.6, 65.2, 66.9],
    "cts": [57.0, 61.1, 61.3, 58.6, 62.7, 61.7, 62.5, 61.1, 64.1, 66.0, 67.0, 67.6, 69.7],
    "nw": [57.7, 64.9, 60.8, 60.2, 65.4, 61.3, 61.5, 65.3, 64.6, 65.1, 66.2, 66.5, 68.3],
    "un": [53.7, 54.8, 55.4, 55.6, 56.3, 56.0, 56.2, 55.7, 58.1, 58.9, 59.2, 59.5, 61.4],
    "wb": [63.3, 65.2, 57.6, 65.2, 68.7, 54.5, 67.0, 63.3, 67.9, 69.0, 69.5, 69.9, 71.5],
    "Overall": [56.2, 61.2, 58.8, 58.2, 62.4, 61.2, 61.2, 61.5, 62.8, 63.7, 64.4, 64.8, 66.8],
}
_POSTER = {source: dict(zip(_COLUMNS, row, strict=True)) for source, row in _POSTER_ROWS.items()}

CLAIMS = (
    Claim("CR comb is the best member", "CR comb", [name for name in MEMBERS if name != "CR comb"]),
    *(Claim(f"{method} beats the best member", method, MEMBERS) for method in METHODS),
    Claim("M4 is the best method", "M4", ["M1", "M2", "M3"]),
    Claim("M4 gains 4 points on the best member", "M4", MEMBERS, margin=4),
    *(Claim(f"Lexical features beat conventional ones in {m}", f"{m} lex", [f"{m} conv"]) for m in _MODELS),
)
_DIVERSITY = {
    "disagreement": "% of mentions on which two members choose different antecedents",
    "best_member_errors": "% of mentions on which the best member errs",
    "errors_shared_by_majority": "% of those where most members err too",
    "oracle_bcub": "B³ of an oracle that follows a right member wherever there is one",
    "mention_f1": "F1 of the mentions, which all members share",
}


def sections(report: dict[str, Any]) -> dict[str, str]:
    results = list(report.values())
    judged = {result["title"]: result["claims"] for result in results}
    claims = [
        "Differences in B³ F1: the poster's, then ours with 95% intervals.",
        claims_table(CLAIMS, {_POSTER_TITLE: _POSTER["Overall"]}, judged),
        f"![The nine members and the four methods in each genre, as B³ less the members' median]({PLOT})",
    ]
    diversity = [[label, *(f"{result[key]:.1f}" for result in results)] for key, label in _DIVERSITY.items()]
    tables = [_overall(results), "### What voting has to work with", table(["", *judged], diversity)]
    tables += [_by_genre(result) for result in results if len(result["bcub"]) > 1]
    return {"claims": "\n\n".join(claims), "results": "\n\n".join(tables)}


def render(report: dict[str, Any]) -> str:
    return "\n\n".join(sections(report).values()) + "\n"


def draw(report: dict[str, Any], figure: "Figure") -> None:
    """A panel for the poster and for each corpus, with a line for each genre."""
    tables = {_POSTER_TITLE: _POSTER} | {result["title"]: result["bcub"] for result in report.values()}
    heights = list(map(len, tables.values()))
    figure.set_size_inches(8, 1 + 0.4 * len(tables) + 0.26 * sum(heights))
    panels = figure.subplots(len(tables), sharex=True, height_ratios=heights)
    for (title, by_genre), axes in zip(tables.items(), panels, strict=True):
        _draw_genres(axes, by_genre)
        axes.set_title(title, fontsize="medium", loc="left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=1 + len(METHODS))
    panels[-1].set_xlabel(f"B³ F1, less the median of the nine members; anything lower is drawn at {_LOWEST_DRAWN}")


def _draw_genres(axes: "Axes", by_genre: Mapping[str, Mapping[str, float]]) -> None:
    medians = [median(scores[member] for member in MEMBERS) for scores in by_genre.values()]
    gains = {
        name: [
            max(scores[name] - middle, _LOWEST_DRAWN) for scores, middle in zip(by_genre.values(), medians, strict=True)
        ]
        for name in _COLUMNS
    }
    lines = range(len(by_genre))
    for member in MEMBERS:
        label = "members" if member == MEMBERS[0] else None
        axes.plot(gains[member], lines, "|", color="grey", markersize=12, label=label)
    for method, marker in zip(METHODS, "^vsD", strict=True):
        axes.plot(gains[method], lines, marker, fillstyle="none", label=method)
    axes.set_yticks(lines, list(by_genre), parse_math=False)
    axes.set_ylim(len(by_genre) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")


def _overall(results: list[dict[str, Any]]) -> str:
    rows = [_row(_POSTER_TITLE, _POSTER["Overall"])]
    for result in results:
        rows += [
            _row(f"**{result['title']}**", result["bcub"]["Overall"]),
            _row(f"p against {result['best_member']}", result["p_values"], ".3f"),
            _row("M4's weight", result["weights"], "g"),
            _row("cross-validated on dev", result["dev_bcub"]),
        ]
    return table(["B³ F1", *_COLUMNS], rows)


def _by_genre(result: dict[str, Any]) -> str:
    genres = {genre: scores for genre, scores in result["bcub"].items() if genre != "Overall"}
    wins = sum(scores["M4"] == max(scores.values()) for scores in genres.values())
    note = f"M4 scores highest in {wins} of {len(genres)} genres, and on the poster in all six."
    rows = [_row(genre, scores) for genre, scores in genres.items()]
    return f"### By genre: {result['title']}\n\n{note}\n\n{table(['B³ F1', *_COLUMNS], rows)}"


def _row(label: str, values: Mapping[str, float], style: str = ".1f") -> list[str]:
    return [label, *(format(values[name], style) if name in values else "" for name in _COLUMNS)]
