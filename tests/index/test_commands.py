"""`corefnn index` and `corefnn entities`."""

import csv
import io
import json

import networkx
import pytest

from corefnn import Index, load
from corefnn.cli import main
from tests import stand_in
from tests.index.marked import contents, record, records


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    stand_in.write_checkpoint(tmp_path / "model")
    (tmp_path / "notes").mkdir()
    for name, text in {"a": "Corvex hired Ingrid and she left.", "b": "Corvex sued Tallis."}.items():
        (tmp_path / "notes" / f"{name}.txt").write_text(text)

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def resolved(monkeypatch):
    """The ids of the documents that the engine is given."""
    ids, resolve = [], stand_in.StandIn.resolve

    def noting(engine, requests):
        ids.extend(request.document.id for request in requests)
        return resolve(engine, requests)

    monkeypatch.setattr(stand_in.StandIn, "resolve", noting)
    return ids


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_a_second_run_resolves_only_what_is_new_or_changed(run, resolved, tmp_path):
    assert "2 documents (2 added), 3 entities" in run("index notes --store s.db --model model").err
    (tmp_path / "notes/b.txt").write_text("Corvex sued Norvik.")
    (tmp_path / "notes/c.txt").write_text("Norvik won.")
    assert "(1 unchanged, 1 replaced, 1 added)" in run("index notes --store s.db --model model").err
    assert resolved == ["a", "b", "b", "c"]
    rows = [json.loads(line) for line in run("entities s.db").out.splitlines()]
    assert [(row["id"], row["name"]) for row in rows] == [("e1", "Corvex"), ("e2", "Ingrid"), ("e4", "Norvik")]
    assert rows[1]["mentions"][1] == {"document": "a", "start": 24, "end": 27, "text": "she"}
    assert "2 documents (1 removed), 2 entities" in run("index --store s.db --remove a").err
    assert "has no document to remove" in run("index --store s.db --remove a").err


@pytest.mark.parametrize(
    ("output", "resolved_again"),
    [
        ("out.jsonl", []),
        ("out.jsonl --singletons keep", []),
        ("out.parquet --singletons keep", []),
        ("out.csv --singletons keep", []),
        ("out.csv", ["a", "b"]),
    ],
)
def test_results_give_the_store_that_their_texts_would(run, resolved, output, resolved_again):
    run("index notes --store direct.db --model model")
    run(f"resolve notes --model model -o {output}")
    resolved.clear()
    run(f"index {output.split()[0]} --store later.db --model model")
    with Index("direct.db") as direct, Index("later.db") as later:
        assert contents(direct) == contents(later) != []
    assert resolved == resolved_again


def test_a_file_whose_id_gains_its_extension_is_stored_once(run, tmp_path):
    run("index notes --store s.db --model model")
    (tmp_path / "notes/a.md").write_text("Norvik won.")
    assert "3 documents" in run("index notes --store s.db --model model").err


def test_a_file_that_replaces_another_folders_is_reported(run, tmp_path):
    run("index notes --store s.db --model model")
    (tmp_path / "more").mkdir()
    (tmp_path / "more/a.txt").write_text("Norvik won.")
    assert "1 files replaced different texts" in run("index more --store s.db --model model").err
    (tmp_path / "more/a.txt").write_text("Norvik lost.")
    assert "warning" not in run("index more --store s.db --model model").err


