"""What keeps fine-tuning safe: replayed texts, partly reviewed records, scores before and after, and inherited fits."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from corefnn import checkpoint
from corefnn.decoding.ranker_weights import FIXED_WEIGHTS
from corefnn.trainers import CorefDataModule, CorefModule
from corefnn.trainers.tuned.replay import word_count
from corefnn.tuned.storage import Stored
from tests.helpers import trained

PARENT = Path(__file__).parents[1] / "fixtures/checkpoint-v2"
SKETCHES = {"path": "$sketches", "limit": 10}
TEXT = "Ingrid met Greta. She waved. Farid saw it, and he left."


def test_our_own_texts_are_mixed_in_and_differ_by_epoch():
    data = CorefDataModule(PARENT, SKETCHES | {"limit": 60}, epochs=3)
    own, replayed = data.corpora
    assert (replayed.source.path, replayed.source.repeated_only) == ("$written/train", True)
    assert 0.5 < replayed.source.share * word_count(replayed.documents) / word_count(own.documents) < 2
    assert replayed.source.share == pytest.approx(1 / 3)


@pytest.mark.parametrize("settings", [{"replay": 0}, {"schemes": ["mine"]}, {"multilingual": True}])
def test_nothing_is_mixed_in_that_does_not_fit(settings, tmp_path):
    text = "Marta compró una casa. Vive allí con su padre y sus gatos." if "multilingual" in settings else TEXT
    (tmp_path / "own.jsonl").write_text(json.dumps({"text": text, "clusters": []}))
    assert len(CorefDataModule(PARENT, tmp_path / "own.jsonl", **settings).corpora) == 1


def test_only_what_was_reviewed_is_learnt(tmp_path):
    spans = {word: [TEXT.index(word), TEXT.index(word) + len(word)] for word in ("Ingrid", "Greta", "She", "it")}
    record = {"text": TEXT, "clusters": [[spans["Greta"], spans["She"]], [spans["it"]]], "partial": True}
    (tmp_path / "own.jsonl").write_text(json.dumps(record))
    steps = CorefDataModule(PARENT, tmp_path / "own.jsonl", replay=0).steps
    batch = steps.batch(steps.groups[0])
    assert [batch.text.words[word] for word in np.nonzero(batch.spans.weights)[0]] == ["Greta", "She", "it"]

    with torch.no_grad():
        output = CorefModule(PARENT).network.eval()(batch)
    words, ((pairs, *_),) = np.array(batch.text.words)[output.detection.spans.start], output.links
    right, wrong = ([np.append("new", words)[row].tolist() for row in own] for own in output.guide.choices(pairs))
    assert "he" in words and words[pairs.anaphors].tolist() == ["She", "it"]
    assert right == [["Greta"], ["new"]]
    assert wrong[0] == ["new", "Ingrid"] and {"Ingrid", "Greta", "She"} <= set(wrong[1])


def test_scores_are_printed_and_the_parents_fits_are_kept(tmp_path, capsys):
    fitted = {"calibration": {"ontonotes": [0.5] * 8}, "ranker": {"ontonotes": FIXED_WEIGHTS}}
    Stored.open(PARENT).contents().write(tmp_path / "parent", **fitted)
    settings = {"init": str(tmp_path / "parent"), "train": SKETCHES, "method__epochs": 1}
    trained("finetune", tmp_path / "m", **settings)
    printed = capsys.readouterr().err
    assert re.search(r"held back from the trial run \(2\)\n +before +after\n +labelled links found", printed)
    assert re.search(r"General texts(.*\n)+ +pronouns replaced +\d+ +\d+", printed)
    assert "everyday corpus" in (tmp_path / "m" / checkpoint.CARD).read_text()

    trained("finetune", tmp_path / "few", **settings, dev=SKETCHES | {"offset": 10}, compare=False, replay=0)
    for folder in ("m", "few"):
        config = checkpoint.read_config(tmp_path / folder)
        assert {key: config[key] for key in fitted} == fitted


def test_the_ranker_is_fitted_on_its_own_texts(tmp_path):
    trained("finetune", tmp_path / "m", init=str(PARENT), ranker__train=SKETCHES | {"limit": 40}, method__epochs=0)
    assert checkpoint.read_config(tmp_path / "m")["ranker"]["ontonotes"] not in (FIXED_WEIGHTS, {})
