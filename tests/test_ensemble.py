"""Voting among whole checkpoints."""

import json
import shutil

import numpy as np
import pytest

import corefnn
from corefnn import checkpoint
from corefnn.decoding.cluster_ranking import ClusterRanking
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES
from corefnn.ensemble import Design, VotingEngine
from corefnn.pipeline import Pipeline
from tests.decoding.scripted import scored_as
from tests.helpers import groups, trained

TEXT = "Ola met Kai. He left."


class Scripted(Pipeline):
    on_gpu, decoder = False, ClusterRanking()

    def __init__(self, marked, links):
        self.scored = scored_as(marked, links)

    def score(self, requests):
        return iter([self.scored] * len(requests))


@pytest.mark.parametrize(
    ("combine", "expected"),
    [("antecedent-voting", "Kai"), ("cluster-voting", "Kai"), ("weighted-voting", "Ola"), ("best-per-type", "Ola")],
)
def test_members_vote_on_the_first_ones_mentions(combine, expected):
    members = [
        Scripted("[Ola] met [Kai]. [He] left.", {(2, 0): 3}),
        Scripted("Ola met [Kai]. [He] left.", {(1, 0): 3}),  # it lacks a mention
        Scripted("[Ola] [met Kai]. [He] left.", {(2, 1): 3}),  # one has another edge
    ]
    design = Design(
        members=list("abc"), combine=combine, weights=[3, 1, 1], best_per_type=dict.fromkeys(ANAPHOR_CLASSES, 0)
    )
    resolver = corefnn.Resolver(VotingEngine(design, members))
    assert groups(resolver(TEXT)) == [[expected, "He"]]
    assert [vote.antecedent.text for vote in resolver.explain(TEXT, 13).votes] == ["Ola", "Kai", "Kai"]


def test_a_tuned_checkpoint_joins_an_ensemble_that_stands_alone(stories, tmp_path):
    shutil.copytree(checkpoint.locate("heuristic"), tmp_path / "mine")
    members = {"tuned": {"checkpoint": "small"}, "mine": {"checkpoint": str(tmp_path / "mine")}}
    config = {
        "dev": {"path": str(stories), "limit": 3},
        "model": "ensemble",
        "method": {"name": "ensemble", "members": members},
    }
    (tmp_path / "both.yaml").write_text(json.dumps(config))
    trained(tmp_path / "both.yaml", tmp_path / "both")
    shutil.rmtree(tmp_path / "mine")
    stored = checkpoint.read_config(tmp_path / "both")
    assert np.argmax(stored["design"]["weights"]) == 0 and stored["about"]["dev"]["f1"]["conll"] > 50
    results = corefnn.load(tmp_path / "both", device="cpu").pipe(["Ingrid left. She waved.", ""])
    assert list(map(groups, results)) == [[["Ingrid", "She"]], []]
    checkpoint.check_replaceable(tmp_path / "both")
