import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import corefnn
from corefnn import CorefnnError, CorefnnWarning, checkpoint, formats, metrics
from corefnn.trainers import CorefModule, load_config
from corefnn.trainers.tuned import teachers
from tests.helpers import spans, trained

EXAMPLES = Path(__file__).parents[2] / "examples"


def weights(folder):
    return load_file(folder / "weights.safetensors")


def mention_f1(folder, path, **options):
    keys = list(formats.read(path))
    results = corefnn.load(folder, device="cpu", **options).pipe(keys, singletons=True)
    return metrics.score(keys, [result.document for result in results])["mentions"]["f1"]


def test_it_learns_and_says_how_well(tiny_model, stories):
    assert mention_f1(tiny_model, stories) > 50
    assert checkpoint.read_config(tiny_model)["about"]["dev"]["f1"]["conll"] > 15
    assert "| `plain` | drop |" in (tiny_model / "README.md").read_text()


def test_a_scheme_learns_from_its_own_corpora_only(tiny_model, stories):
    taught, untaught = weights(tiny_model)["spans.roles"]
    assert taught.any() and not untaught.any()
    assert mention_f1(tiny_model, stories, scheme="OTHER") != mention_f1(tiny_model, stories)
    with pytest.raises(CorefnnError, match="choose from plain, other"):
        corefnn.load(tiny_model, scheme="ace")


def test_adapters_alone_are_saved_and_load_as_trained(tiny_config, tmp_path, stories):
    engine = trained(tiny_config, tmp_path / "m", encoder__tuning="lora", encoder__frozen_layers=1, least_mention=0.03)
    own = [name for name in weights(tmp_path / "m") if name.startswith("encoder.model.")]
    assert own and all(".layer.1." in name and ".lora_" in name for name in own)
    key = next(formats.read(stories))
    assert spans(corefnn.Resolver(engine)(key, mentions="given")) == spans(
        corefnn.load(tmp_path / "m")(key, mentions="given")
    )


def test_an_interrupted_run_resumes_to_the_same_weights(tiny_config, tmp_path, monkeypatch):
    settings = {"method__epochs": 2, "train": {"path": "$sketches", "limit": 12}, "dropout": 0.2}
    trained(tiny_config, tmp_path / "whole", **settings)
    step, epochs = CorefModule.training_step, []

    def failing(self, *arguments):
        epochs.append(self.current_epoch)
        if epochs.count(1) == 1 and self.current_epoch == 1:
            raise MemoryError
        return step(self, *arguments)

    monkeypatch.setattr(CorefModule, "training_step", failing)
    with pytest.raises(MemoryError):
        trained(tiny_config, tmp_path / "broken", **settings)
    done = len(epochs)
    trained(tiny_config, tmp_path / "broken", **settings)
    assert set(epochs[done:]) == {1}
    for name, weight in weights(tmp_path / "whole").items():
        np.testing.assert_allclose(weights(tmp_path / "broken")[name], weight, atol=1e-6, err_msg=name)


def test_a_failure_after_the_last_epoch_loses_no_training(tiny_config, tmp_path, monkeypatch):
    settings = {"method__epochs": 1, "train": {"path": "$sketches", "limit": 12}}
    trained(tiny_config, tmp_path / "whole", **settings)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("corefnn.trainers.tuned.finishing.pack", lambda *_: 1 / 0)
        trained(tiny_config, tmp_path / "broken", **settings)
    monkeypatch.setattr(CorefModule, "training_step", lambda *_: pytest.fail("an epoch was repeated"))
    trained(tiny_config, tmp_path / "broken", **settings)
    np.testing.assert_equal(weights(tmp_path / "broken"), weights(tmp_path / "whole"))
    assert not list(tmp_path.rglob("last.ckpt"))


def test_fine_tuning_on_one_record(run, tiny_model, tmp_path):
    (tmp_path / "own.jsonl").write_text('{"text": "Lio waved. He left.", "clusters": [[[0, 3], [11, 13]]]}\n')
    status, _, errors = run(
        "train",
        "finetune",
        "--init",
        tiny_model,
        "--train",
        tmp_path / "own.jsonl",
        "--output",
        tmp_path / "m",
        "--method.epochs",
        2,
        "--method.precision",
        "bf16-mixed",
    )
    assert status == 0, errors
    change = np.abs(weights(tmp_path / "m")["words.project.weight"] - weights(tiny_model)["words.project.weight"]).max()
    assert 0 < change < 0.01


