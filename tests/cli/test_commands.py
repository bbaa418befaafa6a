import json
import subprocess
import sys

import pytest
import torch

from corefnn import checkpoint, formats
from corefnn.decoding.batched import partition
from corefnn.parsed import storage

TEXT = "Ingrid repaired the gate. She painted it."


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text(TEXT)
    return tmp_path / "note.txt"


def imported_by(*arguments):
    program = "import sys; from corefnn.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program, *map(str, arguments)], text=True).split())


def test_help_imports_nothing_slow_and_resolving_no_lightning(note):
    assert not {"torch", "spacy", "numpy"} & imported_by("--help")
    slow = {"torch", "pytorch_lightning", "torchmetrics", "transformers", "sklearn"}
    assert not slow & imported_by("resolve", note)
    assert slow & imported_by("resolve", note, "--model", "neural") == {"torch"}


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_every_format_holds_the_same_entities(singletons, note, run, tmp_path):
    note.write_text(f"{TEXT} A dog watched from the road.")
    found = []
    for format in ("jsonl", "conll", "conllu.gz"):
        assert run("resolve", note, "--singletons", singletons, "-o", tmp_path / f"out.{format}")[0] == 0
        (document,) = formats.read(str(tmp_path / f"out.{format}"))
        found.append([[mention.text for mention in entity.mentions] for entity in document.entities])
    assert found[0] == found[1] == found[2]
    assert found[0][:2] == [["Ingrid", "She"], ["the gate", "it"]]
    assert (len(found[0]) > 2) == (singletons == "keep")


def test_rewritten_text_keeps_its_bytes(note, run, tmp_path):
    note.write_bytes(TEXT.replace(". ", ".\r\n\r\n").encode())
    run("resolve", note, "--to", "rewritten", "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == b"Ingrid repaired the gate.\r\n\r\nIngrid painted the gate."


def test_a_late_bad_record_leaves_no_output(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(f'{{"text": "{TEXT}"}}\n' * 900 + '{"text": "Hi", "mentions": [[0, 9]]}\n')
    status, _, errors = run("resolve", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl", "--model", "small")
    assert (status, errors.count("\n")) == (1, 1)
    assert "in.jsonl:901" in errors
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_two_workers_give_the_output_of_one(stories, run, tmp_path):
    (tmp_path / "many.jsonl").write_text(stories.read_text() * 20)
    one, two = (
        run("resolve", tmp_path / "many.jsonl", "--to", "jsonl", "--workers", count, "--model", "small")[1]
        for count in "12"
    )
    assert one == two
    assert one.count("\n") == 240


@pytest.mark.parametrize("table", ["name,gender\nKim,male\n", "\ufeffGender;Name\r\n\r\nMale; Kim\r\n", "Kim\tmale"])
def test_a_table_of_names(table, note, run, tmp_path):
    note.write_text("Kim met Lucy. She thanked him.")
    (tmp_path / "names.csv").write_text(table, encoding="utf-8", newline="")
    assert (
        run("resolve", note, "--names", tmp_path / "names.csv", "--to", "rewritten", "--rewrite", "pronouns")[1]
        == "Kim met Lucy. Lucy thanked Kim."
    )


def test_a_bad_table_of_names(note, run, tmp_path):
    (tmp_path / "names.csv").write_text("Kim,male\nLee,tall\n")
    assert "names.csv:2: name 'Lee': 'tall' is not one of" in run("resolve", note, "--names", tmp_path / "names.csv")[2]


def test_models_lists_them_all(run):
    listed = json.loads(run("models", "--json")[1])
    assert list(listed) == list(checkpoint.packaged())
    assert f"{checkpoint.DEFAULT} (default)" in run("models")[1]


def test_gap_by_gender(run, tmp_path):
    rows = [
        ["ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref", "URL"],
        ["1", "Mary met John. She smiled.", "She", "15", "Mary", "0", "TRUE", "John", "9", "FALSE", "-"],
        ["2", "Mary met John. He smiled.", "He", "15", "Mary", "0", "TRUE", "John", "9", "FALSE", "-"],
    ]
    (tmp_path / "gap.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    scores = json.loads(run("evaluate", tmp_path / "gap.tsv", "--json")[1])["gap"]
    assert [scores[group]["f1"] for group in ("overall", "feminine", "masculine")] == [50, 100, 0]


@pytest.fixture
def key_and_response(tmp_path):
    text = "Ann met Bea. She liked her <b>. Ann left the town."
    answers = {
        "key": [[[0, 3], [13, 16], [32, 35]], [[8, 11], [23, 26]]],
        "response": [[[8, 11], [13, 16]], [[0, 3], [32, 35], [41, 49]]],
    }
    for name, clusters in answers.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": "a", "text": text, "clusters": clusters}))
    return tmp_path / "key.jsonl", tmp_path / "response.jsonl"


def test_errors_by_type_and_distance(key_and_response, run):
    output = run("errors", *key_and_response)[1]
    counts = [
        [int(cell) for cell in line.split()[2:]]
        for line in output.splitlines()
        if line.split()[2:] and line.split()[2].isdigit() and line.startswith(("missed", "wrong"))
    ]
    assert counts[:4] == [[0, 0, 0, 1, 0, 1], [0, 1, 0, 0, 0, 1], [0, 0, 0, 1, 0, 1], [0, 0, 0, 1, 0, 1]]
    assert counts[4:] == [[0, 1, 0, 0, 1]] * 2
    assert "Ann met Bea. [She] liked" in output


def test_errors_as_a_page(key_and_response, run, tmp_path):
    assert run("errors", *key_and_response, "-o", tmp_path / "errors.html")[0] == 0
    page = (tmp_path / "errors.html").read_text(encoding="utf-8")
    assert "Key: a" in page and "Response: a" in page
    assert "her &lt;b&gt;" in page and "her <b>" not in page


@pytest.mark.parametrize("model", ["mention-pair", "mention-ranking", "cluster-ranking"])
def test_a_links_features_add_up_to_its_margin(model, loaded, parser):
    explanation = loaded(model).explain(TEXT, 27)
    (vote,) = explanation.votes
    assert (explanation.mention.text, vote.antecedent.text) == ("She", "Ingrid")
    system = storage.load(model)
    with torch.no_grad():
        batch = system.prepare(parser([formats.from_record({"text": TEXT}, "note")])).batch
        labels = partition.from_links(system.model(batch).antecedents) if model == "cluster-ranking" else None
        scores = system.model.scores(batch, labels)
    ingrid, she = (batch.mentions.start.tolist().index(token) for token in (0, 5))
    as_new, *as_links = scores[she].tolist()
    margin = as_links[batch.candidates[she].tolist().index(ingrid)] - as_new
    assert sum(weight for _, weight in vote.features) == pytest.approx(margin, abs=1e-4)
    assert margin + system.model.link_bias > 0
    assert [abs(weight) for _, weight in vote.features] == sorted((abs(w) for _, w in vote.features), reverse=True)


def test_explain_shows_each_members_vote(note, run):
    output = run("explain", note, "--at", 27, "--model", "ensemble")[1]
    assert output.startswith('"She" at 26 -> "Ingrid" at 0')
    assert output.count("(weight ") == len(storage.load("ensemble").model.members)
    assert "no mention at character 10" in run("explain", note, "--at", 10)[2]
