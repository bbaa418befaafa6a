"""Cutting passages to be labelled, and importing their labels."""

import json
import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from corefnn.corpora.everyday import SOURCES
from corefnn.formats import marked

SCRIPTS = Path(__file__).parents[2] / "scripts"
choosing, importing = (
    SimpleNamespace(**runpy.run_path(str(SCRIPTS / name))) for name in ("choose_passages.py", "import_labels.py")
)

TEXT = (
    "The \u201cold\u201d ferry left Kell at noon. Its skiper waved, and im sure that he smiled.\n\n"
    "Nobody on the quay had thought that so small a boat could carry so many sheep across so wide a sound."
)
ENDING = TEXT[TEXT.index("\n") :]


@pytest.fixture
def imported(tmp_path, capsys):
    """Imports a retyping of the passages ``a`` and ``b``, which are both ``TEXT``."""
    article = tmp_path / SOURCES["onestop"].repository / "a.txt"
    article.parent.mkdir(parents=True)
    article.write_text(TEXT, encoding="utf-8")
    place = {"source": "onestop", "path": "a.txt", "document": "", "start": 0, "end": len(TEXT)}
    (tmp_path / "passages.jsonl").write_text("".join(json.dumps(place | {"id": id}) + "\n" for id in "ab"))
    (tmp_path / "done").mkdir()

    def run(retyped):
        good = "=== b\n" + TEXT.replace("Kell", "[1:place Kell]")
        (tmp_path / "done" / "01.txt").write_text(f"{retyped}\n{good}", encoding="utf-8")
        status = importing.main([str(tmp_path), "--mirror", str(tmp_path), "--output", str(tmp_path / "labels")])
        saved = (tmp_path / "labels").read_text()
        assert "ferry" not in saved
        entities = {
            label["id"]: [
                (entity.get("type"), *(TEXT[a:b] for a, b in entity["mentions"])) for entity in label["entities"]
            ]
            for label in map(json.loads, saved.splitlines())
        }
        assert entities["b"] == [("place", "Kell")]
        return status, entities.get("a"), capsys.readouterr().err

    return run


def test_marks_reach_the_true_text_despite_slips(imported):
    status, entities, _ = imported(
        '=== a\n[1:object the "old" ferry] left  Kell at noon. [2:person [1 Its] skipper] waved and '
        f"[3:person i]'m very sure [2 he] smiled.{ENDING}"
    )
    assert status == 0
    assert entities == [("object", "The \u201cold\u201d ferry", "Its"), ("person", "Its skiper", "he"), ("person", "i")]


@pytest.mark.parametrize(
    ("retyped", "problem"),
    [
        ("", "1 passages are missing: a"),
        ("=== a\n" + TEXT.removesuffix(ENDING).replace("Kell", "[1:place Kell]"), "a: left out, because it is cut"),
        ("=== a\n" + TEXT.replace("sheep", "[1:animal sheep"), "01.txt:4: a mark is still open"),
        ("=== a\n" + TEXT, "a: left out, because it has no marks"),
        ("=== a\n" + TEXT.replace("waved", "waved [1:object a flag]"), "a: the mark on 'a flag' can't be placed"),
        ("=== c\n" + TEXT, "c: no passage has this id"),
    ],
)
def test_what_cannot_be_imported_is_reported(imported, retyped, problem):
    status, entities, errors = imported(retyped)
    assert (status, entities) == (1, None)
    assert problem in errors


def test_dev_is_a_tenth_of_each_source_and_keeps_a_series_of_meetings_whole():
    meetings = [{"source": "meetings", "path": f"x/ES20{n:02}{part}.json"} for n in range(20) for part in "ab"]
    tales = [{"source": "tales", "path": f"{n}.csv", "document": ""} for n in range(10)]
    splits = importing.splits(meetings + tales, ["word"] * 50)
    assert (splits[:40].count("dev"), splits[40:].count("dev")) == (4, 1)
    assert splits[:40:2] == splits[1:40:2]


def test_passages_are_long_and_end_with_a_paragraph_or_a_long_ones_sentence():
    rng = random.Random(0)
    text = "\n".join(" ".join(["Four words stand here."] * rng.choice([1, 5, 20, 400])) for _ in range(40))
    spans = list(choosing.cut(text, rng))
    assert len(spans) > 10
    for start, end in spans:
        assert 520 <= len(text[start:end].split()) <= 900
        assert text[start:end].startswith("Four")
        assert text[start:end].endswith("here.")


def test_an_unmarked_passage_reads_back_as_itself():
    turns = [{"speaker": "[ada]", "text": "see [1 this]"}, {"speaker": "bo", "text": "ada: ok"}]
    (record,) = marked.parse(choosing.unmarked("irc-1", {"turns": turns}), "file")
    assert record == {"genre": "irc-1", "turns": turns, "entities": []}
