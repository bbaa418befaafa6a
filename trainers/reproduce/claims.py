"""A paper's claims as differences between the rows of its table, and their verdicts from the paired bootstrap."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefnn.metrics.bootstrap import f1_scores, paired_bootstrap
from corefnn.trainers.reproduce.markdown import table

RESAMPLES = 2000


class Claim(NamedTuple):
    """That one row beats the best of its rivals by more than ``margin`` points."""

    text: str
    row: str
    rivals: Sequence[str]
    margin: float = 0.0

    def gain(self, scores: Mapping[str, float]) -> float:
        return scores[self.row] - max(scores[rival] for rival in self.rivals)


def judge(claim: Claim, counts: Mapping[str, NDArray], metric: str, seed: int) -> dict[str, Any]:
    """The claim's figures and verdict, from each row's ``[runs, documents, SIZE]`` counts."""
    scores = {name: float(np.mean(f1_scores(counts[name].sum(1))[metric])) for name in (claim.row, *claim.rivals)}
    rival = max(claim.rivals, key=scores.__getitem__)
    if counts[rival].shape[1] < 2:
        return {"rival": rival, "difference": claim.gain(scores), "verdict": "too few documents"}
    found = paired_bootstrap(counts[claim.row], counts[rival], resamples=RESAMPLES, seed=seed)[metric]
    verdict = "holds" if found.low > claim.margin else "doesn't hold" if found.high < claim.margin else "open"
    return {"rival": rival, **found._asdict(), "verdict": verdict}


def claims_table(
    claims: Sequence[Claim], printed: Mapping[str, Mapping[str, float]], judged: Mapping[str, Mapping[str, Any]]
) -> str:
    """A line per claim. ``printed`` has the paper's scores by data set, and ``judged`` our verdicts by corpus."""
    rows = [
        [
            claim.text,
            " / ".join(_signed(claim.gain(scores)) for scores in printed.values()),
            *(_cell(verdicts[claim.text]) for verdicts in judged.values()),
        ]
        for claim in claims
    ]
    return table(["Claim", " / ".join(printed), *judged], rows, numeric=False)


def _cell(judged: Mapping[str, Any]) -> str:
    interval = f" ({_signed(judged['low'])} to {_signed(judged['high'])})" if "low" in judged else ""
    return f"{_signed(judged['difference'])}{interval} **{judged['verdict']}**"


def _signed(points: float) -> str:
    return f"{points:+z.1f}".replace("-", "−")
