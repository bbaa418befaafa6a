"""What Ng 2008 printed and claimed, and our results beside it as Markdown and a plot."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from corefnn.trainers.reproduce.claims import Claim, claims_table
from corefnn.trainers.reproduce.markdown import table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOT = "em-by-iteration.png"
MENTIONS = ("true", "system")
METRICS = {"muc": "MUC", "ceafm": "CEAF-m"}
PARTS = ("recall", "precision", "f1")
OWN_ALPHA = "-own-alpha"
"""Ends the names of the rows that take Haghighi & Klein's α rather than Ng's."""

_PRINTED = {  # Tables 4 and 5: F of rows 1 to 8
    ("muc", "true", "BNEWS"): (40.1, 57.9, 62.8, 54.3, 58.6, 60.2, 62.0, 61.1),
    ("muc", "system", "BNEWS"): (36.4, 48.0, 51.6, 45.2, 47.0, 48.9, 52.6, 60.4),
    ("muc", "true", "NWIRE"): (43.3, 51.3, 55.7, 49.5, 52.4, 52.5, 54.8, 59.6),
    ("muc", "system", "NWIRE"): (43.2, 36.8, 57.8, 41.9, 45.0, 46.0, 50.0, 60.6),
    ("ceafm", "true", "BNEWS"): (53.7, 48.6, 60.9, 50.3, 53.4, 59.2, 60.7, 61.3),
    ("ceafm", "system", "BNEWS"): (48.4, 39.4, 55.7, 45.2, 47.5, 51.4, 54.7, 61.8),
    ("ceafm", "true", "NWIRE"): (58.0, 34.1, 61.2, 53.5, 58.1, 59.9, 60.9, 64.2),
    ("ceafm", "system", "NWIRE"): (54.2, 27.9, 59.6, 48.8, 52.6, 54.5, 57.4, 64.5),
}
_DATA_SETS = ("BNEWS", "NWIRE")
_EM, _EXTENDED_EM = "3-em", "b-extended-em"
_STARTS = {_EM: "2-degenerate-em", _EXTENDED_EM: "a-degenerate-extended-em"}
_SAMPLERS = ("4-haghighi-klein", "5-relaxed-heads", "6-agreement", "7-pronoun-salience")
_ROWS = ("1-heuristic", _STARTS[_EM], _EM, *_SAMPLERS, "8-supervised")


def _sampler_claims(whose: str, suffix: str) -> list[Claim]:
    original, relaxed, agreeing, changed = (name + suffix for name in _SAMPLERS)
    return [
        Claim(f"EM beats Haghighi & Klein's model ({whose} α)", _EM, [original]),
        Claim(f"Relaxed heads help ({whose} α)", relaxed, [original]),
        Claim(f"Agreement helps ({whose} α)", agreeing, [relaxed]),
        Claim(f"Pronoun-only salience helps ({whose} α)", changed, [agreeing]),
        Claim(f"With all three, it is at most 3 points below EM ({whose} α)", changed, [_EM], margin=-3),
    ]


CLAIMS = (
    Claim("EM improves on its start", _EM, [_STARTS[_EM]]),
    Claim("EM beats the heuristic", _EM, ["1-heuristic"]),
    Claim("Supervision beats EM", "8-supervised", [_EM]),
    *_sampler_claims("Ng's", ""),
    *_sampler_claims("their", OWN_ALPHA),
)


def sections(report: dict[str, Any]) -> dict[str, str]:
    settings = list(product(("ceafm", "muc"), MENTIONS))
    headline, *others = (_claims(report, *setting) for setting in settings)
    plot = f"![CEAF-m by iteration of EM, with a line for each seed document]({PLOT})"
    results = [_f1_table(report, "ceafm"), _f1_table(report, "muc"), "\n".join(_em_gains(report))]
    return {
        "claims": f"{headline}\n\n{plot}",
        "results": "\n\n".join(results),
        "other_claims": "\n\n".join(others),
        "details": "\n\n".join(_full_table(corpus, metric) for corpus in report.values() for metric in METRICS),
    }


def render(report: dict[str, Any]) -> str:
    return "\n\n".join(sections(report).values()) + "\n"


def draw(report: dict[str, Any], figure: "Figure") -> None:
    """A panel for each corpus and kind of EM."""
    figure.set_size_inches(1 + 3 * len(report), 5.5)
    panels = figure.subplots(len(_STARTS), len(report), sharex=True, sharey=True, squeeze=False)
    for name, row_of_panels in zip(_STARTS, panels, strict=True):
        for corpus, axes in zip(report.values(), row_of_panels, strict=True):
            row, heuristic = corpus["rows"][name], corpus["rows"]["1-heuristic"]["true"]["ceafm"]["f1"]
            for run in row["true"]["runs"]:
                axes.plot(run["ceafm_by_iteration"], marker="o", markersize=3, markevery=[0, -1], linewidth=1)
            axes.axhline(heuristic, color="grey", linestyle=":", label="heuristic")
            axes.set_title(f"{corpus['title']}\n{_label(name, row)}", fontsize="medium")
            axes.locator_params("x", integer=True)
    panels[0, 0].legend(loc="lower right")
    figure.supxlabel("iteration; each line starts from another seed document", fontsize="medium")
    figure.supylabel("CEAF-m F1, true mentions", fontsize="medium")


def _printed(metric: str, mentions: str, data_set: str) -> dict[str, float]:
    return dict(zip(_ROWS, _PRINTED[metric, mentions, data_set], strict=True))


def _claims(report: dict[str, Any], metric: str, mentions: str) -> str:
    printed = {}
    for data_set in _DATA_SETS:
        scores = _printed(metric, mentions, data_set)
        printed[data_set] = scores | {name + OWN_ALPHA: scores[name] for name in _SAMPLERS}
    judged = {corpus["title"]: corpus["claims"][mentions][metric] for corpus in report.values()}
    caption = (
        f"Differences in {METRICS[metric]} F1 with {mentions} mentions: the paper's, then ours with 95% intervals."
    )
    return f"{caption}\n\n{claims_table(CLAIMS, printed, judged)}"


def _f1_table(report: dict[str, Any], metric: str) -> str:
    """Every corpus beside the paper's, each cell with true and then system mentions."""
    lines = []
    for name, row in next(iter(report.values()))["rows"].items():
        printed = [
            " / ".join(f"{_printed(metric, mentions, data_set)[name]:.1f}" for mentions in MENTIONS if name in _ROWS)
            for data_set in _DATA_SETS
        ]
        ours = [
            " / ".join(_f1(own["rows"][name][mentions], metric) for mentions in MENTIONS) for own in report.values()
        ]
        lines.append([_label(name, row), *printed, *ours])
    header = ["", *(f"Paper, {data_set}" for data_set in _DATA_SETS), *(own["title"] for own in report.values())]
    return f"### {METRICS[metric]}\n\n{table(header, lines)}"


