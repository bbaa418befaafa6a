"""What lies above the seam serves an engine that has neither torch nor spaCy."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import corefnn
from corefnn import formats
from tests import stand_in

TEXT = "Ingrid met Omar. He waved. Noor saw that she was late."
GROUPS = [["Omar", "He"], ["Noor", "she"]]


def groups(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


@pytest.fixture
def python(tmp_path):
    """Runs Python in a folder with a stand-in checkpoint. Importing torch or spaCy fails the test, even in a worker."""
    stand_in.write_checkpoint(tmp_path / "model")
    (tmp_path / "note.txt").write_text(TEXT)
    traps = tmp_path / "traps"
    traps.mkdir()
    for library in ("torch", "spacy"):
        (traps / f"{library}.py").write_text(f"open('imported', 'a').write('{library} ')\nraise ImportError")
    path = os.pathsep.join([str(traps), str(Path(__file__).parents[1])])

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": path}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert not (tmp_path / "imported").exists(), (tmp_path / "imported").read_text()
        assert done.returncode == 0, done.stderr
        return done.stdout

    return python


@pytest.fixture
def resolve(python):
    return lambda *arguments: python(
        "-m", "corefnn", "resolve", "--model=model", "--plugin", stand_in.__file__, *arguments
    )


def test_the_trap_catches_the_parsed_engine(python):
    with pytest.raises(AssertionError, match="torch"):
        python("-c", "import corefnn; corefnn.load('mention-ranking')")


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
def test_a_file_format(format, resolve, tmp_path):
    resolve("note.txt", "-o", f"out.{format}")
    (document,) = formats.read(tmp_path / f"out.{format}")
    assert groups(document) == GROUPS


def test_marked_text(resolve):
    marked = resolve("note.txt", "--to", "text")
    assert "[Omar]" in marked and "[she]" in marked and "[Ingrid]" not in marked


def test_a_page(resolve):
    page = resolve("note.txt", "--to", "html")
    assert "<html" in page and ">Omar<" in page and ">she<" in page


def test_rewritten_text(resolve):
    assert (
        resolve("note.txt", "--to", "rewritten", "--rewrite", "pronouns")
        == "Ingrid met Omar. Omar waved. Noor saw that Noor was late."
    )


def test_two_workers(resolve, tmp_path):
    texts = [f"{TEXT} {'x' * 20_000}"] * 9  # several batches
    (tmp_path / "many.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    resolve("many.jsonl", "--workers", "2", "-o", "out.jsonl")
    assert [groups(document) for document in formats.read(tmp_path / "out.jsonl")] == [GROUPS] * 9
    assert (tmp_path / "out.jsonl").read_text() == resolve("many.jsonl", "--to", "jsonl")


def test_the_python_interface(python):
    program = (
        "import corefnn, tests.stand_in; resolver = corefnn.load('model'); text = 'Omar said he left.';"
        "print(resolver(text).rewrite(careful=False)); print(resolver.explain(text, 10))"
    )
    assert python("-c", program).split("\n")[:2] == ["Omar said Omar left.", '"he" at 10 -> "Omar" at 0']


def test_singletons_are_dropped_above_the_seam():
    resolver = corefnn.Resolver(stand_in.StandIn())
    assert groups(resolver(TEXT)) == GROUPS
    assert [entity.name for entity in resolver(TEXT).document.named_singletons] == ["Ingrid"]
    assert groups(resolver(TEXT, singletons=True)) == [["Ingrid"], *GROUPS]
    assert not resolver(TEXT, singletons=True).document.named_singletons


@pytest.mark.parametrize("mentions", ["predicted", "given"])
def test_an_engine_never_sees_the_answers(mentions):
    seen = []

    class Watched(stand_in.StandIn):
        def resolve(self, requests):
            seen.extend(request.document for request in requests)
            return super().resolve(requests)

    result = corefnn.Resolver(Watched())({"text": TEXT, "clusters": [[[0, 6], [17, 19]]]}, mentions=mentions)
    assert seen[0].entities is None
    assert (seen[0].mentions is not None) == (mentions == "given")
    assert groups(result) == ([["Ingrid", "He"]] if mentions == "given" else GROUPS)


def test_an_unknown_engine_is_named(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"format_version": 1, "engine": "os:system"}))
    with pytest.raises(corefnn.CorefnnError, match=r"config\.json: unknown engine 'os:system': choose from parsed"):
        corefnn.load(tmp_path)
