"""What users saved with release 0.1.0. Its checkpoints are opened in each engine's own tests."""

import json
import shutil
from pathlib import Path

import pytest

from corefnn import CorefnnError, formats
from corefnn.errors import CorefnnWarning
from corefnn.trainers import load_config

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("name", ["output-v2.jsonl", "output-v2.csv"])
def test_output_is_written_back_whole(name, run, tmp_path):
    assert run("convert", FIXTURES / name, "-o", tmp_path / name) == (0, "", "")
    assert (tmp_path / name).read_text("utf-8") == (FIXTURES / name).read_text("utf-8")


def test_output_keeps_its_meaning():
    notes, chat, _, story, own_fields = formats.read(FIXTURES / "output-v2.jsonl")
    (row,) = formats.read(FIXTURES / "output-v2.csv")
    for document in notes, own_fields, row:
        assert [[own.text for own in entity.mentions] for entity in document.entities] == [
            ["Noor", "She"],
            ["the hinge", "it"],
        ]
    assert [turn.speaker for turn in chat.turns] == ["user", "assistant"]
    assert story.entities[story.quotations[0].speaker].name == "Ruta"


def test_a_text_that_spells_subwords_has_them_as_words():
    record = json.loads((FIXTURES / "output-v2.jsonl").read_text("utf-8").splitlines()[2])
    assert formats.from_record(record, "1").words[:3] == ["[CLS]", "No", "##or"]
    assert formats.from_record({"sentences": record["sentences"]}, "1").words[:2] == ["Noor", "left"]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Opens a config of this text, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def saved(text):
        Path("saved.yaml").write_text(text)
        return load_config("saved.yaml")

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "extends: finetune\ninit: transformer",
        "init: Fiction\nwindow: 56",
        "init: transformer\nencoder: {tuning: lora}",
        "extends: fiction",
    ],
)
def test_a_start_that_is_no_longer_packaged(text, saved):
    with pytest.warns(CorefnnWarning, match="no longer packaged, so init is neural"):
        config = saved(text)
    assert (config.init, config.engine, config.encoder["name"]) == ("neural", "parsed", "spacy")


def test_a_teacher_or_member_that_is_no_longer_packaged(saved):
    with pytest.warns(CorefnnWarning, match="so teacher is neural"):
        assert saved("extends: neural\nmethod: {teacher: transformer}").method["teacher"] == "neural"
    with pytest.warns(CorefnnWarning, match="so checkpoint is neural"):
        config = saved("extends: ensemble\nmethod: {members: {novels: {checkpoint: fiction}}}")
    assert config.method["members"]["novels"]["checkpoint"] == "neural"


def test_a_saved_copy_comes_first(saved):
    shutil.copytree(FIXTURES / "checkpoint-v1", "runs/transformer")
    with pytest.warns(CorefnnWarning, match="so init is runs/transformer"):
        assert saved("init: transformer").model["scorer"]["name"] == "linear"


def test_a_packaged_recipe_gets_no_stand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorefnnError, match="runs/transformer: no such checkpoint"):
        load_config("fiction")