@pytest.mark.parametrize("scorer", ["gated", "bilinear"])
def test_a_scorer_of_ones_own(run, tiny_model, stories, tmp_path, scorer):
    plugin = EXAMPLES / f"{scorer}.py"
    trained(
        "finetune",
        tmp_path / "m",
        init=str(tiny_model),
        train=stories,
        plugins=str(plugin),
        scorer=scorer,
        method__epochs=1,
    )
    assert checkpoint.read_config(tmp_path / "m")["design"]["scorer"]["name"] == scorer
    status, output, _ = run(
        "resolve", stories, "--model", tmp_path / "m", "--plugin", plugin, "--to", "jsonl", "--singletons", "keep"
    )
    assert status == 0 and json.loads(output.splitlines()[0])["entities"]


def test_a_student_learns_from_unlabelled_text(tiny_config, tiny_model, stories, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path))
    texts = tmp_path / "texts.jsonl"
    texts.write_text("".join(json.dumps({"text": key.text}) + "\n" for key in formats.read(stories)))
    ask, asked = teachers._ask, []
    monkeypatch.setattr(teachers, "_ask", lambda *arguments: asked.append(repr(arguments[1])) or ask(*arguments))
    trained(
        tiny_config,
        tmp_path / "m",
        train={"path": str(texts), "teacher": str(tiny_model)},
        method__epochs=12,
        least_mention=0.1,
    )
    assert mention_f1(tmp_path / "m", stories) > 35
    assert len(asked) == len(set(asked))  # each piece is scored once


def test_no_epochs_keeps_the_weights(tiny_model, stories, tmp_path):
    trained("finetune", tmp_path / "m", init=str(tiny_model), dev=stories, method__epochs=0, link_bias=1.0)
    before, after = checkpoint.read_config(tiny_model), checkpoint.read_config(tmp_path / "m")
    assert (after["weights_sha256"], after["design"]["link_bias"]) == (before["weights_sha256"], 1.0)


def test_two_processes(tiny_config, stories, tmp_path):
    options = [
        "--devices",
        "2",
        "--device",
        "cpu",
        "--dev",
        f"{{path: {stories}, limit: 3}}",
        "--output",
        tmp_path / "m",
    ]
    subprocess.run([sys.executable, "-m", "corefnn", "train", tiny_config, *options], check=True, timeout=300)
    assert "dev" in checkpoint.read_config(tmp_path / "m")["about"]


RECIPES = ["base", "large-first", "large", "large-open", "small-first", "small", "small-open"]
RECIPES += ["multilingual-first", "multilingual-second", "multilingual"]


@pytest.mark.parametrize("on_gpu", [False, True], ids=["bf16", "gpu"])
@pytest.mark.parametrize("name", RECIPES)
def test_the_packaged_recipes_run(name, on_gpu, tiny_encoder, corpora, tmp_path, request):
    how = {"device": request.getfixturevalue("gpu")} if on_gpu else {"device": "cpu", "method__precision": "bf16-mixed"}
    config = load_config(name, {"init": None})
    few = {key: [own.model_dump() | {"limit": 1} for own in getattr(config, key)] for key in ("train", "dev")}
    few["dev"] = few["dev"][:1]
    few["train"] = [own | {"teacher": own["teacher"] and "small"} for own in few["train"][:8]]
    encoder = {"pretrained": tiny_encoder, "revision": None, "layers": 2, "frozen_layers": 1}
    trained(
        name,
        tmp_path / "m",
        **few,
        init=None,
        data=str(corpora),
        encoder=encoder,
        width=16,
        scorer__hidden=8,
        export=False,
        method__epochs=1,
        **how,
    )
    assert all(np.isfinite(weight).all() for weight in weights(tmp_path / "m").values())


def test_a_source_with_an_unknown_scheme(tiny_config):
    with pytest.raises(CorefnnError, match=r"a\.jsonl: its scheme 'ace' is not among plain, other"):
        load_config(tiny_config, {"train": {"path": "a.jsonl", "scheme": "ace"}})


@pytest.mark.parametrize("name", ["finetune", "new-language"])
def test_it_trains_and_resolves_on_a_gpu(name, gpu, tiny_config, tiny_model, stories, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path))
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": '"I ran," said Ada.', "clusters": [[[1, 2], [14, 17]]]}))
    few = {"path": str(stories), "limit": 1}
    sources = [few, str(tmp_path / "a.jsonl"), few | {"teacher": str(tiny_model), "scheme": "other"}]
    engine = trained(name, tmp_path / "m", init=str(tiny_model), train=sources, dev=few, device=gpu, method__epochs=1)
    key = next(formats.read(stories))
    assert engine.on_gpu
    assert spans(corefnn.Resolver(engine)(key)) == spans(corefnn.load(tmp_path / "m", device="cpu")(key))


def test_a_new_model_with_nothing_to_learn_tags_from_warns(tiny_config, stories, tmp_path):
    with pytest.warns(CorefnnWarning, match="nothing here teaches tags"):
        trained(tiny_config, tmp_path / "m", train={"path": str(stories), "limit": 1})
