import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import corefnn
from corefnn import CorefnnError, Document
from corefnn.trainers import load_config
from corefnn.trainers.tuned import rounding
from corefnn.tuned import rounded
from corefnn.tuned.merging import merged_encoder
from corefnn.tuned.network import saving
from corefnn.tuned.onnx_runtime import OnnxRuntime
from corefnn.tuned.passage import passage_of, with_tokens
from corefnn.tuned.storage import Stored
from corefnn.tuned.torch_runtime import TorchRuntime
from tests.helpers import groups, trained

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXT = "Ingrid repaired the gate. She painted it."


@pytest.mark.parametrize("per_byte", rounded.LEVELS)
def test_packed_levels_expand_to_themselves(per_byte):
    levels = np.random.default_rng(0).integers(rounded.LEVELS[per_byte], size=(5, 16))
    ones, zeros = np.ones((5, 2), np.float16), np.zeros((5, 2), np.float16)
    block = rounded.Block(rounded.packed(levels, per_byte), ones, zeros, np.ones(16), np.zeros(16))
    assert block.levels.shape == (5, -(-16 // per_byte))
    assert (block.expanded() == levels).all()


@pytest.mark.parametrize(("per_byte", "most"), [(1, 0.01), (2, 0.12), (3, 0.27)])
def test_a_table_is_rounded_closely_whatever_its_columns_hold(per_byte, most):
    torch.manual_seed(0)
    spread = torch.rand(256) + 0.1
    table = torch.randn(300, 256) * spread + 5 * torch.randn(256)
    error = (torch.from_numpy(rounding.round_table(table, per_byte).expanded()) - table) / spread
    assert error.square().mean().sqrt() < most


def test_a_layer_is_rounded_for_its_outputs():
    torch.manual_seed(0)
    weight, inputs = torch.randn(40, 192), torch.randn(2000, 48) @ torch.randn(48, 192) + torch.randn(2000, 192)
    inputs[:, 7] *= 30
    for_outputs, for_weights = (
        ((torch.from_numpy(rounding.round_linear(weight, moments).expanded()) - weight) @ inputs.T).norm()
        for moments in (inputs.T @ inputs, torch.eye(192))
    )
    assert for_outputs < 0.4 * for_weights


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """A copy of the rounded checkpoint of format version 3, and an empty cache."""
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(FIXTURES / "checkpoint-v3", tmp_path / "saved")


def encoded(runtime):
    vocabulary = runtime.vocabulary
    subwords = vocabulary.encode(passage_of(with_tokens(Document("a", TEXT)), own_spacing=True))
    return np.asarray(runtime.encode(vocabulary.windows(subwords, 128, 0)))


def test_format_version_3_opens_on_both_runtimes(saved):
    stored = Stored.open(saved)
    assert load_config(FIXTURES / "config-v3.yaml").design == stored.design
    assert ["Ingrid", "She"] in groups(corefnn.load(saved)(TEXT))
    on_onnx, on_torch = encoded(OnnxRuntime(stored)), encoded(TorchRuntime(saving.load(stored)))
    assert np.linalg.norm(on_onnx - on_torch) < 0.05 * np.linalg.norm(on_torch)


def test_training_rounds_once_and_then_needs_no_pretrained_encoder(tiny_config, tiny_encoder, stories, tmp_path):
    few = {"path": str(stories), "limit": 2}
    encoder = {
        "pretrained": str(shutil.copytree(tiny_encoder, tmp_path / "encoder")),
        "tuning": "lora",
        "rounded": True,
    }
    trained(tiny_config, tmp_path / "first", encoder=encoder, train=few)
    shutil.rmtree(tmp_path / "encoder")
    trained("finetune", tmp_path / "second", init=str(tmp_path / "first"), train=few, method__epochs=1)
    first, second = (Stored.open(tmp_path / name) for name in ("first", "second"))
    assert all(first.read(name) == second.read(name) for name in rounded.FILES)
    assert first.read("weights.safetensors") != second.read("weights.safetensors")
    assert not [name for name in second.tensors() if name.endswith(("dense.weight", "base_layer.weight"))]


def test_the_merged_encoder_is_cached_and_a_damaged_cache_is_made_again(saved, tmp_path, monkeypatch):
    wanted = merged_encoder(Stored.open(saved))
    (cached,) = (tmp_path / "cache").rglob("*.int8")
    with monkeypatch.context() as patch:
        patch.setattr(Stored, "frozen_matrices", lambda _: pytest.fail("it was merged again"))
        np.testing.assert_equal(merged_encoder(Stored.open(saved)), wanted)
    content = bytearray(cached.read_bytes())
    content[300] ^= 1
    cached.write_bytes(content)
    np.testing.assert_equal(merged_encoder(Stored.open(saved)), wanted)
    cached.write_bytes(b"")
    np.testing.assert_equal(merged_encoder(Stored.open(saved)), wanted)


def test_a_cache_that_cannot_be_written_is_done_without(saved, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert ["Ingrid", "She"] in groups(corefnn.load(saved)(TEXT))


@pytest.mark.parametrize("name", rounded.FILES)
def test_a_damaged_or_missing_part_is_named_even_when_cached(saved, name):
    corefnn.load(saved)
    (saved / name).write_bytes((saved / name).read_bytes()[:-9])
    with pytest.raises(CorefnnError, match=f"{name}: damaged"):
        corefnn.load(saved)
    (saved / name).unlink()
    with pytest.raises(CorefnnError, match=f"{name}: No such file"):
        corefnn.load(saved)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_after_loading_resolves_and_exits(saved):
    script = f"""
import corefnn, os, signal, sys
resolver = corefnn.load({str(saved)!r})
if not (child := os.fork()):
    signal.alarm(60)
    sys.exit(not resolver({TEXT!r}).entities)
sys.exit(os.waitpid(child, 0)[1] != 0)"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"OMP_NUM_THREADS": "2"})
