"""A batch against its pieces one by one, and the Lightning classes in a user's own trainer."""

import json
import os
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import ModelCheckpoint
from pytorch_lightning.loggers import CSVLogger

import corefnn
from corefnn import CorefnnError, Document
from corefnn.engine import Request
from corefnn.trainers import CorefDataModule, CorefModule
from corefnn.trainers.tuned.losses import WEIGHTS
from corefnn.tuned import engine
from corefnn.tuned.storage import Stored
from tests.helpers import groups
from tests.tuned.piecewise import piecewise_losses

PARENT = Path(__file__).parents[1] / "fixtures/checkpoint-v2"
TEXT = "Ingrid repaired the gate. She painted it."
SPEECH = '"I sold my van," said Greta. She smiled at Farid. "I know," he said.'
SKETCHES = {"path": "$sketches", "limit": 12}
ODD_TEXTS = [SPEECH, ". Ida left", "and Bo", "Tom", ", and Ida", '"Go."', "", "A: I go.\nB: I stay.\nA: Do.", TEXT * 30]
QUIET = {"accelerator": "cpu", "enable_progress_bar": False, "enable_model_summary": False}


@pytest.fixture(scope="module")
def mixed_batch(stories, tiny_model, tmp_path_factory):
    """A network, and pieces with every kind of label."""
    folder = tmp_path_factory.mktemp("mixed")
    clusters = [[[1, 2], [8, 10], [22, 27], [29, 32]], [[43, 48], [51, 52], [60, 62]]]
    (folder / "speech.jsonl").write_text(json.dumps({"text": SPEECH, "clusters": clusters}))
    spoken, few = {"path": str(folder / "speech.jsonl")}, {"path": str(stories), "limit": 2}
    train = [few, spoken, few | {"partial": True, "scheme": "other"}, SKETCHES | {"repeated_only": True}]
    train += [few | {"offset": 1, "teacher": str(tiny_model), "scheme": "other"}, spoken | {"teacher": str(tiny_model)}]
    steps = CorefDataModule(tiny_model, train).steps
    pieces = [piece for group in steps.groups for piece in group]
    passage, (first, *others) = pieces[0].passage, pieces[0].annotations
    pieces[0] = replace(
        pieces[0],
        passage=replace(passage, sentence_starts=[True, *(word == "." for word in passage.words[:-1])]),
        syntax=[(len(word), word.count("e")) for word in passage.words],
        annotations=[replace(first, heads={span: span[1] - 1 for span in first.entities}, zeros={1, 4}), *others],
    )
    return steps, pieces


@pytest.mark.parametrize("scorer", ["product", "recurrent"])
def test_batched_losses_and_gradients_are_those_of_the_pieces(mixed_batch, tiny_model, scorer, own_scorers):
    steps, pieces = mixed_batch
    module = CorefModule(tiny_model, zeros=["plain"], scorer={"name": scorer}).eval()
    assert module.network.fine.reads_context == (scorer == "recurrent")
    batch = steps.batch(pieces)
    found, expected = module.losses(batch), piecewise_losses(module.network, pieces, steps.teachers)
    for name in WEIGHTS:
        assert expected[name] > 0
        assert found[name].item() == pytest.approx(expected[name].item() / batch.batch_words, rel=1e-4), name
    total = sum(weight * expected[name] for name, weight in WEIGHTS.items()) / batch.batch_words
    weights = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
    ours, theirs = (torch.autograd.grad(loss, weights, materialize_grads=True) for loss in (found["loss"], total))
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-5)


def scores(scored):
    links, speakers = scored.links, scored.speakers
    return [scored.text.sentences, [own.phrase for own in scored.profiles], links.candidates, links.log_odds, *speakers]


def test_no_bit_of_a_texts_scores_depends_on_its_batch(loaded):
    own = loaded("small")._engine
    requests = [Request(Document("", text)) for text in ODD_TEXTS + ODD_TEXTS[::-1]]
    for request, together in zip(requests, own.score(requests), strict=True):
        np.testing.assert_equal(scores(together), scores(next(own.score([request]))))


def test_a_gpu_scores_a_batch_as_a_cpu_scores_each_text(gpu, tiny_model):
    requests = [Request(Document("", text)) for text in ODD_TEXTS[:-1]]
    for ours, theirs in zip(*(engine.load(tiny_model, own).score(requests) for own in (gpu, "cpu")), strict=True):
        assert scores(ours)[:2] == scores(theirs)[:2]
        np.testing.assert_allclose(ours.links.log_odds, theirs.links.log_odds, atol=0.1)


