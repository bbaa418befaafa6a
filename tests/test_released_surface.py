"""Whatever the first release offered keeps working. fixtures/surface-v1.yaml is the list."""

import inspect
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

import corefnn
from corefnn import checkpoint, formats
from corefnn.linguistics import with_heads
from corefnn.parsed import storage
from corefnn.scorers.attributes import Mentions
from corefnn.support import registry
from corefnn.trainers import load_config
from corefnn.trainers.data.sources import Source
from corefnn.trainers.parsed.config import METHODS, Config

SURFACE = yaml.safe_load((Path(__file__).parent / "fixtures/surface-v1.yaml").read_text(encoding="utf-8"))
REGISTRIES = {
    "corefnn.scorers": registry.SCORERS,
    "corefnn.encoders": registry.ENCODERS,
    "corefnn.detectors": registry.DETECTORS,
    "corefnn.models": registry.MODELS,
    "corefnn.trainers.methods": METHODS,
}


@pytest.mark.parametrize(("name", "released"), SURFACE["calls"].items(), ids=SURFACE["calls"])
def test_a_released_call_still_fits(name, released):
    function = resolve_name(name)
    assert callable(function)
    if released is None:  # its constructor is a library's
        return
    before = inspect.signature(eval(f"lambda {released[1:-1]}: None")).parameters
    now = inspect.signature(function).parameters
    for position, old in enumerate(before.values()):
        assert now[old.name].kind == old.kind
        if old.kind == old.POSITIONAL_OR_KEYWORD:
            assert list(now).index(old.name) == position
        if old.default is ...:  # a value that YAML can't hold
            assert now[old.name].default is not old.empty
        elif old.default is not old.empty:
            assert now[old.name].default == old.default
    for added in now.keys() - before.keys():
        assert now[added].default is not inspect.Parameter.empty


@pytest.mark.parametrize("name", SURFACE["attributes"])
def test_a_class_keeps_its_attributes(name):
    cls = resolve_name(name)
    assert set(SURFACE["attributes"][name]) <= {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}


def test_a_scorer_sees_the_same_columns():
    assert set(SURFACE["mention columns"]) <= set(Mentions._fields)


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_a_command_keeps_its_flags_and_their_choices(command):
    parser = ArgumentParser()
    import_module(f"corefnn.cli.{command}").add_arguments(parser)
    actions = {name: action for action in parser._actions for name in action.option_strings or [action.dest]}
    for flag, choices in SURFACE["commands"][command].items():
        assert actions[flag].choices is None or (choices and set(choices) <= set(actions[flag].choices)), flag


def test_config_keys():
    assert set(SURFACE["config keys"]) <= set(Config.model_fields)
    assert set(SURFACE["source keys"]) <= set(Source.model_fields)


@pytest.mark.parametrize("group", SURFACE["parts"])
def test_parts_keep_their_names_and_settings(group):
    for name, settings in SURFACE["parts"][group].items():
        assert set(settings) <= set(registry._settings(REGISTRIES[group].find(name))), name


@pytest.mark.parametrize("group", SURFACE["parts"])
def test_an_entry_point_group_keeps_its_name(group, tmp_path, monkeypatch):
    package = tmp_path / "mine-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[{group}]\nmine = pathlib:Path\n")
    monkeypatch.syspath_prepend(tmp_path)
    parts = REGISTRIES[group]
    parts.names()  # registers our own before the table is copied
    monkeypatch.setattr(parts, "_classes", dict(parts._classes))
    assert parts.find("mine") is Path


def test_packaged_configs_and_checkpoints_keep_their_names():
    for name in SURFACE["configs"]:
        assert load_config(name).engine == "parsed"
    assert set(SURFACE["checkpoints"]) <= set(checkpoint.packaged())


def test_a_resolver_is_made_from_a_system():
    resolver = corefnn.Resolver(storage.load("mention-ranking"), {"Lio": "male"})
    assert resolver("Lio waved. He left.").rewrite() == "Lio waved. Lio left."


def test_with_heads():
    document = formats.from_record({"text": "The old gate fell.", "clusters": [[[0, 12]]]}, "1")
    (headed,) = with_heads([document])
    assert headed.entities[0].mentions[0].head == (8, 12)
