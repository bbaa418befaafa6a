"""Runs the manual's code. A Python block's comment lines are what it must print."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("code", blocks("python", "README.md", *GUIDES), ids=lambda code: code.split()[-1])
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


def test_the_tutorial_and_then_an_entry_point_and_an_ensemble(elsewhere):
    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)

    for line in blocks("sh", "docs/extending.md")[0].splitlines():
        done = python("-m", *shlex.split(line))
        assert done.returncode == 0, done.stderr
    assert "Darwin" in done.stdout
    assert (
        "unknown scorer 'gated'"
        in python("-m", "corefnn", "resolve", "examples/darwin.txt", "--model", "gated-model").stderr
    )

    # The working folder is on the path, so this is an installed package.
    (elsewhere / "mine-1.dist-info").mkdir()
    (elsewhere / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (elsewhere / "mine-1.dist-info" / "entry_points.txt").write_text(
        "[corefnn.scorers]\ngated = examples.gated:Gated\n"
    )
    (elsewhere / "both.yaml").write_text(
        "train: {path: $sketches, limit: 300}\ndev: {path: $sketches, limit: 50}\nmodel: ensemble\n"
        "method: {name: ensemble, members: {a: {checkpoint: gated-model}, b: {checkpoint: gated-clusters}}}\n"
    )
    program = (
        "import corefnn; from corefnn.cli import main; main(['train', 'both.yaml', '--output', 'both']);"
        "print(corefnn.load('both')('The baker left. He was tired.').rewrite())"
    )
    assert python("-c", program).stdout == "The baker left. The baker was tired.\n"


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
