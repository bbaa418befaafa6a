"""The table of Rahman & Ng's poster: nine members and four ways to combine them, in B³, by source."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corefnn import metrics
from corefnn.parsed.models.ensemble import Combination
from corefnn.support.files import printable
from corefnn.trainers.config import load_config
from corefnn.trainers.parsed.combining import HeldOut
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.parsed.run import train
from corefnn.trainers.reproduce.corpora import Corpus

CORPORA = ("gum", "litbank")  # the table is by genre already, so GUM's news-like subset would add nothing
METHODS: dict[str, Combination] = {
    "M1": "best-per-type",
    "M2": "antecedent-voting",
    "M3": "cluster-voting",
    "M4": "weighted-voting",
}
POSTER = [56.2, 61.2, 58.8, 58.2, 62.4, 61.2, 61.2, 61.5, 62.8, 63.7, 64.4, 64.8, 66.8]
_RESAMPLES = 2000


def reproduce(corpus: Corpus, *, data: str, output: Path, device: str, seed: int) -> dict[str, Any]:
    """Finished members are kept in ``output``, so a stopped run goes on from the last epoch that it saved."""
    sources = {"train": [corpus.train.model_dump()], "dev": [corpus.dev.model_dump()]}
    config = load_config(
        "rahman-ng-2011", sources | {"data": data, "device": device, "seed": seed, "output": output / corpus.name}
    )
    system = train(config)
    examples = load_examples([corpus.test], data, config.pipeline)
    test = HeldOut(system, examples, metrics.Settings(drop_twinless_singletons=True))
    members = {
        str(member.label): links for member, links in zip(test.ensemble.members, test.polled.antecedents, strict=True)
    }
    decisions = members | {name: test.combined(method) for name, method in METHODS.items()}
    counts = {
        name: np.stack([own.array for own in test.counts_by_document(links)]) for name, links in decisions.items()
    }

    genres = np.array([example.document.genre or "" for example in examples])
    table = {
        genre: {name: _bcub(own[genres == genre].sum(0)) for name, own in counts.items()}
        for genre in sorted(set(genres.tolist()) - {""})
    }
    table["Overall"] = {name: _bcub(own.sum(0)) for name, own in counts.items()}
    best = max(members, key=table["Overall"].__getitem__)
    return {
        "title": corpus.title,
        "bcub": table,
        "best_member": best,
        "p_values": {name: paired_bootstrap(counts[name], counts[best], seed) for name in METHODS},
        "weights": dict(zip(members, test.ensemble.weights.tolist(), strict=True)),
        "mention_f1": metrics.report(metrics.count_partitions(test.key, _all_found(test)))["mentions"]["f1"],
        **_diversity(test, list(members).index(best)),
    }


def _all_found(test: HeldOut) -> Tensor:
    index = torch.arange(len(test.key))
    return index.masked_fill(index >= len(test.batch), -1)


def _bcub(counts: np.ndarray) -> float:
    return metrics.report(metrics.Counts(counts))["bcub"]["f1"]


def paired_bootstrap(system: np.ndarray, baseline: np.ndarray, seed: int) -> float:
    """The share of resampled test sets on which the system doesn't beat the baseline, from ``[documents, counts]``."""
    draws = np.random.default_rng(seed).multinomial(len(system), np.full(len(system), 1 / len(system)), _RESAMPLES)
    losses = sum(_bcub(ours) <= _bcub(theirs) for ours, theirs in zip(draws @ system, draws @ baseline, strict=True))
    return (losses + 1) / (_RESAMPLES + 1)


def _diversity(test: HeldOut, best: int) -> dict[str, float]:
    """What voting has to work with. The oracle follows a member that is right wherever there is one."""
    choices, right = test.polled.antecedents, test.right()
    oracle = torch.where(right[best] | ~right.any(0), choices[best], choices.gather(0, right.byte().argmax(0)[None])[0])
    wrong = ~right[best]
    return {
        "disagreement": 100 * float(np.mean([float((a != b).float().mean()) for a, b in combinations(choices, 2)])),
        "best_member_errors": 100 * float(wrong.float().mean()),
        "errors_shared_by_majority": 100 * float((right[:, wrong].float().mean(0) < 0.5).float().mean()),
        "oracle_bcub": test.f1(oracle, "bcub"),
    }


def render(report: dict[str, Any]) -> str:
    lines = []
    for result in report.values():
        names = list(result["bcub"]["Overall"])
        lines += [f"### {result['title']}", "", _row("B³ F1", names), "|" + "---|" * (len(names) + 1)]
        lines += [
            _row(source, [f"{value:.1f}" for value in scores.values()]) for source, scores in result["bcub"].items()
        ]
        lines += [
            _row(
                f"p against {result['best_member']}",
                [f"{result['p_values'][n]:.3f}" if n in METHODS else "" for n in names],
            ),
            _row("M4's weight", [f"{result['weights'][n]:g}" if n not in METHODS else "" for n in names]),
            _row("The poster, ACE 2005", [f"{value:.1f}" for value in POSTER]),
            "",
            f"Mention F1 is {result['mention_f1']:.1f}. Two members choose different antecedents for "
            f"{result['disagreement']:.0f}% of mentions. The best member errs on {result['best_member_errors']:.0f}%, "
            f"and on {result['errors_shared_by_majority']:.0f}% of those most members err too. An oracle that "
            f"follows a right member wherever there is one scores {result['oracle_bcub']:.1f}.",
            "",
        ]
    return "\n".join(lines)


def _row(label: str, cells: list[str]) -> str:
    return f"| {printable(label).replace('|', ' ')} | {' | '.join(cells)} |"
