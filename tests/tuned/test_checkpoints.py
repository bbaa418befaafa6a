import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch

import corefnn
from corefnn import CorefnnError, formats
from corefnn.cli import main
from corefnn.engine import Request
from corefnn.trainers import load_config
from corefnn.tuned import engine
from corefnn.tuned.network import export, saving
from corefnn.tuned.onnx_runtime import OnnxRuntime
from corefnn.tuned.storage import SHORT_ENCODER, STAGES, Stored
from corefnn.tuned.subwords import Window
from corefnn.tuned.torch_runtime import TorchRuntime
from tests.helpers import groups, spans

TEXT = '"I sold it," said Greta. She smiled at Farid, and he left.'


@pytest.fixture(scope="module")
def exported(tiny_model):
    folder = tiny_model.with_name("exported")
    assert main(["export", str(tiny_model), "-o", str(folder)]) == 0
    return folder


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
def test_the_two_runtimes_agree(exported, stories, device):
    on_torch = engine.TunedEngine(TorchRuntime(saving.load(Stored.open(exported)).to(device)), {})
    on_onnx = engine.load(exported, "cpu")
    story = next(formats.read(stories))
    request = Request(
        formats.from_record(
            {"text": f"{story.text} {TEXT}", "mentions": [[m.start, m.end] for m in story.mentions]}, "a"
        ),
        given=True,
    )
    ours, theirs = (next(own.score([request])) for own in (on_onnx, on_torch))
    assert np.equal(ours.text.tags, theirs.text.tags).mean() > 0.9
    for column in (
        lambda own: own.links.log_odds[1:, 0],
        lambda own: own.speakers.is_speech,
        lambda own: own.links.vectors,
    ):
        assert np.abs(column(ours) - column(theirs)).mean() < 0.1 * np.abs(column(theirs)).mean() + 0.02
    found = [
        {m for linked in own.resolve([Request(story.question(given=False))])[0].mentions for m in linked[:1]}
        for own in (on_onnx, on_torch)
    ]
    assert len(found[0] & found[1]) > 0.8 * len(found[0] | found[1])


def test_the_graphs_are_plain_onnx_and_hold_no_weights_or_paths(exported):
    for stage in (*STAGES, SHORT_ENCODER):
        onnxruntime.InferenceSession(exported / f"{stage}.onnx")
        assert b"site-packages" not in (exported / f"{stage}.onnx").read_bytes()
    stored = Stored.open(exported).tensors()["words.project.weight"]
    assert stored.astype(np.float32).tobytes() not in (exported / "words.onnx").read_bytes()