def _full_table(corpus: dict[str, Any], metric: str) -> str:
    lines = []
    for name, row in corpus["rows"].items():
        cells = [_label(name, row)]
        for summary in (row[mentions] for mentions in MENTIONS):
            cells += [f"{summary[metric]['recall']:.1f}", f"{summary[metric]['precision']:.1f}", _f1(summary, metric)]
        lines.append(cells)
    header = ["", "True mentions: R", "P", "F", "System mentions: R", "P", "F"]
    return f"### {corpus['title']}: {METRICS[metric]}\n\n{table(header, lines)}"


def _em_gains(report: dict[str, Any]) -> Iterator[str]:
    for (name, start), corpus in product(_STARTS.items(), report.values()):
        gains, converged = [], []
        for mentions in MENTIONS:
            before, after = (corpus["rows"][own][mentions]["runs"] for own in (start, name))
            gains.append(sum(b["ceafm"]["f1"] < a["ceafm"]["f1"] for b, a in zip(before, after, strict=True)))
            converged.append(sum(run["converged"] for run in after))
        yield (
            f"- Row {name[0]} on {corpus['title']}: of {len(after)} seed documents, {gains[0]} / {gains[1]} "
            f"gain CEAF-m over their start, and {converged[0]} / {converged[1]} converge."
        )


def _f1(summary: dict[str, Any], metric: str) -> str:
    spread = f" ±{summary[metric]['f1_sd']:.1f}" if len(summary["runs"]) > 1 else ""
    return f"{summary[metric]['f1']:.1f}{spread}"


def _label(name: str, row: dict[str, Any]) -> str:
    return f"{name.partition('-')[0]}{'′' * name.endswith(OWN_ALPHA)} {row['title']}"
