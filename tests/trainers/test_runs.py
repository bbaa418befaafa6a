import csv
import json
import subprocess
import sys

import pytest
import torch

import corefnn
from corefnn import checkpoint
from corefnn.parsed import storage
from corefnn.trainers.parsed.supervised import SupervisedTraining
from tests.helpers import groups, trained

SMALL_NEURAL = {
    "copies": 1,
    "encoder__width": 32,
    "model__scorer__width": 32,
    "model__scorer__hidden": 16,
    "method__batch_tokens": 100,
    "method__teacher": None,
}


def logged(folder, column):
    rows = (row for log in sorted(folder.rglob("metrics.csv")) for row in csv.DictReader(log.read_text().splitlines()))
    return [float(row[column]) for row in rows if row.get(column)]


def test_training_learns_logs_and_keeps_the_best_epoch(stories, run, tmp_path):
    status, output, errors = run(
        "train", "mention-ranking", "--train", stories, "--dev", stories, "--output", tmp_path / "m", "--half", "false"
    )
    assert (status, output) == (0, ""), errors
    scores = logged(tmp_path / "m.run", "dev_conll")
    evaluated = json.loads(run("evaluate", stories, "--model", tmp_path / "m", "--singletons", "drop", "--json")[1])
    assert len(scores) == 5
    assert evaluated["conll"] == pytest.approx(max(scores), abs=0.01)
    assert evaluated["conll"] > 70
    assert list(evaluated["genres"]) == ["note", "tale"]


def test_a_window_for_training_alone(stories, tmp_path):
    settings = {"train": str(stories), "method__epochs": 1}
    narrow = trained("mention-ranking", tmp_path / "narrow", window=2, **settings)
    widened = trained("mention-ranking", tmp_path / "widened", window=40, method__window=2, **settings)
    torch.testing.assert_close(widened.system.state_dict(), narrow.system.state_dict())
    assert storage.load(tmp_path / "widened").design.window == 40


def test_an_interrupted_run_resumes_to_the_same_weights(stories, tmp_path, monkeypatch):
    settings = {"train": str(stories), "dev": str(stories), "method__epochs": 3, **SMALL_NEURAL}
    unbroken = trained("neural", tmp_path / "unbroken", **settings)
    step, epochs = SupervisedTraining.training_step, []

    def dying(self, *arguments):
        epochs.append(self.current_epoch)
        if epochs.count(2) == 2 and len(epochs) > 2:
            raise MemoryError
        return step(self, *arguments)

    monkeypatch.setattr(SupervisedTraining, "training_step", dying)
    with pytest.raises(MemoryError):
        trained("neural", tmp_path / "broken", **settings)
    assert not (tmp_path / "broken").exists()
    done = len(epochs)
    resumed = trained("neural", tmp_path / "broken", **settings)
    assert set(epochs[done:]) == {2}
    torch.testing.assert_close(resumed.system.state_dict(), unbroken.system.state_dict())


@pytest.mark.parametrize("start", [None, "mention-ranking", "neural", "ensemble"])
def test_a_single_record_trains_or_fine_tunes(start, run, tmp_path):
    (tmp_path / "own.jsonl").write_text('{"text": "Lio waved. He left.", "clusters": [[[0, 3], [11, 13]]]}\n')
    config = ["finetune", "--init", start] if start else ["mention-ranking"]
    status, _, errors = run("train", *config, "--train", tmp_path / "own.jsonl", "--output", tmp_path / "m")
    assert status == 0, errors
    assert groups(corefnn.load(tmp_path / "m")("Lio waved. He left.")) == [["Lio", "He"]]
    if start:
        before, after = (
            torch.nn.utils.parameters_to_vector(storage.load(m).model.parameters()) for m in (start, tmp_path / "m")
        )
        assert 0 < (after - before).norm() < 0.2 * before.norm()


