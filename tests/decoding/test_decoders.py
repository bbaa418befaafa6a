"""What every registered decoder promises, and the greedy ones against their definitions."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch

import corefnn
from corefnn.decoding import LinkScores, MentionInfo, MentionTable
from corefnn.decoding.batched import bell_tree
from corefnn.support.registry import DECODERS
from corefnn.text.grammar import Likeness
from tests.helpers import groups

EXAMPLE = Path(__file__).parents[2] / "examples/decoders.py"
TEXT = "Ingrid repaired the gate. She painted it."
GROUPS = [["Ingrid", "She"], ["the gate", "it"]]


def drawn(seed, count=9):
    """Scores for every pair, with the same as a ``[M, M]`` matrix."""
    random = np.random.default_rng(seed)
    dense = np.where(np.tri(count, k=-1), random.normal(-1, 2, (count, count)), -np.inf)
    order = np.argsort(-dense, axis=1, kind="stable")
    links = LinkScores(order, np.take_along_axis(dense, order, 1), np.full(count, 4.0), random.random((count, 3)))
    rows = [MentionInfo(start, start + 1) for start in range(count)]
    return links, MentionTable(rows, lambda a, b: Likeness.UNRELATED), dense


@pytest.mark.parametrize("name", DECODERS.names())
def test_contract(name):
    decoder, (links, mentions, _) = DECODERS.build(name), drawn(0)
    partition = decoder(links, mentions)
    assert (partition.antecedents <= np.arange(len(links))).all() and 1 < len(set(partition.labels)) < len(links)
    assert np.isfinite(partition.log_odds[partition.antecedents < np.arange(len(links))]).all()
    assert (decoder(links, mentions).labels == partition.labels).all()
    assert len(decoder(LinkScores.empty(), MentionTable([], mentions.likeness)).labels) == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_greedy_decoders_meet_their_definitions(seed):
    links, mentions, dense = drawn(seed)
    found = {name: DECODERS.build(name)(links, mentions) for name in ("best-first", "closest-first", "bell-tree")}
    for mention, row in enumerate(dense):
        positive = np.flatnonzero(row > 0).tolist()
        assert found["best-first"].antecedents[mention] == max(positive, key=row.__getitem__, default=mention)
        assert found["closest-first"].antecedents[mention] == max(positive, default=mention)
    candidates = torch.from_numpy(np.where(np.isfinite(links.log_odds), links.candidates, -1))
    searched = bell_tree.n_best(torch.from_numpy(links.log_odds), candidates, [len(links)], n=5)
    assert found["bell-tree"].labels.tolist() == searched.labels[0].tolist()


def test_a_link_to_a_later_mention_is_refused():
    with pytest.raises(ValueError, match="an earlier mention's index"):
        drawn(0, 2)[0].partition([1, 1])


@pytest.mark.parametrize("model", ["small", "mention-ranking"])
def test_each_decoder_runs_on_each_engines_scores(model, loaded):
    for name in ("cluster-ranking", "best-first", "closest-first", "bell-tree"):
        resolver = corefnn.Resolver(loaded(model)._engine, decoder=name)
        assert [groups(result) for result in resolver.pipe(["Ingrid left. She waved.", ""])] == [GROUPS[:1], []]


def test_an_unknown_decoder_or_setting_is_named():
    with pytest.raises(corefnn.CorefnnError, match="unknown decoder 'best': choose from bell-tree, best-first"):
        corefnn.load(decoder="best")
    with pytest.raises(corefnn.CorefnnError, match="decoder 'bell-tree': start_penalty"):
        corefnn.load(decoder={"name": "bell-tree", "start_penalty": 2})


def test_the_examples_decoder_and_cluster_scorer_decide(run, tmp_path, loaded):
    (tmp_path / "note.txt").write_text(TEXT)
    options = ("--model", "small", "--plugin", EXAMPLE, "--to", "rewritten", "--rewrite", "pronouns")
    for name in ("sure-links", "similar-clusters"):
        status, output, _ = run("resolve", tmp_path / "note.txt", *options, "--decoder", name)
        assert (status, "Ingrid painted" in output) == (0, True)
    for never in ({"name": "sure-links", "probability": 1 - 1e-12}, {"name": "similar-clusters", "weight": -1000}):
        assert groups(corefnn.Resolver(loaded("small")._engine, decoder=never)(TEXT)) == []


def test_an_explanation_has_the_rankers_reasons(loaded):
    explanation = loaded("small").explain(TEXT, TEXT.index("She"))
    assert explanation.antecedent.text == "Ingrid" and dict(explanation.reasons)["links"] > 0
    assert "links" in str(explanation)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own))])
def test_a_resolver_is_copied_with_its_options(duplicate):
    resolver = corefnn.load("small", names={"Ingrid": "male"}, decoder="best-first")
    assert groups(duplicate(resolver)(TEXT)) == groups(resolver(TEXT)) == GROUPS[1:]
