"""Runs the manual's code. A Python block's comment lines are what it must print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import corefnn
from corefnn import formats
from corefnn.support.registry import SCORERS

ROOT = Path(__file__).parents[1]
GUIDES = ("docs/recipes.md", "docs/rewriting.md")


def blocks(language, *pages):
    texts = ((ROOT / page).read_text(encoding="utf-8") for page in pages)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "code",
    blocks("python", "README.md", "docs/languages.md", "docs/training.md", *GUIDES),
    ids=lambda code: code.split()[-1],
)
def test_python(code, elsewhere, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("script", blocks("sh", *GUIDES), ids=lambda script: script.split()[-1])
def test_commands(script, elsewhere, run):
    for line in script.splitlines():
        _, *arguments = shlex.split(line)
        status, output, errors = run(*arguments)
        assert status == 0, errors
        assert output or Path(arguments[arguments.index("-o") + 1]).read_text(encoding="utf-8")


def test_adapting_to_a_new_language(elsewhere, run):
    words = [["Eeva", "osti", "veneen", "."], ["Hän", "maalasi", "sen", "."]]
    document = formats.from_record({"sentences": words, "clusters": [[[0, 0], [4, 4]], [[2, 2], [6, 6]]]}, "fi")
    for name in ("few.conllu", "held-out.conllu"):
        with (elsewhere / name).open("w", encoding="utf-8") as stream:
            formats.write([document], stream, "conllu")
    for line in blocks("sh", "docs/languages.md")[0].splitlines():
        status, output, errors = run(*shlex.split(line)[1:])
        assert status == 0, errors
    assert re.search(r"CoNLL\D+100", output)


def test_the_tutorial_and_then_an_entry_point_and_an_ensemble(elsewhere, run, monkeypatch):
    SCORERS.names()  # registers our own
    # Other tests in this process may have registered the examples.
    own = {name: scorer for name, scorer in SCORERS._classes.items() if scorer.__module__.startswith("corefnn.")}

    def forget_plugins():
        """As a new process would."""
        monkeypatch.setattr(SCORERS, "_classes", dict(own))

    for line in blocks("sh", "docs/extending.md")[0].splitlines():
        forget_plugins()
        status, output, errors = run(*shlex.split(line)[1:])
        assert status == 0, errors
    assert "Darwin" in output
    forget_plugins()
    assert "unknown scorer 'gated'" in run("resolve", "examples/darwin.txt", "--model", "gated-model")[2]

    # With the folder on the path, this is an installed package.
    (elsewhere / "mine-1.dist-info").mkdir()
    (elsewhere / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (elsewhere / "mine-1.dist-info" / "entry_points.txt").write_text(
        "[corefnn.scorers]\ngated = examples.gated:Gated\n"
    )
    (elsewhere / "both.yaml").write_text(
        "train: {path: $sketches, limit: 300}\ndev: {path: $sketches, limit: 50}\nmodel: ensemble\n"
        "method: {name: ensemble, members: {a: {checkpoint: gated-model}, b: {checkpoint: gated-clusters}}}\n"
    )
    monkeypatch.syspath_prepend(elsewhere)
    assert run("train", "both.yaml", "--output", "both")[0] == 0
    assert (
        corefnn.load("both")("The baker left. He was tired.").rewrite(careful=False)
        == "The baker left. The baker was tired."
    )


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
