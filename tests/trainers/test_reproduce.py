"""Both papers' tables, on a tiny invented ACE release."""

import json
import pickle
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from corefnn import formats
from corefnn.parallel import workers
from corefnn.trainers.methods.svm import SVM
from corefnn.trainers.reproduce import ng_2008_report, rahman_ng_2011_report

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def release(stories, tmp_path):
    for document in formats.read(str(stories)):
        folder = tmp_path / "release" / ("nw" if document.genre == "note" else "bn")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{document.id}.sgm").write_text(f"<DOC><TEXT>{document.text}</TEXT></DOC>", encoding="utf-8")
        entities = ""
        for entity in document.entities:
            sequences = [f'<charseq START="{m.start}" END="{m.end - 1}">{m.text}</charseq>' for m in entity.mentions]
            mentions = (
                f'<entity_mention TYPE="NOM"><extent>{s}</extent><head>{s}</head></entity_mention>' for s in sequences
            )
            entities += f'<entity TYPE="PER">{"".join(mentions)}</entity>'
        (folder / f"{document.id}.apf.xml").write_text(
            f'<source_file><document DOCID="{document.id}">{entities}</document></source_file>', encoding="utf-8"
        )
    return tmp_path / "release"


class PoolOfThisProcess:
    """Pickles what a pool would, and spares the tests the start of its processes."""

    def map(self, work, items):
        def sent(value):
            return pickle.loads(pickle.dumps(value))

        return [sent(sent(work)(sent(item))) for item in items]


def test_ng_2008(release, run, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "process_pool", lambda *_, **__: nullcontext(PoolOfThisProcess()))
    corpora = ("--ace", release, "--ace", release / "nw", "--workers", 2)
    page = Path(shutil.copy(DOCS / "ng-2008.md", tmp_path))
    status, output, errors = run("reproduce", "ng-2008", *corpora, "-o", tmp_path / "out", "--page", page)
    assert status == 0, errors
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert list(results) == ["ace-release", "ace-nw"]
    rows = results["ace-release"]["rows"]
    assert [name[0] for name in rows] == list("123456784567abcd")
    assert len(rows["3-em"]["true"]["runs"]) == 9  # as many seeds as there are training documents
    assert rows["8-supervised"]["true"]["muc"]["recall"] > rows["1-heuristic"]["true"]["muc"]["recall"]
    assert f"{rows['4-haghighi-klein']['system']['ceafm']['f1']:.1f}" in output

    ngs, theirs = (rows[name]["true"]["runs"][0]["alpha"] for name in ("6-agreement", "6-agreement-own-alpha"))
    assert ngs <= 1 < theirs
    for start, end in zip(rows["2-degenerate-em"]["true"]["runs"], rows["3-em"]["true"]["runs"], strict=True):
        curve = end["ceafm_by_iteration"]
        assert (curve[0], curve[-1], len(curve)) == (start["ceafm"]["f1"], end["ceafm"]["f1"], end["iterations"] + 1)
    gain = rows["3-em"]["system"]["muc"]["f1"] - rows["1-heuristic"]["system"]["muc"]["f1"]
    claim = results["ace-release"]["claims"]["system"]["muc"]["EM beats the heuristic"]
    assert claim["difference"] == pytest.approx(gain)
    assert_published(ng_2008_report, results, page)


def assert_published(paper, results, page):
    sections, text = paper.sections(results), page.read_text(encoding="utf-8")
    assert sections["claims"] in text and sections["results"] in text
    assert all(f"| {claim.text} |" in sections["claims"] for claim in paper.CLAIMS)
    assert (page.parent / paper.PLOT).read_bytes().startswith(b"\x89PNG")


def test_rahman_ng_2011_and_its_rerun(release, run, tmp_path, monkeypatch):
    command = ("reproduce", "rahman-ng-2011", "--ace", release, "-o", tmp_path / "out", "--json")
    page = Path(shutil.copy(DOCS / "rahman-ng-2011.md", tmp_path))
    status, output, errors = run(*command, "--page", page)
    assert status == 0, errors
    result = json.loads(output)["ace-release"]
    assert len(result["bcub"]["Overall"]) == 9 + 4
    assert result["oracle_bcub"] >= result["bcub"]["Overall"][result["best_member"]] > 40
    assert_published(rahman_ng_2011_report, json.loads(output), page)

    monkeypatch.setattr(SVM, "fit", None)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, again, errors = run(*command)
    assert (status, again) == (0, output) and "no plot was drawn" in errors and "corefnn[charts]" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ng-2008", "--page", DOCS / "scoring.md"), "scoring.md: has no lines <!-- reproduce: claims -->"),
        (("ng-2008", "--config", "em"), "--config is for rahman-ng-2011"),
        (("rahman-ng-2011", "--config", "ensemble", "--corpus", "gum"), "ensemble: the poster's table needs"),
    ],
)
def test_a_wrong_option_is_refused_before_any_training(arguments, message, run, tmp_path):
    status, _, errors = run("reproduce", *arguments, "--data", tmp_path, "-o", tmp_path / "out")
    assert status == 1 and message in errors
