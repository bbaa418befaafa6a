"""Which encoders load, at which commit, and how their tokenizers are used."""

import shutil

import pytest

from corefnn import CorefnnError, checkpoint
from corefnn.parsed import storage
from corefnn.parsed.encoders.backbone import Backbone
from tests.helpers import untrained

transformers = pytest.importorskip("transformers")
ROBERTA, FIRST, SECOND = "e2da8e2f811d1448a5b465c236feacd80ffbac7b", "a" * 40, "b" * 40


@pytest.fixture
def publish(tiny_encoder, tmp_path, monkeypatch):
    """Makes the tiny encoder the newest commit of a name, in a cache that stands in for the hub."""
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def publish(name, commit):
        repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
        shutil.copytree(tiny_encoder, repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(commit)

    return publish


def test_a_config_without_a_revision_gets_the_released_roberta(publish):
    for commit in (ROBERTA, SECOND):
        publish("FacebookAI/roberta-base", commit)
    backbone = Backbone("FacebookAI/roberta-base", [1], 20, 4)
    assert backbone.commit == ROBERTA


def test_a_checkpoint_keeps_its_encoders_commit(publish, tmp_path):
    publish("own/encoder", FIRST)
    encoder = {"name": "huggingface", "pretrained": "own/encoder", "layers": [1], "width": 8}
    members = [{"label": "one", "model": "mention-ranking", "encoder": encoder}]
    storage.save(untrained(encoder=encoder, model={"name": "ensemble", "members": members}), tmp_path / "model")
    publish("own/encoder", SECOND)
    assert checkpoint.read_config(tmp_path / "model")["design"]["encoder"]["revision"] == FIRST
    system = storage.load(tmp_path / "model")
    assert system.encoder.backbone.commit == system.model.members[0].encoder.backbone.commit == FIRST


def test_no_kernels_are_fetched(tiny_encoder):
    assert not Backbone(tiny_encoder, [1], 20, 4).model.use_kernels


@pytest.mark.parametrize(("kind", "reason"), [("albert", "no stack of separate layers"), ("t5", "t5 has a decoder")])
def test_an_unsuitable_encoder_is_named(kind, reason, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / kind)
    sizes = {"vocab_size": 60, "hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, intermediate_size=8, **sizes)
    (config if config.is_encoder_decoder else transformers.AutoModel.from_config(config)).save_pretrained(folder)
    with pytest.raises(CorefnnError, match=f"{reason}: choose one like BERT"):
        Backbone(str(folder), [1], 20, 4)


def test_sentencepiece_marks_only_the_words_that_follow_a_space(tiny_encoder, tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁Ann", "▁left", "Ann", ",", "(", ")", "'s", "<mask>"]
    transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(tmp_path)
    for name in ("config.json", "model.safetensors"):
        shutil.copy(f"{tiny_encoder}/{name}", tmp_path)
    backbone = Backbone(str(tmp_path), [1], 20, 4)
    words, spaces = ["Ann", "left", ",", "(", "Ann", "'s", ")"], [True, False, True, False, False, False, False]
    found, owners = backbone._subwords(words, spaces)
    assert found == backbone.tokenizer("Ann left, (Ann's)", add_special_tokens=False)["input_ids"]
    assert [pieces[number] for number in found] == ["▁Ann", "▁left", ",", "▁", "(", "Ann", "'s", ")"]
    assert owners.tolist() == [0, 1, 2, 3, 3, 4, 5, 6]
