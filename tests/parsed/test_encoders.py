import pytest
import torch

from corefnn import CorefnnError
from corefnn.parsed import storage
from corefnn.parsed.encoders.backbone import Backbone
from corefnn.support.batching import windows
from corefnn.trainers.parsed.examples import cache_encodings
from tests.helpers import given_batch, trained, untrained

CPU = torch.device("cpu")


@pytest.mark.parametrize(("size", "overlap"), [(8, 0), (8, 4), (30, 7)])
def test_windows_keep_every_subword_once(size, overlap):
    for length in range(1, 200):
        planned = windows(length, size, overlap)
        assert [place for span, kept in planned for place in range(length)[span][kept]] == list(range(length))
        assert all(span.stop - span.start <= size for span, _ in planned)


def test_word_vectors_against_a_plain_loop(tiny_encoder, examples):
    backbone, parse = Backbone(tiny_encoder, [1, 2], 20, 6), examples[0].parse
    pieces = [backbone.tokenizer(word, add_special_tokens=False)["input_ids"] for word in parse.words]
    flat, rows = [piece for own in pieces for piece in own], []
    for span, kept in windows(len(flat), 18, 6):
        ids = torch.tensor([[backbone.tokenizer.cls_token_id, *flat[span], backbone.tokenizer.sep_token_id]])
        rows.append(
            torch.cat(backbone.model(input_ids=ids, output_hidden_states=True).hidden_states[1:], -1)[0, 1:][kept]
        )
    expected = torch.stack([own.mean(0) for own in torch.cat(rows).split(list(map(len, pieces)))])
    exact, quantized = (
        torch.cat(list(backbone.encode(parse.words, parse.spaces, CPU, int8=int8))) for int8 in (False, True)
    )
    torch.testing.assert_close(exact, expected)
    assert 0 < (quantized - exact).norm() < 0.05 * exact.norm()


def test_a_frozen_encoder_runs_once_per_text(tiny_encoder, examples, monkeypatch):
    system = untrained(encoder={"name": "huggingface", "pretrained": tiny_encoder, "layers": [2]})
    cache_encodings(system)
    first = system.encode([examples[0].parse])[1]
    monkeypatch.setattr(Backbone, "_subwords", None)
    assert system.encode([examples[0].parse])[1].equal(first)


@pytest.mark.parametrize("tuning", ["frozen", "lora", "full"])
def test_only_tuned_weights_change_and_are_saved(tuning, tiny_encoder, stories, examples, tmp_path):
    encoder = {"pretrained": tiny_encoder, "layers": [1, 2], "tuning": tuning, "width": 16, "int8": False}
    settings = {
        "train": str(stories),
        "dev": [],
        "half": False,
        "method__epochs": 1,
        "method__encoder_learning_rate": 0.01,
    }
    system = trained("transformer-tuned", tmp_path / "model", encoder=encoder, **settings).system
    parse, again = examples[0].parse, storage.load(tmp_path / "model")
    tuned, reloaded, pretrained = (
        torch.cat(list(backbone.encode(parse.words, parse.spaces, CPU, int8=False)))
        for backbone in (system.encoder.backbone, again.encoder.backbone, Backbone(tiny_encoder, [1, 2], 384, 48))
    )
    torch.testing.assert_close(reloaded, tuned)
    assert tuned.allclose(pretrained, atol=1e-5) == (tuning == "frozen")
    assert any("tuned" in name for name in again.state_dict()) == (tuning != "frozen")


def test_an_encoder_that_cannot_be_had(tmp_path):
    with pytest.raises(CorefnnError, match=r"can't load the encoder.*give a folder"):
        Backbone(str(tmp_path), [1], 20, 4)


def test_copies_average_their_scores_and_run_the_encoder_once(tiny_encoder, stories, examples, tmp_path, monkeypatch):
    encoder = {"pretrained": tiny_encoder, "layers": [2], "width": 16}
    settings = {"train": str(stories), "copies": 2, "half": False, "method__epochs": 1}
    trained("transformer", tmp_path / "model", encoder=encoder, **settings)
    copies = [storage.load(path.parent) for path in sorted((tmp_path / "model.run").rglob("config.json"))]

    def scores(system):
        batch, _ = given_batch(system, examples[:1])
        return system.detector(batch.text, batch.vectors).logit, system.model.scores(batch)

    apart, runs, subwords = list(map(scores, copies)), [], Backbone._subwords
    monkeypatch.setattr(Backbone, "_subwords", lambda *arguments: runs.append(1) or subwords(*arguments))
    for averaged, first, second in zip(scores(storage.load(tmp_path / "model")), *apart, strict=True):
        torch.testing.assert_close(averaged, (first + second) / 2, atol=1e-4, rtol=1e-4)
        assert not first.allclose(second)
    assert len(runs) == 1
