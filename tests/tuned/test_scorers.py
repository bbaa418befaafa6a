"""A scorer of one's own, from fine-tuning to the exported checkpoint."""

import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import corefnn
from corefnn import CorefnnError, CorefnnWarning
from corefnn.tuned.network import saving
from corefnn.tuned.storage import Stored
from tests.helpers import groups, trained

PARENT = Path(__file__).parents[1] / "fixtures/checkpoint-v2"
TEXT = "Ingrid repaired the gate. She painted it."


@pytest.fixture
def fine_tuned(tmp_path, own_scorers):
    def fine_tuned(**settings):
        data = {"path": "$sketches", "limit": 6}
        trained(
            "finetune",
            tmp_path / "m",
            init=str(PARENT),
            train=data,
            method__epochs=1,
            replay=0,
            compare=False,
            **settings,
        )
        return Stored.open(tmp_path / "m")

    return fine_tuned


def test_an_exported_parent_lends_its_graphs(fine_tuned, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    child = fine_tuned()
    assert child.is_exported
    assert child.config["weights_sha256"] != Stored.open(PARENT).config["weights_sha256"]
    assert groups(corefnn.load(child.folder)(TEXT)) == [["Ingrid", "She"]]


def test_a_scorer_of_another_size_starts_afresh_and_the_rest_does_not(fine_tuned):
    child = fine_tuned(scorer__hidden=12)
    before, after = (load_file(folder / "weights.safetensors") for folder in (PARENT, child.folder))
    assert child.is_exported and after["fine.scorer.product.weight"].shape == (12, 12)
    np.testing.assert_allclose(after["coarse.prior"], before["coarse.prior"], atol=0.01)
    assert corefnn.load(child.folder)(TEXT, singletons=True).entities


def test_every_tensor_of_a_scorer_is_kept(fine_tuned):
    child = fine_tuned(scorer="scaled")
    scorer = saving.load(child).fine.scorer
    assert child.is_exported and scorer.scale != 1 and scorer.smoothing != 1
    assert scorer.columns.tolist() == [2, 0]


def test_a_scorer_that_cannot_be_exported(fine_tuned, run, tmp_path):
    with pytest.warns(CorefnnWarning, match="scorer 'recurrent' can't be exported.*saved unexported"):
        child = fine_tuned(scorer="recurrent")
    assert not child.is_exported and corefnn.load(child.folder)(TEXT, singletons=True).entities
    status, _, errors = run("export", child.folder, "-o", tmp_path / "onnx")
    assert status == 1 and "can't be exported" in errors
    assert not (tmp_path / "onnx").exists()


def test_an_attribute_that_only_the_parsed_engine_has(fine_tuned):
    with pytest.raises(CorefnnError, match=r"reads batch\.mentions\.gender, which only the parsed engine has"):
        fine_tuned(scorer="gendered")