def test_an_ensemble_takes_unsupervised_and_neural_members(stories, run, tmp_path):
    members = {name: {"checkpoint": name} for name in ("em", "haghighi-klein", "neural")}
    members["own"] = {"model": "mention-pair", "method": {"epochs": 1}}
    config = {
        "train": str(stories),
        "dev": str(stories),
        "model": "ensemble",
        "method": {"name": "ensemble", "members": members},
    }
    (tmp_path / "four.yaml").write_text(json.dumps(config))
    assert run("train", tmp_path / "four.yaml", "--output", tmp_path / "m")[0] == 0
    explanation = corefnn.load(tmp_path / "m").explain("Ingrid fixed the gate. She left.", 23)
    assert [vote.member for vote in explanation.votes] == list(members)
    assert explanation.antecedent.text == "Ingrid"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--epochs", "3"], "unknown key 'epochs'"),
        (["--method.epoch", "3"], "unknown key 'epoch'"),
        (["--method.epochs", "-1"], "epochs: Input should be greater than 0"),
        (["--model.scorer", "magic"], "unknown scorer 'magic': choose from"),
        (["--model.scorer", "span"], "needs an encoder"),
        (["--model", "em"], "not trained by the method 'gradient'"),
        (["--train", "nowhere.jsonl"], "nowhere.jsonl"),
        (["--data", "nowhere"], "run corefnn download ontogum"),
    ],
)
def test_a_bad_setting_is_one_line(options, message, run, tmp_path):
    status, _, errors = run("train", "mention-ranking", *options, "--output", tmp_path / "m")
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors
    assert not (tmp_path / "m").exists()


@pytest.fixture(scope="module")
def two_processes(stories, examples, tmp_path_factory):
    """The folder of two runs, made by one pair of processes that have the cached parses and no spaCy."""
    folder = tmp_path_factory.mktemp("ddp")
    seven, three = (json.dumps({"path": str(stories), "limit": limit}) for limit in (7, 3))
    commands = [
        ["adapt-em", "--train", seven, "--dev", seven, "--method.iterations", "3", "--output", "em"],
        ["mention-ranking", "--train", str(stories), "--dev", three, "--method.epochs", "2", "--output", "ranking"],
    ]
    (folder / "both.py").write_text(
        "import sys\nsys.modules['spacy'] = None\nfrom corefnn.cli import main\n"
        f"for command in {commands}:\n    assert main(['train', *command, '--devices', '2', '--device', 'cpu']) == 0\n"
    )
    subprocess.run([sys.executable, "both.py"], cwd=folder, check=True, timeout=300)
    return folder


def test_two_processes_give_the_em_parameters_and_metrics_of_one(two_processes, stories, tmp_path):
    uneven = {"path": str(stories), "limit": 7}
    alone = trained("adapt-em", tmp_path / "one", train=uneven, dev=uneven, method__iterations=3)
    torch.testing.assert_close(storage.load(two_processes / "em").model.counts, alone.system.model.counts)
    for column in ("dev_conll", "dev_blanc", "log_score"):
        assert logged(two_processes / "em.run", column) == pytest.approx(logged(tmp_path / "one.run", column)) != []


def test_two_processes_validate_uneven_shards_as_one_does(two_processes):
    by_one_process = checkpoint.read_config(two_processes / "ranking")["about"]["dev"]["f1"]["conll"]
    assert max(logged(two_processes / "ranking.run", "dev_conll")) == pytest.approx(by_one_process, abs=0.01)
    assert by_one_process > 50


def test_a_student_learns_from_a_teacher_and_plain_text(stories, examples, tmp_path):
    (tmp_path / "plain.jsonl").write_text("".join(json.dumps({"text": e.document.text}) + "\n" for e in examples))
    plain = {"path": str(tmp_path / "plain.jsonl"), "partial": True}
    settings = SMALL_NEURAL | {"method__teacher": "neural", "method__epochs": 15, "method__learning_rate": 0.01}
    trained("neural", tmp_path / "m", train=plain, dev=str(stories), **settings)
    assert checkpoint.read_config(tmp_path / "m")["about"]["dev"]["f1"]["conll"] > 60
