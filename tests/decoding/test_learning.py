"""Learning the cluster ranker, and keeping its weights."""

import json
import shutil
from dataclasses import replace

import pytest

import corefnn
from corefnn import checkpoint, formats
from corefnn.decoding.cluster_ranking import ClusterRanking
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES, FIXED_WEIGHTS
from corefnn.pipeline import decode
from corefnn.trainers.tuned.config import Ranker
from corefnn.trainers.tuned.ranker import Example, changed, fit
from tests.decoding.scripted import scored_as
from tests.helpers import groups, trained

SURE = {(1, 0): 4}


def example(marked, corefer):
    scored = scored_as(marked, SURE)
    tokens = scored.document.tokens
    spans = [[tokens[own.phrase.start][0], tokens[own.phrase.end - 1][1]] for own in scored.profiles]
    key = formats.from_record({"text": scored.document.text, "clusters": [spans] if corefer else []}, "a")
    return Example.of(key, scored)


def links(marked, weights):
    scored = scored_as(marked, SURE)
    scored = replace(scored, links=replace(scored.links, ranker_weights=weights))
    return decode(scored, ClusterRanking()).partition.antecedents[1] == 0


@pytest.mark.parametrize(
    ("count", "anaphors", "learns"), [(100, ANAPHOR_CLASSES, True), (1, ANAPHOR_CLASSES, False), (100, ["it"], False)]
)
def test_enough_texts_teach_what_the_scores_miss(count, anaphors, learns):
    examples = [example("[red wire] . [blue wire] .", False), example("[red wire] . [red wire] .", True)] * count
    weights = changed(FIXED_WEIGHTS, fit(examples, Ranker(anaphors=anaphors, penalty=10)))
    assert links("[old van] . [new van] .", None) and links("[old van] . [old van] .", weights)
    assert links("[old van] . [new van] .", weights) != learns


def test_a_merge_that_would_misname_pronouns_needs_a_surer_link():
    def two_people(corefer):
        text = "[Ola] sat . [He] ate . [He] read . [the pilot] came . [He] ate . [He] read ."
        scored = scored_as(text, {(1, 0): 9, (2, 1): 9, (3, 0): 1, (4, 3): 9, (5, 4): 9})
        tokens = scored.document.tokens
        spans = [[tokens[own.phrase.start][0], tokens[own.phrase.end - 1][1]] for own in scored.profiles]
        clusters = [spans] if corefer else [spans[:3], spans[3:]]
        return Example.of(formats.from_record({"text": scored.document.text, "clusters": clusters}, "a"), scored)

    examples = [two_people(corefer) for corefer in (True, True, True, False, False)] * 20
    for merge_cost, is_joined in ((0, True), (2, False)):
        weights = changed(FIXED_WEIGHTS, fit(examples, Ranker(penalty=1, merge_cost=merge_cost, boldness=0)))
        links, mentions, _ = examples[0]
        assert (ClusterRanking()(replace(links, ranker_weights=weights), mentions).labels[3] == 0) == is_joined


@pytest.fixture
def with_ranker(tmp_path):
    def with_ranker(ranker):
        folder = shutil.copytree(checkpoint.locate("small"), tmp_path / "model")
        (folder / checkpoint.CONFIG).write_text(json.dumps(checkpoint.read_config(folder) | {"ranker": ranker}))
        return folder

    return with_ranker


def test_a_checkpoints_weights_serve_their_own_scheme(with_ranker):
    folder, text = with_ranker({"ontonotes": {own: {"bias": -9} for own in ANAPHOR_CLASSES}}), "Ingrid left. She waved."
    assert groups(corefnn.load(folder)(text)) == []
    assert groups(corefnn.load(folder, scheme="litbank")(text)) == [["Ingrid", "She"]]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"it": {}}, "no weights for"),
        ({own: {"rhyme": 1} for own in ANAPHOR_CLASSES}, "unknown feature 'rhyme'"),
        ([1], "ranker"),
    ],
)
def test_damaged_weights_are_named(weights, message, with_ranker):
    with pytest.raises(corefnn.CorefnnError, match=message):
        corefnn.load(with_ranker({"ontonotes": weights}))


def test_fitting_only_the_ranker_leaves_the_networks_files_alone(stories, tmp_path):
    settings = {"method__epochs": 0, "ranker__train": {"path": str(stories), "limit": 5}, "ranker__penalty": 0.1}
    trained("finetune", tmp_path / "m", init="small", compare=False, **settings)
    before, after = (checkpoint.read_config(folder) for folder in (checkpoint.locate("small"), tmp_path / "m"))
    assert (after["weights_sha256"], after["files"]) == (before["weights_sha256"], before["files"])
    start = before.get("ranker", {}).get("ontonotes", FIXED_WEIGHTS)
    assert after["ranker"]["ontonotes"]["he or she"]["bias"] != start["he or she"]["bias"]