def test_the_parquet_folder_of_a_cluster_is_read(run, resolved, tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/_job.json").write_text("{}")
    rows = pyarrow.Table.from_pylist(records("[Corvex|o] grew.", "[Corvex Inc.|o] hired."))
    parquet.write_table(rows, tmp_path / "out/part-00000-00000.parquet")
    assert "2 documents (2 added), 1 entities" in run("index out --store s.db --model model").err
    assert resolved == []


def test_a_bad_record_stops_the_run_after_those_before_it_are_saved(run, tmp_path):
    write(tmp_path / "in.jsonl", [{"id": "a", "text": "Corvex grew."}, record("b", "[Tallis|o] grew."), {"id": "c"}])
    assert "in.jsonl:3" in run("index in.jsonl --store s.db --model model", 1).err
    assert "(2 unchanged)" in run("index in.jsonl --store s.db --model model --on-error skip").err


def test_a_table_of_names_alone_changes_the_store(run, tmp_path):
    run("index notes --store s.db --model model")
    (tmp_path / "names.csv").write_text("name,same_as\nCorvex,x\nTallis,x\n")
    assert "2 entities" in run("index --store s.db --names names.csv").err
    assert json.loads(run("entities s.db --find e3").out)["aliases"] == ["Corvex", "Tallis"]


def test_users_text_stays_text(run, tmp_path):
    write(tmp_path / "in.jsonl", [record("'); DROP TABLE entities; --", "[=Cmd <B>\x1b Inc.|o] grew.")])
    run("index in.jsonl --store s.db")
    assert json.loads(run("entities s.db").out)["mentions"][0]["document"] == "'); DROP TABLE entities; --"
    (row,) = csv.DictReader(io.StringIO(run("entities s.db --to csv").out))
    assert row["name"] == row["aliases"] == "'=Cmd <B>\ufffd Inc."
    assert "\x1b" not in run("entities s.db --to text").out
    assert networkx.parse_graphml(run("entities s.db --to network").out).nodes["e1"]["label"] == "=Cmd <B>\ufffd Inc."


def test_the_network_counts_documents_with_near_mentions(run, tmp_path):
    far = "[Oslo|l] grew." + " So it goes." * 30 + " [Corvex|o] grew."
    write(tmp_path / "in.jsonl", records(*["[Ana Ruiz|p] runs [Corvex|o]. [She|p] owns [it|o]."] * 2, far))
    run("index in.jsonl --store s.db")
    run("entities s.db -o all.graphml")
    graph = networkx.read_graphml(tmp_path / "all.graphml")
    assert dict(graph.nodes(data="type")) == {"e1": "person", "e2": "organization", "e3": "place"}
    assert list(graph.edges(data="weight")) == [("e1", "e2", 2.0)]
    assert list(networkx.parse_graphml(run("entities s.db --find Ruiz --to network").out)) == ["e1", "e2"]


def test_mistakes_are_named_and_change_nothing(run, tmp_path):
    assert "no such file" in run("index missing --store s.db", 1).err
    assert "is no store" in run("entities s.db", 1).err
    assert not (tmp_path / "s.db").exists()
    run("index notes --store s.db --model model")
    assert "is the store" in run("entities s.db --to csv -o s.db", 1).err
    assert "doesn't write csv" in run("entities s.db --to jsonl -o x.csv", 1).err
    assert "no entity is called 'Oslo'" in run("entities s.db --find Oslo").err


def test_texts_without_ids_never_replace_each_other(run, index, monkeypatch):
    resolver = load("model")
    for text in ("Corvex grew.", "Tallis grew.", "Tallis grew."):
        index.add(resolver(text))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        summary = run("index - --store s.db --model model").err
    assert [(entity.name, len(entity.mentions)) for entity in index.entities()] == [("Corvex", 1), ("Tallis", 1)]
    assert "2 documents (1 unchanged)" in summary


def test_small_joins_a_firm_and_a_person_across_texts(index):
    texts = [
        "Norvik Energy ASA raised its dividend, chief executive Ingrid Halvorsen said on Tuesday.",
        "Norvik will sell two gas fields. Ms. Halvorsen said that she was pleased with the price.",
        "Sales fell.",
    ]
    index.add(load("small").pipe(texts))
    found = {entity.name: (entity.type, len(entity.documents)) for entity in index.entities()}
    assert found == {"Norvik Energy ASA": ("organization", 2), "Ingrid Halvorsen": ("person", 2)}
