import json
import shutil
from enum import IntEnum
from importlib import import_module
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

import corefnn
from corefnn import checkpoint
from corefnn.parsed import storage
from corefnn.parsed.system import Design
from corefnn.trainers import load_config
from corefnn.trainers.parsed.config import Config
from corefnn.trainers.parsed.run import model_card
from corefnn.trainers.settings import packaged_configs
from tests.helpers import groups, packaged_config

FIXTURES = Path(__file__).parent / "fixtures"


def test_format_version_1_opens():
    resolver = corefnn.load(FIXTURES / "checkpoint-v1")
    assert groups(resolver("Ingrid repaired the gate. She painted it.")) == [["Ingrid", "She"]]
    assert load_config(FIXTURES / "config-v1.yaml").design == storage.load(FIXTURES / "checkpoint-v1").design


def swapped(items):
    return (items[1], items[0], *items[2:])


@pytest.mark.parametrize(
    ("model", "table", "change"),
    [
        ("neural", "parsed.span_scorer._ATTRIBUTES", swapped),
        ("neural", "parsed.encoders.context._LEVELS", lambda levels: dict(swapped(list(levels.items())))),
        ("neural", "parsed.syntax.candidates.Left", lambda _: IntEnum("Left", "TRIMMED WHOLE WITH_OPENER ENTITY")),
        ("mention-pair", "parsed.detectors.candidates._TEMPLATES", lambda templates: templates[1:]),
        ("mention-pair", "parsed.features.templates.DETECTION_BOUNDS", lambda bounds: (-2.0, *bounds[1:])),
        ("mention-pair", "parsed.features.pairs.VALUES", lambda values: values | {"gender": swapped(values["gender"])}),
        ("mention-pair", "text.english.PRONOUNS", lambda pronouns: pronouns | {"he": pronouns["she"]}),
        ("em", "parsed.features.ng.GROUPS", lambda groups: groups | {"extended": swapped(groups["extended"])}),
        ("haghighi-klein", "parsed.features.entities.PROPERTIES", swapped),
        ("ensemble", "parsed.models.ensemble.NP_TYPES", swapped),
    ],
)
def test_weights_are_never_read_by_changed_tables(model, table, change, monkeypatch):
    module, _, name = f"corefnn.{table}".rpartition(".")
    storage.load(model)
    monkeypatch.setattr(f"{module}.{name}", change(getattr(import_module(module), name)))
    with pytest.raises(corefnn.CorefnnError, match="another feature schema"):
        storage.load(model)


def edit_config(**changes):
    def damage(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return damage


def edit_weights(change):
    def damage(folder):
        path = folder / "weights.safetensors"
        path.write_bytes(change(path.read_bytes()))

    return damage


def drop_a_tensor(folder):
    tensors = {name: tensor.clone() for name, tensor in load_file(folder / "weights.safetensors").items()}
    del tensors["model.scorer.weight"]
    save_file(tensors, folder / "weights.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_a_tensor, "missing tensor 'model.scorer.weight'"),
        (edit_config(feature_schema="0"), "another feature schema"),
        (edit_config(format_version=99), "format version 99 is newer"),
        (edit_config(design={"model": {"scorer": "os.system"}}), "unknown scorer 'os.system'"),
        (edit_config(about=[]), "about"),
        (edit_weights(lambda data: data[:-100]), "weights.safetensors: damaged"),
        (edit_weights(lambda data: data[:-1] + bytes([data[-1] ^ 1])), "checksum"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json: damaged"),
        (lambda folder: (folder / "weights.safetensors").unlink(), "No such file"),
    ],
)
def test_damage_is_named_in_one_line(damage, message, run, tmp_path):
    folder = shutil.copytree(FIXTURES / "checkpoint-v1", tmp_path / "model")
    damage(folder)
    (tmp_path / "in.txt").write_text("Ann left.")
    status, output, errors = run("resolve", tmp_path / "in.txt", "--model", folder, "-o", tmp_path / "out.jsonl")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors and str(folder) in errors
    assert not (tmp_path / "out.jsonl").exists()


def test_a_checkpoint_cannot_have_a_pipeline_imported(tmp_path):
    folder = shutil.copytree(FIXTURES / "checkpoint-v1", tmp_path / "model")
    edit_config(design=checkpoint.read_config(folder)["design"] | {"pipeline": "pytest"})(folder)
    with pytest.raises(corefnn.CorefnnError, match="can't load the spaCy pipeline 'pytest'"):
        corefnn.load(folder)("Ann left.")


@pytest.mark.parametrize("name", sorted(checkpoint.packaged().keys() - {"base", "small", "large", "multilingual"}))
def test_a_packaged_checkpoint_comes_from_its_config(name):
    saved, config = checkpoint.read_config(checkpoint.locate(name)), load_config(name)
    design = Design.model_validate(saved["design"])
    if config.model["name"] == "ensemble":  # training fills them in
        config.model["members"] = design.model["members"]
    assert design == config.design
    assert Config(method=saved["about"]["training"]["method"]).method == config.method  # with later keys' defaults
    assert saved["about"]["data"] == [source.credit for source in config.train]
    assert (checkpoint.locate(name) / checkpoint.CARD).read_text(encoding="utf-8") == model_card(config, saved["about"])
    for source in config.train:
        assert "gum/" not in source.path or {"essay", "fiction", "letter", "podcast", "whow"} <= set(source.skip_genres)


@pytest.mark.parametrize("name", packaged_configs())
def test_every_packaged_config_is_valid(name):
    config = packaged_config(name)
    if name.endswith("-calibrated"):
        assert config.dev and not config.method.epochs
    else:
        assert config.method["name"] if config.engine == "parsed" else config.method.epochs
