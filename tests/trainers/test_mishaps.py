"""A full disk, a damaged cache and Ctrl-C."""

import errno
import os
import signal
from pathlib import Path

import pytest
import torch

from corefnn.trainers import load_config
from corefnn.trainers.parsed.supervised import SupervisedTraining
from tests.helpers import trained

RECORD = '{"text": "Lio waved. He left.", "clusters": [[[0, 3], [11, 13]]]}\n'


@pytest.fixture
def command(tmp_path):
    (tmp_path / "own.jsonl").write_text(RECORD)
    options = ("--train", tmp_path / "own.jsonl", "--method.epochs", 3, "--model.hash_bits", 8)
    return ("train", "mention-ranking", *options, "--device", "cpu", "--output", tmp_path / "m")


@pytest.fixture
def epochs(monkeypatch):
    """Those that have been started."""
    started, start = [], SupervisedTraining.on_train_epoch_start
    monkeypatch.setattr(
        SupervisedTraining, "on_train_epoch_start", lambda self: started.append(self.current_epoch) or start(self)
    )
    return started


def fill_the_disk(monkeypatch, when):
    write = Path.write_bytes

    def write_half(path, content):
        if not when():
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)


def test_a_full_disk_is_named_and_the_last_state_survives(command, epochs, run, tmp_path, monkeypatch):
    fill_the_disk(monkeypatch, lambda: epochs == [0, 1])
    status, _, errors = run(*command)
    assert (status, errors.count("\n")) == (1, 1)
    assert "last.ckpt: No space left on device" in errors
    assert not list(tmp_path.rglob("*.tmp"))
    assert run(*command)[0] == 0
    assert epochs == [0, 1, 1, 2]


def test_a_damaged_state_is_named_and_training_starts_again(command, epochs, run, tmp_path, monkeypatch):
    fill_the_disk(monkeypatch, lambda: epochs == [0, 1])
    run(*command)
    (state,) = tmp_path.rglob("last.ckpt")
    os.truncate(state, 1000)
    status, _, errors = run(*command)
    assert (status, epochs) == (0, [0, 1, 0, 1, 2])
    assert f"{state}: is damaged" in errors


def test_ctrl_c_has_its_own_status(command, run, monkeypatch, request):
    def interrupt(*_):
        raise KeyboardInterrupt

    handler = signal.getsignal(signal.SIGINT)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    monkeypatch.setattr(SupervisedTraining, "training_step", interrupt)
    assert run(*command)[0] == 130
    assert signal.getsignal(signal.SIGINT) == handler


def test_a_damaged_cache_is_made_again(tiny_encoder, parser, tmp_path, monkeypatch):
    monkeypatch.setattr("corefnn.parsed.syntax.parser.Parser", lambda pipeline: parser)
    assert parser.nlp  # loaded while the cache is still the usual one
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path / "cache"))
    (tmp_path / "own.jsonl").write_text(RECORD)
    encoder = {"name": "huggingface", "pretrained": tiny_encoder, "layers": [1], "width": 8}
    settings = {"train": str(tmp_path / "own.jsonl"), "encoder": encoder, "method__epochs": 1, "model__hash_bits": 8}
    first = trained("mention-ranking", tmp_path / "first", **settings)
    whole = {path: path.read_bytes() for path in (tmp_path / "cache").glob("*/*")}
    assert {path.parent.name for path in whole} == {"parses", "detectors", "encodings"}
    for path, content in whole.items():
        path.write_bytes(content[:-10])
    second = trained("mention-ranking", tmp_path / "second", **settings)
    assert {path: path.read_bytes() for path in whole} == whole
    torch.testing.assert_close(second.system.state_dict(), first.system.state_dict())


@pytest.mark.parametrize("name", ["2024", "007", "1.10", "no", "2024-05-01"])
def test_a_name_that_yaml_would_take_for_something_else(name):
    config = load_config("mention-ranking", ["--output", name, "--train", name, "--data", name, "--notes", name])
    assert [str(config.output), config.train[0].path, config.data, config.notes] == [name] * 4


def test_a_resumed_run_says_so_and_a_changed_scorer_starts_afresh(command, epochs, run, tmp_path, monkeypatch):
    plugin, source = tmp_path / "edited.py", (Path(__file__).parents[2] / "examples/gated.py").read_text()
    plugin.write_text(source)
    command = (*command, "--plugins", plugin, "--model.scorer", "gated")
    fill_the_disk(monkeypatch, lambda: epochs in ([0, 1], [0, 1, 1]))
    run(*command)
    assert "Resuming the interrupted run" in run(*command)[2]
    plugin.write_text(source.replace("0.05", "0.1"))
    status, _, errors = run(*command)
    assert (status, epochs) == (0, [0, 1, 1, 0, 1, 2])
    assert "Starting afresh" in errors


def test_under_slurm(command, run, monkeypatch):
    monkeypatch.setenv("SLURM_NTASKS", "4")
    assert run(*command)[0] == 0  # a batch script runs once, whatever it has reserved
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    status, _, errors = run(*command)
    assert (status, errors.count("\n")) == (1, 1) and "--ntasks-per-node" in errors


def test_one_named_gpu_is_not_several(command, run):
    status, _, errors = run(*command, "--device", "cuda:1", "--devices", 4)
    assert status == 1 and "CUDA_VISIBLE_DEVICES" in errors


def test_any_logger_gets_the_settings_and_the_learning_rate(command, run, tmp_path):
    logger = ("--logger", "pytorch_lightning.loggers.CSVLogger", "--logger.run_name", "mine")
    assert run(*command, *logger)[0] == 0
    folder = tmp_path / "m.run/mine/version_0"
    assert "hash_bits: 8" in (folder / "hparams.yaml").read_text()
    assert "lr-AdamW" in (folder / "metrics.csv").read_text()
    assert "unknown logger 'os.system'" in run(*command, "--logger", "os.system")[2]


@pytest.mark.parametrize("overrides", [{}, {"init": "default"}])
def test_fine_tuning_starts_from_the_default_checkpoint(overrides):
    config = load_config("finetune", overrides)
    assert (config.engine, config.init) == ("tuned", "default")


@pytest.mark.parametrize(
    ("text", "init", "engine", "epochs"),
    [
        ("init: small\nmethod: {name: gradient}\nfor_engine: {tuned: {method: {epochs: 2}}}", "small", "tuned", 2),
        ("init: default\nmethod: {name: gradient, epochs: 3}\nfor_engine: {tuned: {}}", "neural", "parsed", 3),
        ("extends: finetune\ndetector: {threshold: 0.4}", "neural", "parsed", 10),
    ],
)
def test_the_configs_of_release_0_2_open(text, init, engine, epochs, tmp_path):
    (tmp_path / "saved.yaml").write_text(text)
    config = load_config(tmp_path / "saved.yaml")
    assert (config.init, config.engine, dict(config.method)["epochs"]) == (init, engine, epochs)
