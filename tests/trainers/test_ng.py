import csv
import json
from dataclasses import replace

import pytest
import torch
from sklearn.tree import DecisionTreeClassifier

import corefnn
from corefnn.parsed import storage
from corefnn.trainers.methods.tree import instances
from tests.helpers import groups, trained

TEXT = "Maria Okoro opened a bridge. Okoro praised the bridge."


@pytest.fixture
def folder(stories, tmp_path):
    """Unlabelled text files."""
    (tmp_path / "texts").mkdir()
    for line in stories.read_text().splitlines():
        record = json.loads(line)
        (tmp_path / "texts" / f"{record['id']}.txt").write_text(record["text"])
    (tmp_path / "texts" / "one-mention.txt").write_text("Oslo")
    (tmp_path / "texts" / "no-mention.txt").write_text("...")
    return tmp_path / "texts"


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("name", "table", "logged"), [("em", "counts", "change"), ("haghighi-klein", "pronoun_counts", "entities")]
)
def test_a_folder_of_text_trains_a_checkpoint(name, table, logged, labelled, folder, stories, run, tmp_path):
    seed = ["--method.labelled", json.dumps({"path": str(stories), "limit": 1})] * labelled
    status, _, errors = run("train", f"adapt-{name}", "--train", folder, "--output", tmp_path / "model", *seed)
    assert status == 0, errors
    before, after = (getattr(storage.load(model).model, table) for model in (name, tmp_path / "model"))
    assert not before.allclose(after)
    (log,) = (tmp_path / "model.run").rglob("metrics.csv")
    rounds = [int(row["epoch"]) for row in csv.DictReader(log.read_text().splitlines()) if row[logged]]
    assert rounds == list(range(max(len(rounds), 1)))
    assert ["Maria Okoro", "Okoro"] in groups(corefnn.load(tmp_path / "model")(TEXT))


def test_em_says_when_it_has_nothing_to_start_from(folder, run, tmp_path):
    status, _, errors = run(
        "train", "adapt-em", "--init", "null", "--model", "em", "--train", folder, "--output", tmp_path / "m"
    )
    assert status == 1
    assert "--method.labelled" in errors


def test_the_tree_classifies_as_scikit_learn_does(stories, examples, tmp_path):
    system = trained(
        "ng-2008/8-supervised", tmp_path / "tree", train=str(stories), dev=[], mentions="given", method__leaf_size=3
    ).system
    indicators, answers = instances(system, [replace(example, found=example.given) for example in examples])
    one_hot = torch.zeros(len(indicators), system.model.templates.size).scatter(1, torch.tensor(indicators).long(), 1)
    tree = DecisionTreeClassifier(
        criterion="entropy", max_depth=20, max_leaf_nodes=500, min_samples_leaf=3, random_state=0
    )
    expected = tree.fit(one_hot, answers).predict(one_hot)
    assert (system.model.classify(torch.tensor(indicators)) > 0).tolist() == expected.tolist()
