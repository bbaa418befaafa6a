"""Tables 4 and 5 of Ng 2008, from the configs in ng-2008/.

As in the paper, the test documents are also the unlabelled text. The rows share each corpus's tensors, and
so run the training methods in this process rather than under Lightning.
"""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import torch
from torch import Tensor

from corefnn import metrics
from corefnn.parsed.keys import pair_key
from corefnn.parsed.system import System
from corefnn.scorers.batch import Batch
from corefnn.trainers.config import load_config
from corefnn.trainers.methods import tree
from corefnn.trainers.parsed.config import METHODS, Config
from corefnn.trainers.parsed.examples import Example
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.unsupervised import with_labels
from corefnn.trainers.parsed.validation import prepare
from corefnn.trainers.reproduce.corpora import Corpus
from corefnn.trainers.settings import packaged_configs

CORPORA = ("gum", "gum-news", "litbank")
SEED_DOCUMENTS = 10
_FEWEST_SEED_MENTIONS = 40  # the paper's two had 42 and 58
_MENTIONS = ("true", "system")
_METRICS = {"muc": "MUC", "ceafm": "CEAF-m"}
_PARTS = ("recall", "precision", "f1")


class _Experiment:
    """One corpus with one kind of mention."""

    def __init__(self, system: System, train: list[Example], test: list[Example], seeds: list[int]) -> None:
        self.system, self.train, self.test = system, train, test
        self.seeds = [with_labels(system, [train[number]]) for number in seeds]

    @cached_property
    def _tested(self) -> tuple[Batch, Tensor]:
        """The test batch, and the key's labels for its mentions and then for those missed."""
        prepared, key = prepare(self.system, self.test), []
        missed: list[int] = []
        for number, (example, found) in enumerate(zip(self.test, prepared.found, strict=True)):
            answers = {span: pair_key(number, entity) for span, entity in example.answers.items()}
            key += [answers.pop(span, -1) for span in found.spans]
            missed += answers.values()
        return prepared.batch, torch.tensor(key + missed, device="cpu")

    @property
    def batch(self) -> Batch:
        return self._tested[0]

    def score(self, labels: Tensor) -> dict[str, Any]:
        key = self._tested[1]
        response = torch.nn.functional.pad(labels.cpu(), (0, len(key) - len(labels)), value=-1)
        report = metrics.report(metrics.count_partitions(key, response))
        return {metric: report[metric] for metric in _METRICS}


def _heuristic(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    return [experiment.score(system.model.partition(experiment.batch))]


def _em(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    model: Any = system.model
    evidence, runs = model.evidence(experiment.batch), []
    for batch, labels in experiment.seeds:
        method.initialize(model, batch, labels)
        done, converged = method.converge(model, [evidence])
        runs.append(experiment.score(model.partition(experiment.batch)) | {"iterations": done, "converged": converged})
    return runs


def _gibbs(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    model: Any = system.model
    model.seed = seed
    method.estimate(model, [experiment.batch], [experiment.seeds[0][1]])
    return [
        experiment.score(labels) | {"alpha": model.alpha.item()} for labels in method.sample(model, experiment.batch)
    ]


def _tree(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    method.grow(system.model, *tree.instances(system, experiment.train), seed)
    return [experiment.score(system.model.partition(experiment.batch))]


_RUNS: dict[str, Callable[[System, Any, _Experiment, int], list[dict]]] = {
    "detector": _heuristic,
    "em": _em,
    "gibbs": _gibbs,
    "tree": _tree,
}


def reproduce(corpus: Corpus, *, data: str, output: Path, device: str, seed: int) -> dict[str, Any]:
    overrides = {"data": data, "device": device, "seed": seed, "output": str(output)}
    rows = {
        name.removeprefix("ng-2008/"): load_config(name, overrides)
        for name in packaged_configs()
        if name.startswith("ng-2008/")
    }
    with torch.random.fork_rng(devices=[]):
        return _tables(corpus, rows)


def _tables(corpus: Corpus, rows: dict[str, Config]) -> dict[str, Any]:
    config = next(iter(rows.values()))
    job = Job(config)
    shared = System(config.design).to(job.device).eval()
    train, test = job.with_mentions(shared, job.load([corpus.train])), job.load([corpus.test])
    eligible = [n for n, e in enumerate(train) if len(e.answers) >= _FEWEST_SEED_MENTIONS] or range(len(train))
    seeds = random.Random(config.seed).sample(eligible, min(SEED_DOCUMENTS, len(eligible)))
    results: dict[str, Any] = {name: {"title": row.description} for name, row in rows.items()}
    for mentions in _MENTIONS:
        given = (
            [[replace(e, found=e.given) for e in own] for own in (train, test)] if mentions == "true" else (train, test)
        )
        with torch.no_grad():
            experiment = _Experiment(shared, given[0], given[1], seeds)
            for name, row in rows.items():
                system = System(row.design).to(job.device).eval()
                runs = _RUNS[row.method["name"]](system, METHODS.build(row.method), experiment, row.seed)
                results[name][mentions] = _summary(runs)
    return {"title": corpus.title, "seed_documents": [train[n].document.id for n in seeds], "rows": results}


def _summary(runs: list[dict]) -> dict[str, Any]:
    return {
        metric: {part: fmean(run[metric][part] for run in runs) for part in _PARTS}
        | {"f1_sd": pstdev(run[metric]["f1"] for run in runs)}
        for metric in _METRICS
    } | {"runs": runs}


def render(report: dict[str, Any]) -> str:
    lines = []
    for corpus in report.values():
        rows = corpus["rows"]
        for metric, title in _METRICS.items():
            lines += [f"### {corpus['title']}: {title}", ""]
            lines += ["| | True mentions: R | P | F | System mentions: R | P | F |", "|---|" + "--:|" * 6]
            for name, row in rows.items():
                cells = [cell for mentions in _MENTIONS for cell in _cells(row[mentions], metric)]
                lines.append(f"| {name.partition('-')[0]} {row['title']} | {' | '.join(cells)} |")
            lines.append("")
        for start, end in (("2-degenerate-em", "3-em"), ("a-degenerate-extended-em", "b-extended-em")):
            for mentions in _MENTIONS:
                before, after = (rows[name][mentions]["runs"] for name in (start, end))
                gains = sum(b["ceafm"]["f1"] < a["ceafm"]["f1"] for b, a in zip(before, after, strict=True))
                lines.append(
                    f"- Row {end[0]}, {mentions} mentions: beats its start on CEAF-m for {gains} of {len(after)} "
                    f"seed documents; {sum(run['converged'] for run in after)} converged."
                )
        lines.append("")
    return "\n".join(lines)


def _cells(summary: dict[str, Any], metric: str) -> list[str]:
    recall, precision, f1 = (f"{summary[metric][part]:.1f}" for part in _PARTS)
    return [recall, precision, f1 + (f" ± {summary[metric]['f1_sd']:.1f}" if len(summary["runs"]) > 1 else "")]
