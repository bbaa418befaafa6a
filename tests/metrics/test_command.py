import json

import pytest

from corefnn.cli import main
from corefnn.views.scores import f1_table

KEY = """#begin document (note); part 000
note 0 0 The (1
note 0 1 old -
note 0 2 keeper 1)
note 0 3 waved -
note 0 4 ; -
note 0 5 he (1)
note 0 6 left -
#end document
"""
TEXT = "The old keeper waved; he left"


@pytest.fixture
def score(tmp_path, capsys):
    def run(record, *options):
        (tmp_path / "key.conll").write_text(KEY)
        (tmp_path / "response.jsonl").write_text(json.dumps(record) if record else "")
        status = main(["score", str(tmp_path / "key.conll"), str(tmp_path / "response.jsonl"), *options])
        return status, *capsys.readouterr()

    return run


def test_raw_text_scores_against_conll_and_the_table_states_its_settings(score):
    status, out, err = score({"text": TEXT, "clusters": [[[0, 14], [22, 24]]]}, "--singletons", "drop")
    assert (status, err) == (0, "")
    assert out.splitlines()[1].split() == ["MUC", "100.00", "100.00", "100.00"]
    assert out.splitlines()[-1] == "match: exact, singletons: drop, convention: conll"


def test_empty_response_file_gives_numbers(score):
    scores = json.loads(score(None, "--json")[1])
    assert list(scores) == ["muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll", "settings"]
    assert f1_table({"news": scores}).splitlines()[1].split() == ["news", *["0.00"] * 8]


def test_another_text_is_a_one_line_error(score):
    status, out, err = score({"text": "The young keeper", "clusters": []})
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "response.jsonl:1" in err and "key.conll:1" in err and "character 4" in err


@pytest.mark.parametrize("match", ["head", "partial"])
def test_missing_heads_are_parsed(score, match):
    _, out, _ = score({"text": TEXT, "clusters": [[[4, 14], [22, 24]]]}, "--match", match, "--json")
    assert json.loads(out)["conll"] == 100


@pytest.mark.parametrize(("format", "match"), [("jsonl", "head"), ("conll", "exact")])
def test_a_converted_corpus_scores_full_marks(corpora, tmp_path, capsys, format, match):
    key, response = str(corpora / "ontogum/test.conllu.gz"), str(tmp_path / f"response.{format}")
    assert main(["convert", key, "-o", response]) == main(["score", key, response, "--match", match, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conll"] == pytest.approx(100)
