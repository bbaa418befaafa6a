"""Every packaged config of the parsed engine trains, at a tiny size, on a GPU and in mixed precision."""

import pytest
import torch

from corefnn import checkpoint, formats
from corefnn.parsed import storage
from corefnn.trainers import load_config, train
from corefnn.trainers.parsed import supervised
from corefnn.trainers.settings import packaged_configs, read_settings
from tests.helpers import packaged_config, untrained

CONFIGS = [name for name in packaged_configs() if read_settings(name).get("engine", "parsed") == "parsed"]
SMALL_SCORER = {"name": "span", "width": 16, "hidden": 8}


def descends(method):
    return method["name"] == "gradient" or any(descends(own["method"]) for own in method.get("members", {}).values())


@pytest.fixture(scope="module")
def small_transformer(tiny_encoder, tmp_path_factory):
    """The folder of a checkpoint that stands in for `transformer`, as a teacher and as a start."""
    folder = tmp_path_factory.mktemp("small") / "transformer"
    encoder = {"name": "huggingface", "pretrained": tiny_encoder, "layers": [1, 2], "width": 16}
    storage.save(untrained(encoder=encoder, detector="spans", model={"scorer": SMALL_SCORER}, copies=2), folder)
    return str(folder)


@pytest.fixture(scope="module")
def in_words(examples, tmp_path_factory):
    """The path of two stories with their tokens and sentences, as a corpus has them."""
    path = tmp_path_factory.mktemp("words") / "stories.conll"
    with path.open("w", encoding="utf-8") as stream:
        formats.write([example.document for example in examples[:2]], stream, "conll")
    return str(path)


@pytest.fixture
def tiny(stories, in_words, examples, tiny_encoder, small_transformer, tmp_path, monkeypatch):
    """Gives a packaged config with less data, fewer rounds and smaller parts, and all its other settings."""
    # Long and short documents take different paths.
    monkeypatch.setattr(supervised, "_SHORT_TOKENS", max(len(example.parse) for example in examples[:2]))
    first = {"path": str(stories), "limit": 1}
    sources = [{"path": in_words, "phrases": in_words}, first | {"partial": True}]
    smaller = {"epochs": 1, "tolerance": 0.5, "labelled": [first], "detector_data": [first], "grid": [1, 2]}

    def shrunk(method, precision):
        changes = {key: value for key, value in (smaller | {"precision": precision}).items() if key in method}
        if method.get("iterations"):
            changes["iterations"] = 1
        if method.get("teacher"):
            changes["teacher"] = small_transformer
        if members := method.get("members"):
            changes["members"] = {k: m | {"method": shrunk(m["method"], precision)} for k, m in members.items()}
        return method | changes

    def tiny(name, device, precision="auto", **overrides):
        if read_settings(name).get("init") == "runs/transformer":
            overrides["init"] = small_transformer
        full = load_config(name, overrides)
        overrides |= {"train": sources, "dev": [first], "method": shrunk(full.method, precision), "half": False}
        if full.encoder and not full.init:
            overrides |= {"encoder.width": 16, "model.scorer": SMALL_SCORER, "copies": min(full.copies, 2)}
            if "pretrained" in full.encoder:
                overrides |= {"encoder.pretrained": tiny_encoder, "encoder.layers": [1, 2]}
        if "sweeps" in full.model:
            overrides["model.sweeps"] = 1
        config = load_config(name, overrides | {"device": device, "output": tmp_path / "model"})
        if len(members := config.method.get("members", {})) == 9:  # the diagonal has each model and feature set
            config.method["members"] = dict(list(members.items())[::4])
        return config

    return tiny


def check_trains(config, example):
    """The system is left on its device, where it links as its checkpoint does on the CPU."""
    system = train(config).system
    assert {tensor.device.type for tensor in system.state_dict().values()} == {config.device}
    assert all(weight.isfinite().all() for weight in system.parameters())
    assert "dev" in checkpoint.read_config(config.output)["about"]
    with torch.inference_mode():
        (there,), (here,) = (own([example.parse], [example.given]) for own in (system, storage.load(config.output)))
    # A frozen encoder runs in int8 on a CPU alone, which may turn a close choice.
    assert (there.links.chosen.antecedents != here.links.chosen.antecedents).mean() <= 0.1


@pytest.mark.parametrize("name", CONFIGS)
def test_on_a_gpu(name, gpu, tiny, examples):
    check_trains(tiny(name, gpu), examples[3])


@pytest.mark.parametrize("name", [name for name in CONFIGS if descends(packaged_config(name).method)])
def test_in_mixed_precision(name, tiny, examples):
    check_trains(tiny(name, "cpu", "bf16-mixed"), examples[3])


@pytest.mark.parametrize("model", ["mention-pair", "mention-ranking", "cluster-ranking"])
def test_an_encoder_beside_the_candidate_classifier_in_mixed_precision(model, tiny, examples):
    check_trains(tiny(model, "cpu", "bf16-mixed", encoder="spacy", **{"model.scorer": "span"}), examples[3])


def test_fine_tuning_an_ensemble_on_a_gpu(gpu, tiny, examples):
    check_trains(tiny("finetune", gpu, init="ensemble"), examples[3])


def test_adapters_on_a_gpu(gpu, tiny, examples):
    check_trains(tiny("transformer-tuned", gpu, **{"encoder.tuning": "lora"}), examples[3])