def test_an_exported_checkpoint_needs_neither_torch_nor_spacy(exported):
    script = f"""
import sys, corefnn
assert corefnn.load({str(exported)!r})({TEXT!r}, singletons=True).entities
assert not {{"torch", "spacy", "transformers", "huggingface_hub"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "text", ["", " ", "Go", '"', '""', "\x07", "\ufeff", "x" * 5000, "— a\n— b", "A: I go.\nB: I stay.\nA: Do."]
)
def test_odd_texts(exported, text):
    result = corefnn.load(exported)(text, singletons=True)
    assert all(text[m.start : m.end] == m.text for entity in result.entities for m in entity.mentions)
    assert "".join(result.document.words) == "".join(text.replace("\ufeff", "").split())


def test_a_text_resolves_alike_alone_and_in_a_batch(exported, stories):
    resolver, texts = corefnn.load(exported), [key.text for key in formats.read(stories)]
    assert [result.to_record()["entities"] for result in resolver.pipe(texts)] == [
        resolver(text).to_record()["entities"] for text in texts
    ]


def test_a_long_text_is_read_in_stretches(exported, stories, monkeypatch):
    key = next(formats.read(stories))
    monkeypatch.setattr("corefnn.tuned.scoring.STRETCH_WORDS", 16)
    monkeypatch.setattr("corefnn.tuned.linking._BLOCK", 3)
    monkeypatch.setattr("corefnn.tuned.linking._WINDOW", 2)
    result = corefnn.load(exported)(key, mentions="given")
    assert sorted(span for entity in spans(result) for span in entity) == [(m.start, m.end) for m in key.mentions]


def test_explain_lists_the_options(run, exported, stories):
    key = next(formats.read(stories))
    explanation = corefnn.load(exported).explain(key, key.mentions[3].start, mentions="given")
    assert {option.antecedent for option in explanation.options} == {None, *key.mentions[:3]}
    assert sum(option.probability for option in explanation.options) == pytest.approx(1)
    assert "%  new entity" in explanation.render()


def change_config(**changes):
    def change(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "fine.onnx").unlink(), "fine.onnx: No such file"),
        (lambda folder: (folder / "fine.onnx").write_bytes(b"x"), "fine.onnx: damaged"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"x"), "weights.safetensors: damaged"),
        (lambda folder: (folder / "tokenizer.json").write_text("{}"), "tokenizer.json: damaged"),
        (change_config(feature_schema="0"), "another feature schema"),
        (change_config(design={"depth": 1}), "unknown key 'depth'"),
        (change_config(files={"../x": ""}), "its own files"),
        (change_config(calibration={"plain": [1.0]}), "calibration"),
        (change_config(format_version=4), "upgrade corefnn"),
    ],
)
def test_a_damaged_checkpoint_is_named(exported, tmp_path, damage, message):
    damage(shutil.copytree(exported, tmp_path / "m"))
    with pytest.raises(CorefnnError, match=message):
        corefnn.load(tmp_path / "m")


def test_only_tuned_checkpoints_export(run, tmp_path):
    status, _, errors = run("export", "neural", "-o", tmp_path / "m")
    assert status == 1 and "only a checkpoint of the tuned engine" in errors


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_format_version_2_opens(runtime):
    folder = Path(__file__).parents[1] / "fixtures/checkpoint-v2"
    stored = Stored.open(folder)
    own = (
        engine.load(folder, "cpu")
        if runtime == "onnx"
        else engine.TunedEngine(TorchRuntime(saving.load(stored)), stored.calibration)
    )
    assert groups(corefnn.Resolver(own)("Ingrid repaired the gate. She painted it.")) == [["Ingrid", "She"]]
    assert load_config(folder.with_name("config-v2.yaml")).design == stored.design


def test_short_windows_share_calls_and_no_bit_depends_on_that(exported):
    runtime, chance = OnnxRuntime(Stored.open(exported)), np.random.default_rng(0)
    lengths = [3, 9, 9, 70, 9, 70, 3, 40, 40, *[13] * 25]
    windows = [Window(chance.integers(5, 50, own), chance.integers(3, size=own), slice(1, own - 1)) for own in lengths]
    together = runtime.encode(windows)
    assert len(list(runtime._encoder_calls(lengths))) == 8
    np.testing.assert_array_equal(together, np.concatenate([runtime.encode([window]) for window in windows]))
    on_torch = TorchRuntime(saving.load(Stored.open(exported))).encode(windows).numpy()
    assert np.linalg.norm(together - on_torch) < 0.05 * np.linalg.norm(on_torch)


def test_exporting_format_version_2_again_adds_the_graph_for_short_windows(run, tmp_path):
    old = Stored.open(Path(__file__).parents[1] / "fixtures/checkpoint-v2")
    assert run("export", old.folder, "-o", tmp_path / "m")[0] == 0
    new = Stored.open(tmp_path / "m")
    assert set(new.graphs) - set(old.graphs) == {SHORT_ENCODER} and new.contents().weights == old.contents().weights
    assert groups(corefnn.load(new.folder)("Ingrid repaired the gate. She painted it.")) == [["Ingrid", "She"]]
    assert f"{SHORT_ENCODER}.onnx" in export.exported(saving.load(new), new).files