def test_fused_attention_gives_the_same_states():
    encoder = CorefModule(PARENT).network.encoder.eval()
    ids, mask = torch.arange(5, 17).view(2, 6), torch.tensor([[1] * 6, [1] * 4 + [0] * 2])
    plain = encoder(ids, ids % 2, mask)
    encoder.fuse_attention(True)
    assert encoder.model.config._attn_implementation == "sdpa"
    torch.testing.assert_close(encoder(ids, ids % 2, mask), plain, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"gradient_clip_val": 0.5, "accumulate_grad_batches": 2},
        {"precision": "bf16-mixed", "gradient_clip_val": 0.1, "gradient_clip_algorithm": "value"},
        {"precision": "bf16-true"},
        {"precision": "64-true", "max_epochs": -1, "max_steps": 3},
    ],
    ids=str,
)
def test_a_users_own_trainer(options, tmp_path):
    module = CorefModule(PARENT, learning_rate=1e-3)
    data = CorefDataModule(PARENT, train=SKETCHES, dev=SKETCHES | {"limit": 3}, batch_words=200, replay=0)
    best = ModelCheckpoint(tmp_path, monitor="dev_conll", mode="max")
    trainer = pl.Trainer(**QUIET, **{"max_epochs": 1} | options, logger=CSVLogger(tmp_path), callbacks=[best])
    trainer.fit(module, data)
    trainer.save_checkpoint(tmp_path / "last.ckpt")
    assert best.best_model_score > 0
    assert "learning_rate: 0.001" in next(tmp_path.rglob("hparams.yaml")).read_text()
    module.save(tmp_path / "m")
    CorefModule.load_from_checkpoint(tmp_path / "last.ckpt").save(tmp_path / "again")
    parent, saved, again = (Stored.open(own) for own in (PARENT, tmp_path / "m", tmp_path / "again"))
    assert parent.config["weights_sha256"] != saved.config["weights_sha256"]
    # Frozen weights come from the parent again, so one that training held in 16 bits regains its precision.
    np.testing.assert_equal(*({k: v for k, v in own.tensors().items() if "encoder" not in k} for own in (saved, again)))
    assert options.get("precision") == "bf16-true" or again.config["weights_sha256"] == saved.config["weights_sha256"]
    assert saved.is_exported and groups(corefnn.load(saved.folder)(TEXT)) == [["Ingrid", "She"]]


@pytest.mark.filterwarnings("error:Found keys")
def test_a_rounded_model_like_the_default_comes_back_whole_from_lightnings_file(tmp_path):
    module = CorefModule(parent := PARENT.with_name("checkpoint-v3"))
    trainer = pl.Trainer(**QUIET, max_epochs=1, default_root_dir=tmp_path)
    trainer.fit(module, CorefDataModule(parent, SKETCHES, replay=0))
    again = CorefModule.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
    torch.testing.assert_close(again.state_dict(), module.state_dict(), rtol=0, atol=0)


def test_an_encoder_that_is_still_to_be_rounded_is_not_saved(tiny_encoder, tmp_path):
    with pytest.raises(CorefnnError, match="not rounded yet"):
        CorefModule(None, encoder={"pretrained": tiny_encoder, "rounded": True, "window": 128}).save(tmp_path / "m")


def test_ddp_needs_no_search_for_unused_weights_and_frozen_adapters_are_kept(tiny_encoder, tmp_path, request):
    request.addfinalizer(lambda: torch.distributed.is_initialized() and torch.distributed.destroy_process_group())
    design = {"encoder": {"pretrained": tiny_encoder, "window": 128}, "width": 16}
    module = CorefModule(None, **design)
    module.network.encoder.model.requires_grad_(False)
    trainer = pl.Trainer(**QUIET, strategy="ddp", devices=1, max_epochs=1, default_root_dir=tmp_path)
    with patch.dict(os.environ), pytest.warns(corefnn.CorefnnWarning, match="nothing here teaches tags"):
        trainer.fit(module, CorefDataModule(None, SKETCHES, batch_words=60, **design))
    assert trainer.global_step > 2
    CorefModule.load_from_checkpoint(trainer.checkpoint_callback.best_model_path)
    module.save(tmp_path / "m")
    assert any(".lora_" in name for name in Stored.open(tmp_path / "m").tensors())


def test_workers_make_the_same_batches():
    def first_words(workers):
        data = CorefDataModule(PARENT, SKETCHES, num_workers=workers, batch_words=100, replay=0)
        return [batch.text.words for batch in data.train_dataloader()]

    assert first_words(2) == first_words(0) != []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "neural"}, "neural: is not a checkpoint of the tuned engine"),
        ({"model": PARENT, "plugins": ["os"]}, "import the module"),
        ({"model": PARENT, "learning_rat": 1}, "unknown key 'learning_rat'"),
    ],
)
def test_a_modules_bad_argument(arguments, message):
    with pytest.raises(CorefnnError, match=message):
        CorefModule(**arguments)
