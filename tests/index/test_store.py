"""Adding, replacing, removing and finding, and the file itself."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from corefnn import CorefnnError, CorefnnWarning, Document, Index
from tests.index.marked import contents, record, records

FIXTURES = Path(__file__).parent / "fixtures"


def test_every_mention_has_its_place(index):
    texts = records("🙂 [Ana Ruiz|p] joined [Corvex|o].\r\n[She|p] likes [it|o].", "[Corvex Inc.|o] grew.")
    index.add(texts)
    ana, corvex = index.entities()
    assert (ana.name, ana.type, corvex.name, set(corvex.aliases)) == (
        "Ana Ruiz",
        "person",
        "Corvex Inc.",
        {"Corvex", "Corvex Inc."},
    )
    by_id = {each["id"]: each["text"] for each in texts}
    assert [by_id[m.document][m.start : m.end] for m in corvex.mentions] == ["Corvex", "it", "Corvex Inc."]


def test_a_replaced_document_keeps_its_entities_ids_and_leaves_nothing_behind(index):
    index.add(record("d", "[Tallis|o] sued [Corvex Steel|o2]."))
    index.add(record("d", "Now [Corvex|o] sued [Norvik|o2]."))
    found = [(entity.id, entity.aliases, entity.mentions[0].start) for entity in index.entities()]
    assert found == [("e2", ("Corvex",), 4), ("e3", ("Norvik",), 16)]
    assert index.find("Tallis") == index.find("Corvex Steel") == []


def test_an_id_is_never_used_again(index):
    index.add(record("a", "[Tallis|o] grew."))
    index.remove("a")
    index.add(record("b", "[Corvex|o] grew."))
    assert index.get("e1") is None
    with pytest.raises(CorefnnError, match="has no document 'a'"):
        index.remove("a")


def test_an_id_that_was_merged_away_finds_its_entity(index):
    index.add(records("[FMB|o] grew.", "[First Meridian Bank|o] hired."))
    assert [entity.id for entity in index.entities()] == ["e1", "e2"]
    index.add(record("d3", "[First Meridian Bank|o] ([FMB|o]) moved."))
    (entity,) = index.entities()
    assert (entity.id, entity.name, entity.merged_ids) == ("e1", "First Meridian Bank", ("e2",))
    assert index.find("e2") == [index.get("e2")] == [entity]


def test_any_history_leaves_what_its_last_documents_alone_would(index, tmp_path):
    chance, last = random.Random(0), {}
    names = ["[Corvex|o]", "[Corvex Inc.|o]", "[Tallis Steel|o1]", "[Ana Ruiz|p]", "[Oslo|l]", "[Norvik AB|o2]"]
    for _ in range(40):
        id = str(chance.randrange(6))
        if id in last and chance.random() < 0.4:
            index.remove(last.pop(id)["id"])
        else:
            last[id] = record(id, " met ".join(chance.sample(names, 2)))
            index.add(last[id])
    with Index(tmp_path / "fresh.db") as fresh:
        fresh.add(last.values())
        assert contents(index) == contents(fresh) != []


def test_find_ignores_case_titles_and_legal_forms_and_falls_back_on_parts(index):
    index.add(records("[Société Brûlé SA|o] hired [Ana Ruiz|p].", "[Luis Ruiz|p] left [Brûlé Labs|o]."))
    queries = ["societe brule", "Dr. Ana Ruiz", "RUIZ", "brule", "%", "' OR 1=1 --", ""]
    found = [[entity.name for entity in index.find(query)] for query in queries]
    assert found[:4] == [
        ["Société Brûlé SA"],
        ["Ana Ruiz"],
        ["Ana Ruiz", "Luis Ruiz"],
        ["Société Brûlé SA", "Brûlé Labs"],
    ]
    assert found[4:] == [[], [], []]


def test_a_kill_loses_no_finished_document(tmp_path):
    script = """
import os, sys
from corefnn import Index
from tests.index.marked import records
def dying():
    yield from records("[Corvex|o] grew.", "[Corvex Inc.|o] hired.")
    os._exit(9)
Index(sys.argv[1]).add(dying())
"""
    path = tmp_path / "store.db"
    assert subprocess.run([sys.executable, "-c", script, path], cwd=Path(__file__).parents[2]).returncode == 9
    with Index(path) as index:
        assert [entity.documents for entity in index.entities()] == [("d1", "d2")]


def test_after_adding_the_store_is_one_file(index, tmp_path):
    index.add(records("[Corvex|o] grew.", "[Tallis|o] grew."))
    assert [path.name for path in tmp_path.iterdir()] == ["store.db"]


def test_unresolved_input_is_refused(index):
    with pytest.raises(CorefnnError, match="resolve it first"):
        index.add([Document("d", "Corvex grew.")])
    with pytest.raises(CorefnnError, match="not a str"):
        index.add("Corvex grew.")


def test_an_id_used_twice_in_one_call_is_reported(index):
    with pytest.warns(CorefnnWarning, match="same id"):
        index.add([record("d", "[Corvex|o] grew."), record("d", "[Tallis|o] grew.")])
    assert [entity.name for entity in index.entities()] == ["Tallis"]


def test_records_without_singletons_are_reported(index):
    with pytest.warns(CorefnnWarning, match="resolve the texts again"):
        index.add(records(*["[Corvex|o] said [it|o] grew."] * 10))


@pytest.mark.parametrize("content", [b"x", b"my notes\n" * 100])
def test_another_file_is_refused_and_untouched(tmp_path, content):
    (path := tmp_path / "notes.txt").write_bytes(content)
    with pytest.raises(CorefnnError, match=r"notes\.txt: can't be used as a store"):
        Index(path)
    assert path.read_bytes() == content


def test_another_database_and_a_newer_format_are_refused(tmp_path):
    Index(tmp_path / "new.db").close()
    for name, statement, message in [
        ("other.db", "CREATE TABLE mine (a)", "not a store"),
        ("new.db", "PRAGMA user_version = 99", "upgrade corefnn"),
    ]:
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
        with pytest.raises(CorefnnError, match=message):
            Index(tmp_path / name)


def test_format_1_opens_and_takes_more_documents(tmp_path):
    with Index(shutil.copy(FIXTURES / "store-v1.db", tmp_path)) as index:
        index.add(record("new", "[Bob Chen|p] left [FMB|o] for [Tallis|o2]."))
        found = [(entity.id, max(entity.aliases), entity.documents) for entity in index.entities()]
        assert index.get("e2").id == "e1"
    assert found == [
        ("e1", "First Meridian Bank", ("d1", "d2", "d3", "new")),
        ("e3", "Robert Chen", ("d3", "new")),
        ("e4", "Tallis", ("d3", "new")),
    ]
