import csv
import io
import json
import pickle
import sys
from dataclasses import replace
from decimal import Decimal

import pytest

from corefnn import formats
from corefnn.document import Entity
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.records import Rewritten
from tests.formats.samples import GAP, texts, written

ROWS = [["id", "text", "zip"], ["a", 'Zoë said "hi", twice;\r\nshe\tleft.', "007"], ["b", "", "=1+1"], ["", "-Bo", ""]]


def saved(rows=ROWS, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def cells(content, **dialect):
    return list(csv.reader(io.StringIO(content, newline=""), **dialect))


def answered(document):
    entities = (Entity((document.mention(0, 3),)),) if document.text else ()
    return Rewritten.of(replace(document, entities=entities), document.text, [])


def contents(documents):
    return [(document.id, document.text) for document in documents]


@pytest.mark.parametrize(
    ("extension", "dialect"),
    [
        ("csv", {}),
        ("csv", {"delimiter": ";", "lineterminator": "\n"}),
        ("csv", {"delimiter": "|", "quoting": csv.QUOTE_ALL}),
        ("tsv", {"delimiter": "\t"}),
    ],
)
def test_a_table_comes_back_with_our_columns_added(load, extension, dialect):
    documents = load(saved(**dialect), extension)
    assert contents(documents) == [("a", ROWS[1][1]), ("b", ""), ("sample-3", "-Bo")]
    output = written(map(answered, pickle.loads(pickle.dumps(documents))), extension)
    rows = cells(output, **dialect)
    assert [row[:3] for row in rows] == ROWS
    assert [row[4] for row in rows] == ["coref_rewritten", ROWS[1][1], "", "'-Bo"]
    assert (rows[0][3], json.loads(rows[1][3])[0]["name"], rows[2][3]) == ("coref_entities", "Zoë", "[]")
    again = load(output, extension)
    assert list(map(texts, again)) == [[["Zoë"]], [], [["-Bo"]]]
    assert written(map(answered, again), extension) == output


@pytest.mark.parametrize("above", ["\ufeff", "\r\n", "sep=,\r\n", "Notes, March\r\n,,\r\n"])
@pytest.mark.filterwarnings("ignore:.*for a title")
def test_what_is_above_the_header_is_kept(load, above):
    documents = load(above + saved(), "csv")
    assert contents(documents) == contents(load(saved(), "csv"))
    assert written(documents, "csv") == above + saved()


def test_columns_as_people_name_them(load):
    content = ",Key, Body ,x,x\n0,k,Al left.,1,2\n\n1,l\n"
    documents = load(content, "csv", text_field="body", id_field="KEY")
    assert contents(documents) == [("k", "Al left."), ("l", "")]
    assert written(documents, "csv") == ",Key, Body ,x,x\n0,k,Al left.,1,2\n1,l,,,\n"


def test_a_table_as_it_is_typed_or_pasted(load):
    assert contents(load('id, text\na, "Al, Bo"\n', "csv")) == [("a", "Al, Bo")]
    with pytest.warns(CorefnnWarning, match="title"):
        assert written(load("```csv\nid,text\na,Al\n```\n", "csv"), "csv") == "id,text\na,Al\n"


def test_a_blank_line_in_a_single_column_is_an_empty_cell(load):
    assert [document.text for document in load("text\na\n\nb\n\n", "csv")] == ["a", "", "b"]


def test_tsv_with_no_quoting_and_gap(load):
    rows = ['"Hi," she said.', '"Never closed', 'He is 6" tall.']
    assert [document.text for document in load("\n".join(["text", *rows]), "tsv")] == rows
    assert load("A title\n\n" + GAP.replace("-offset", " offset"), "tsv") == load(GAP, "tsv")
    assert load(GAP, "tsv")[0].entities and load(GAP, "tsv", text_field="Text")[0].entities is None


@pytest.mark.parametrize(
    "rows",
    [
        [["1", '"Great gate, said Ida.', "a"], ["2", "Tom came.", "b"], ["3", 'It is 12"', "c"]],
        [["1", '"Great gate', "a"], ["2", "Tom came.", '12"']],
        [["1", '"Great gate', '12"'], ["2", "Tom came.", ""]],
        [["1", '"Great gate'], ["2", "Tom came."], ["3", "Bo", '12"']],
    ],
)
def test_stray_quotation_marks_join_no_rows_or_cells_of_a_tsv(load, rows):
    documents = load("\n".join(map("\t".join, [["id", "text", "size"], *rows])), "tsv")
    assert contents(documents) == [(row[0], row[1]) for row in rows]


@pytest.mark.parametrize(
    ("content", "extension"), [('text\n"Great\nTom\n12"\n', "tsv"), ('id,text\n1,"Great\n2,Tom\n3,12"\n', "csv")]
)
def test_quoted_lines_that_may_be_rows_are_named(load, content, extension):
    with pytest.warns(CorefnnWarning, match=":2: quotation marks make one row of this line and the next 2"):
        assert len(load(content, extension)) == 1


@pytest.mark.parametrize(("limit", "line"), [("_LONGEST_OPEN_QUOTE", 19), ("_MOST_LINES_IN_ROW", 102)])
def test_an_unclosed_quotation_mark_is_refused_without_reading_on(load, monkeypatch, limit, line):
    monkeypatch.setattr(f"corefnn.formats.tables.delimited.{limit}", 100)
    with pytest.raises(CorefnnError, match=f":2: a quoted cell doesn't end .*still open at line {line}"):
        load('id,text\n1,"Al\n' + "2,Bob\n" * 1000, "csv")


def test_a_long_cell(load):
    assert len(load("text\n" + "a" * 200_000, "csv")[0].text) == 200_000


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id;body\n1;a\n", {}, ":1: has no column 'text', only 'id', 'body'; choose one with --text-field"),
        ("Notes\n\nid,body\n1,a\n", {}, ":3: has no column 'text', only 'id', 'body'"),
        ("kind,body\ntext,a\n", {}, ":1: has no column 'text', only 'kind', 'body'"),
        ("text\na\n", {"id_field": "key"}, ": has no column 'key', only 'text'; choose one with --id-field"),
        ("text,text\na,b\n", {}, ": has two columns named 'text'"),
        ('id,text\n1,"a\nb"\n2,c, d\n', {}, ":4: has 3 cells under 2 columns"),
        ('id,text\n1,"a\n2,b\n', {}, ":2: a quoted cell doesn't end"),
    ],
)
def test_faults_are_located(load, content, options, message):
    with pytest.raises(CorefnnError, match=f"sample.csv{message}"):
        load(content, "csv", **options)


