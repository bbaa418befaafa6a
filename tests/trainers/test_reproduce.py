"""Both papers' tables, on a tiny invented ACE release."""

import json

import numpy as np
import pytest
import torch

from corefnn import formats, metrics
from corefnn.trainers.parsed.supervised import SupervisedTraining
from corefnn.trainers.reproduce.rahman_ng_2011 import paired_bootstrap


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


def test_ng_2008(release, run, tmp_path):
    corpora = ("--ace", release, "--ace", release / "nw", "--workers", 2)
    status, output, errors = run("reproduce", "ng-2008", *corpora, "-o", tmp_path / "out")
    assert status == 0, errors
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert list(results) == ["ace-release", "ace-nw"]
    rows = results["ace-release"]["rows"]
    assert [name[0] for name in rows] == list("12345678abcd")
    assert len(rows["3-em"]["true"]["runs"]) == 9  # as many seeds as there are training documents
    assert rows["8-supervised"]["true"]["muc"]["recall"] > rows["1-heuristic"]["true"]["muc"]["recall"]
    assert f"{rows['4-haghighi-klein']['system']['ceafm']['f1']:.1f}" in output


def test_rahman_ng_2011_and_its_rerun(release, run, tmp_path, monkeypatch):
    command = ("reproduce", "rahman-ng-2011", "--ace", release, "-o", tmp_path / "out", "--json")
    status, output, errors = run(*command)
    assert status == 0, errors
    result = json.loads(output)["ace-release"]
    assert len(result["bcub"]["Overall"]) == 9 + 4
    assert result["oracle_bcub"] >= result["bcub"]["Overall"][result["best_member"]] > 40
    monkeypatch.setattr(SupervisedTraining, "training_step", None)
    assert run(*command)[1] == output


def test_the_bootstrap_tells_a_steady_gain_from_none():
    key = torch.tensor([0, 0, 2, 2])
    good, poor = (metrics.count_partitions(key, response).array for response in (key, torch.arange(4)))
    assert paired_bootstrap(np.stack([good] * 10), np.stack([poor] * 10), 0) < 0.001
    assert 0.4 < paired_bootstrap(np.stack([good, poor] * 5), np.stack([poor, good] * 5), 0) < 0.8
