"""Tables 4 and 5 of Ng 2008, from the configs in ng-2008/.

As in the paper, the test documents are also the unlabelled text. The rows share each corpus's tensors, and
so run the training methods in this process rather than under Lightning.
"""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corefnn import metrics
from corefnn.decoding.batched import bell_tree, partition
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.system import System
from corefnn.trainers.config import load_config
from corefnn.trainers.methods import tree
from corefnn.trainers.parsed.config import METHODS, Config
from corefnn.trainers.parsed.examples import Example
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.unsupervised import with_labels
from corefnn.trainers.parsed.validation import labelled_key, prepare
from corefnn.trainers.reproduce.claims import judge
from corefnn.trainers.reproduce.corpora import Corpus
from corefnn.trainers.reproduce.ng_2008_report import (
    CLAIMS,
    MENTIONS,
    METRICS,
    OWN_ALPHA,
    PARTS,
    PLOT,
    draw,
    render,
    sections,
)
from corefnn.trainers.settings import packaged_configs

__all__ = ["CORPORA", "PLOT", "draw", "render", "reproduce", "sections"]

CORPORA = ("gum", "gum-news", "litbank")
SEED_DOCUMENTS = 10
_FEWEST_SEED_MENTIONS = 40  # the paper's two had 42 and 58


class _Experiment:
    """One corpus with one kind of mention."""

    def __init__(self, system: System, train: list[Example], test: list[Example], seeds: list[int]) -> None:
        self.train = train
        self.seeds = [with_labels(system, [train[number]]) for number in seeds]
        prepared = prepare(system, test)
        self.batch, self.key = prepared.batch, labelled_key(test, prepared, metrics.Settings())

    def score(self, labels: Tensor) -> dict[str, Any]:
        """A run's scores, and under "counts" what each document contributes to them."""
        counts = self.key.counts_by_document(labels.cpu().numpy())
        report = metrics.report(metrics.Counts(counts.sum(0)))
        return {metric: report[metric] for metric in METRICS} | {"counts": counts}


def _heuristic(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    return [experiment.score(system.model.partition(experiment.batch))]


def _em(system: System, method: Any, experiment: _Experiment, seed: int) -> list[dict]:
    model: Any = system.model
    evidence = model.evidence(experiment.batch)

    def run(seed_batch: ParsedBatch, labels: Tensor) -> dict:
        scores = []

        def score() -> None:
            links = bell_tree.best(model.log_odds(evidence), evidence.candidates, model.start_penalty)
            scores.append(experiment.score(partition.from_links(links.antecedents)))

        method.initialize(model, seed_batch, labels)
        score()
        done, converged = method.converge(model, [evidence], after_each=score)
        curve = [own["ceafm"]["f1"] for own in scores]
        return scores[-1] | {"iterations": done, "converged": converged, "ceafm_by_iteration": curve}

    return [run(*seed_document) for seed_document in experiment.seeds]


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
    names = [name.removeprefix("ng-2008/") for name in packaged_configs() if name.startswith("ng-2008/")]
    # The printed rows, then the samplers again with the other α, then our variants.
    names.sort(key=lambda name: (name[0].isalpha(), name.endswith(OWN_ALPHA), name))
    rows = {name: load_config(f"ng-2008/{name}", overrides) for name in names}
    with torch.random.fork_rng(devices=[]):
        return _tables(corpus, rows)


def _tables(corpus: Corpus, rows: dict[str, Config]) -> dict[str, Any]:
    config = next(iter(rows.values()))
    job = Job(config)
    shared = System(config.design).to(job.device).eval()
    train, test = job.with_mentions(shared, job.load([corpus.train])), job.load([corpus.test])
    eligible = [n for n, e in enumerate(train) if len(e.gold_spans) >= _FEWEST_SEED_MENTIONS] or range(len(train))
    seeds = random.Random(config.seed).sample(eligible, min(SEED_DOCUMENTS, len(eligible)))
    results: dict[str, Any] = {name: {"title": row.description} for name, row in rows.items()}
    claims = {}
    for mentions in MENTIONS:
        given = (
            [[replace(e, found=e.given) for e in own] for own in (train, test)] if mentions == "true" else (train, test)
        )
        counts = {}
        with torch.no_grad():
            experiment = _Experiment(shared, given[0], given[1], seeds)
            for name, row in rows.items():
                system = System(row.design).to(job.device).eval()
                runs = _RUNS[row.method["name"]](system, METHODS.build(row.method), experiment, row.seed)
                counts[name] = np.array([run.pop("counts") for run in runs])
                results[name][mentions] = _summary(runs)
        claims[mentions] = {
            metric: {claim.text: judge(claim, counts, metric, config.seed) for claim in CLAIMS} for metric in METRICS
        }
    seed_ids = [train[number].document.id for number in seeds]
    return {"title": corpus.title, "seed_documents": seed_ids, "rows": results, "claims": claims}


def _summary(runs: list[dict]) -> dict[str, Any]:
    return {
        metric: {part: fmean(run[metric][part] for run in runs) for part in PARTS}
        | {"f1_sd": pstdev(run[metric]["f1"] for run in runs)}
        for metric in METRICS
    } | {"runs": runs}