def test_entities_of_an_edited_text_are_ignored_with_a_warning(load):
    output = written(map(answered, load("text\nZoë left.\n", "csv")), "csv")
    with pytest.warns(CorefnnWarning, match="ignoring coref_entities"):
        assert load(output.replace("Zoë left", "Bo left"), "csv")[0].entities is None


def test_records_become_rows_with_every_field_and_no_formula(load):
    documents = load('{"text": "=Al", "n": -1}\n{"text": "Bob", "@tags": ["x"]}\n', "jsonl")
    output = written((replace(each, entities=answered(each).entities) for each in documents), "csv")
    assert [row[:4] for row in cells(output)] == [
        ["id", "text", "n", "'@tags"],
        ["sample-1", "'=Al", "-1", ""],
        ["sample-2", "Bob", "", '["x"]'],
    ]
    assert list(map(texts, load(output, "csv"))) == [[["=Al"]], [["Bob"]]]


def test_tables_with_other_columns_are_not_joined(load):
    with pytest.raises(CorefnnError, match="columns that the first table lacks, 'n'"):
        written(load("text\na\n", "csv") + load("text,n\nb,1\n", "csv"), "csv")


def test_a_folder_s_tables_are_read_only_when_asked_for(tmp_path):
    for name, content in {"a.txt": "A", "b.csv": "text\nB\n", "c.tsv": "text\nC\n"}.items():
        (tmp_path / name).write_text(content)
    with pytest.warns(CorefnnWarning, match=r"skipped .*: b\.csv, c\.tsv"):
        assert [document.text for document in formats.read(tmp_path)] == ["A"]
    with pytest.warns(CorefnnWarning, match=r"skipped .*: a\.txt, c\.tsv"):
        assert [document.text for document in formats.read(tmp_path, "csv")] == ["B"]
    assert [document.text for document in formats.read(tmp_path, text_field="text")] == ["A", "B", "C"]


def through_parquet(documents, path):
    with path.open("w") as stream:
        formats.write(documents, stream, "parquet")
    return pytest.importorskip("pyarrow.parquet").read_table(path)


def test_parquet_keeps_its_columns_and_their_types(tmp_path):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "id": [1.5, None],
        "text": ["Zoë left.", None],
        "at": pa.array([1_000_000_001, None], pa.timestamp("ns", "UTC")),
        "price": [Decimal("1.10"), None],
        "kind": pa.array(["x", "y"]).dictionary_encode(),
        "entities": [[{"label": "PER"}], []],
    }
    parquet.write_table(pa.table(columns, metadata={"by": "me"}), tmp_path / "in.parquet", row_group_size=1)
    documents = pickle.loads(pickle.dumps(list(formats.read(tmp_path / "in.parquet"))))
    assert contents(documents) == [("1.5", "Zoë left."), ("in-2", "")]
    table = through_parquet(map(answered, documents), tmp_path / "out.parquet")
    given = parquet.read_table(tmp_path / "in.parquet")
    assert table.select(list(columns)).schema.equals(given.schema, check_metadata=True)
    assert table.select(list(columns)).to_pylist() == given.to_pylist()
    assert table["coref_rewritten"].to_pylist() == ["Zoë left.", ""]
    assert list(map(texts, formats.read(tmp_path / "out.parquet"))) == [[["Zoë"]], []]


def test_records_become_typed_parquet_columns(load, tmp_path):
    pytest.importorskip("pyarrow")
    first = '{"id": "b\\ud83d", "text": "a", "n": 1, "x": 1, "mixed": 1, "long": 9007199254740993}\n'
    second = '{"id": 2, "text": "b", "x": 0.5, "mixed": "m", "long": 1}\n'
    assert through_parquet(load(first + second, "jsonl"), tmp_path / "out.parquet").to_pydict() == {
        "id": ["b\\ud83d", "2"],
        "text": ["a", "b"],
        "n": [1, None],
        "x": [1.0, 0.5],
        "mixed": ["1", "m"],
        "long": [9007199254740993, 1],
    }


def test_parquet_that_is_damaged_or_has_no_library(load, monkeypatch):
    pytest.importorskip("pyarrow")
    with pytest.raises(CorefnnError, match=r"sample\.parquet: can't be read as Parquet"):
        load("text", "parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CorefnnError, match=r"pip install 'corefnn\[parquet\]'"):
        load("text", "parquet")
