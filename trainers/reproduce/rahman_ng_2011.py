"""The table of Rahman & Ng's poster: nine members and four ways to combine them, in B³, by source."""

import copy
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corefnn import metrics
from corefnn.errors import CorefnnError
from corefnn.parsed.engine import ParsedEngine
from corefnn.parsed.system import System
from corefnn.trainers.config import load_config
from corefnn.trainers.parsed.combining import HeldOut
from corefnn.trainers.parsed.config import Config
from corefnn.trainers.parsed.examples import Example, load_examples
from corefnn.trainers.parsed.run import train
from corefnn.trainers.reproduce.claims import Claim, judge
from corefnn.trainers.reproduce.corpora import Corpus
from corefnn.trainers.reproduce.rahman_ng_2011_report import CLAIMS, MEMBERS, METHODS, PLOT, draw, render, sections

__all__ = ["CORPORA", "PLOT", "draw", "render", "reproduce", "sections"]

CORPORA = ("gum", "litbank")  # the table is by genre already, so GUM's news-like subset would add nothing
_SETTINGS = metrics.Settings(drop_twinless_singletons=True)


def reproduce(
    corpus: Corpus, *, data: str, output: Path, device: str, seed: int, config: str = "rahman-ng-2011"
) -> dict[str, Any]:
    """Finished members are kept in ``output``, so a stopped run goes on with the next."""
    sources = {"train": [corpus.train.model_dump()], "dev": [corpus.dev.model_dump()]}
    run = {"data": data, "device": device, "seed": seed, "output": output / corpus.name}
    recipe = load_config(config, sources | run)
    if list(recipe.method.get("members", ())) != MEMBERS or recipe.model.get("combine") != METHODS["M4"]:
        raise CorefnnError(f"{config}: the poster's table needs weighted voting among the members {', '.join(MEMBERS)}")
    engine = train(recipe)
    assert isinstance(engine, ParsedEngine)
    system = engine.system
    dev, examples = (load_examples([source], data, recipe.pipeline) for source in (corpus.dev, corpus.test))
    test = HeldOut(system, examples, _SETTINGS)
    members = {
        str(member.label): links for member, links in zip(test.ensemble.members, test.polled.antecedents, strict=True)
    }
    decisions = members | {name: test.combined(method) for name, method in METHODS.items()}
    counts = {name: test.counts_by_document(links) for name, links in decisions.items()}

    genres = np.array([example.document.genre or "" for example in examples])
    table = {
        genre: {name: _bcub(own[genres == genre].sum(0)) for name, own in counts.items()}
        for genre in sorted(set(genres.tolist()) - {""})
    }
    table["Overall"] = {name: _bcub(own.sum(0)) for name, own in counts.items()}
    best = max(members, key=table["Overall"].__getitem__)
    runs = {name: own[None] for name, own in counts.items()}
    against_best = {name: judge(Claim(name, name, [best]), runs, "bcub", seed) for name in METHODS}
    return {
        "title": corpus.title,
        "bcub": table,
        "best_member": best,
        "claims": {claim.text: judge(claim, runs, "bcub", seed) for claim in CLAIMS},
        "p_values": {name: judged.get("p_one_sided", 1.0) for name, judged in against_best.items()},
        "dev_bcub": _cross_validated(system, dev, recipe),
        "weights": dict(zip(members, test.ensemble.weights.tolist(), strict=True)),
        "mention_f1": metrics.report(metrics.count_partitions(test.key.labels, _all_found(test)))["mentions"]["f1"],
        **_diversity(test, list(members).index(best)),
    }


def _all_found(test: HeldOut) -> Tensor:
    index = torch.arange(len(test.key.labels))
    return index.masked_fill(index >= len(test.batch), -1)


def _bcub(counts: np.ndarray) -> float:
    return metrics.report(metrics.Counts(counts))["bcub"]["f1"]


def _cross_validated(system: System, dev: list[Example], config: Config) -> dict[str, float]:
    """Each method's B³ on dev, by which to choose one. M1 and M4 are fitted on one half and scored on the other."""
    if len(dev) < 2:
        return {}
    system, method = copy.deepcopy(system), config.method  # fitting changes the ensemble
    halves = [HeldOut(system, dev[start::2], _SETTINGS) for start in (0, 1)]
    totals = dict.fromkeys(METHODS, metrics.Counts())
    for fitted, scored in permutations(halves):
        fitted.fit(method["metric"], method["grid"])
        for name, combination in METHODS.items():
            totals[name] += metrics.count_partitions(scored.key.labels, scored.response(scored.combined(combination)))
    return {name: _bcub(total.array) for name, total in totals.items()}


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
