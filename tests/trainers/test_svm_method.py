"""The method `svm` reaches liblinear's objective on real text, for each of the poster's members at its own C."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.svm import LinearSVC

from corefnn import CorefnnError
from corefnn.errors import CorefnnWarning
from corefnn.parsed.models.losses import Objective, targets
from corefnn.parsed.models.supervised import cluster_labels
from corefnn.trainers import load_config
from corefnn.trainers.methods.svm import instances
from corefnn.trainers.parsed import svm_solver
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.reproduce.corpora import OPEN
from tests.helpers import given_batch, marked_example, trained, untrained

MEMBERS = load_config("rahman-ng-2011").method["members"]


def objective(signed, weights, C):
    weights = np.asarray(weights, dtype=np.float64)
    return weights @ weights / 2 + C * np.maximum(0, 1 - signed @ weights).sum()


def liblinear(signed, C):
    """Its weights. It needs two classes, so every other instance is negated."""
    signs = np.resize([1.0, -1.0], signed.shape[0])
    svm = LinearSVC(C=C, loss="hinge", fit_intercept=False, tol=1e-3, max_iter=100_000, random_state=0)
    return svm.fit(sparse.diags_array(signs) @ signed, signs).coef_[0]


@pytest.fixture(scope="module")
def gum(corpora):
    """Four of GUM's documents. `benchmarks/algorithms.py --only svm` makes the same check on all of train."""
    source = OPEN["gum"].dev.model_copy(update={"genres": ["bio", "conversation"], "limit": 4})
    return [replace(e, found=e.given) for e in load_examples([source], str(corpora), "en_core_web_sm")]


@pytest.mark.parametrize("member", MEMBERS)
def test_a_member_is_within_a_percent_of_liblinear(member, gum):
    recipe = MEMBERS[member]
    system = untrained(model=recipe["model"], window=None)
    METHODS.build(recipe["method"]).learn(system, gum)
    signed, C = instances(system, gum), recipe["method"]["C"]
    best = objective(signed, liblinear(signed, C), C)
    assert 0.999 * best <= objective(signed, system.model.scorer.weight.detach()[:, 0], C) <= 1.01 * best


@pytest.mark.parametrize("window", [None, 3])
@pytest.mark.parametrize("member", ["MP comb", "MR comb", "CR comb", "CR lex"])
def test_the_instances_give_the_models_own_loss(member, window, examples):
    system = untrained(model=MEMBERS[member]["model"] | {"hash_bits": 8}, window=window)
    given = [replace(example, found=example.given) for example in examples[:2]]
    batch, labels = given_batch(system, given)
    system.model.featurizer.lexical.learn([batch.mentions])
    target = targets(labels, batch.candidates, torch.ones(len(batch), dtype=torch.bool))
    slack = 1 - instances(system, given) @ system.model.scorer.weight.detach().numpy()[:, 0]
    assert slack.clip(min=0).sum() == pytest.approx(system.model.loss(batch, labels, target, Objective()).item(), 1e-4)


@pytest.mark.parametrize(("pooling", "share"), [("sum", 3), ("mean", 1)])
def test_a_clusters_lexical_features_are_sums_or_means(pooling, share, parser):
    system = untrained(model={"name": "cluster-ranking", "features": "lexical", "lexical_pooling": pooling})
    model, (batch, _) = system.model, given_batch(system, [marked_example(parser, "[He] left. " * 4)])
    model.featurizer.lexical.learn([batch.mentions])
    pairs = model.featurizer.pair_rows(batch, model.featurizer.parts(batch), batch.index[3:])
    merged = model.featurizer.cluster_rows(pairs, cluster_labels(torch.zeros(4).long(), batch.candidates[3:]))
    words = model.scorer.weight.detach().index_fill(0, torch.arange(model.featurizer.hashed_start), 0)
    one_pair = pairs.sum_features(words)[0, 0].item()
    assert one_pair and merged.sum_features(words)[0, 0].item() == pytest.approx(share * one_pair)


@pytest.mark.parametrize(("pronouns", "words"), [("form", 3), ("lemma", 2)])
def test_a_pronouns_cases_are_one_word_or_several(pronouns, words, parser):
    system = untrained(model={"name": "mention-ranking", "features": "lexical", "lexical_pronouns": pronouns})
    lexical, (batch, _) = (
        system.model.featurizer.lexical,
        given_batch(system, [marked_example(parser, "[I] gave [him] [my] hat.")]),
    )
    lexical.learn([batch.mentions])
    assert len(lexical.mention_parts(batch.mentions)[:, 0].unique()) == words


@pytest.mark.parametrize(("rivals", "counts"), [(None, [0, 1, 2, 3, 4]), (2, [0, 1, 2, 2, 4])])
def test_only_a_first_mention_has_its_rivals_limited(rivals, counts, parser):
    system = untrained(model={"name": "mention-ranking", "first_mention_rivals": rivals})
    batch, _ = given_batch(system, [marked_example(parser, "[Ann] gave [Bo] [a hat] in [Rome], and [she] left.")])
    labels = torch.tensor([0, 1, 2, 3, 0])
    target = targets(labels, batch.candidates, torch.ones(5, dtype=torch.bool))
    assert system.model.instances(batch, labels, target, Objective()).wrong.sum(1).tolist() == counts


def test_the_solvers_bound_holds():
    chance = np.random.default_rng(0)
    signed = sparse.csr_array((chance.normal(0.1, 1, (300, 20)) * (chance.random((300, 20)) < 0.3)).astype(np.float32))
    solution, best = (
        svm_solver.solve(signed, 5.0, 0.02, torch.device("cpu")),
        objective(signed, liblinear(signed, 5), 5),
    )
    assert solution.objective == pytest.approx(objective(signed, solution.weights, 5), 1e-5)
    assert solution.objective / (1 + solution.excess) <= best and solution.excess <= 0.02


def test_stopping_short_is_a_warning_and_another_scorer_an_error(stories, tmp_path, monkeypatch):
    settings = {"train": {"path": str(stories), "limit": 2}, "dev": [], "model__features": "conventional"}
    monkeypatch.setattr(svm_solver, "_ROUNDS", 1)
    with pytest.warns(CorefnnWarning, match="above its minimum"):
        trained("mention-ranking", tmp_path / "model", method={"name": "svm"}, **settings)
    with pytest.raises(CorefnnError, match="the scorer 'linear'"):
        trained("mention-ranking", tmp_path / "model", method={"name": "svm"}, model__scorer="mlp", **settings)
