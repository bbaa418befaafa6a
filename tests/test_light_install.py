"""What works with the light install, and what the rest says. In a full install, the other libraries are hidden."""

import importlib.abc
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from corefnn import checkpoint
from corefnn.errors import LEFT_OUT_OF_THE_LIGHT_INSTALL

ROOT = Path(__file__).parents[1]
TEXT = "Ingrid repaired the gate. She painted it."
ADVICE = rf"\w+ is not installed: run {re.escape(shlex.quote(sys.executable))} -m pip install corefnn to add .*"
COMMANDS = [
    "resolve note.txt -o note.jsonl",
    "resolve note.txt --to rewritten",
    "resolve note.txt --model small --decoder best-first --to rewritten",
    "resolve note.txt --model small --decoder bell-tree --to rewritten",
    "resolve note.md --to chunks",
    "resolve french.txt --model small",
    "resolve notes --model small -o resolved/",
    "explain note.txt --model small --at 26",
    "convert note.jsonl -o note.html",
    "convert note.jsonl --to characters",
    "convert note.jsonl -o note.conllu",
    "models",
    "--help",
]
OTHER_COMMANDS = [
    "resolve note.txt --model neural",
    "resolve note.txt --model ensemble",
    "resolve note.txt --model small --device cuda",
    "convert note.jsonl -o note.graphml",
    "score note.jsonl note.jsonl",
    "errors note.jsonl note.jsonl",
    "evaluate note.jsonl --model small",
    "train finetune --train note.jsonl --output tuned",
]
OTHER_CODE = [
    "corefnn.load('neural')",
    "corefnn.load('small', device='cuda')",
    "from corefnn.trainers import train",
    "from corefnn.scorers import Scorer",
    "from corefnn.metrics import score",
    "from corefnn.metrics.modules import CoNLL",
    "from corefnn.linguistics import with_heads; list(with_heads([corefnn.Document('d', 'Ingrid')]))",
    "from corefnn.views import write_network; write_network([], None)",
]


class Hiding(importlib.abc.MetaPathFinder):
    def find_spec(self, name, *_):
        if name in LEFT_OUT_OF_THE_LIGHT_INSTALL:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def try_all():
    """In a process of its own, where nothing has imported the hidden libraries."""
    import io
    from contextlib import redirect_stderr, redirect_stdout

    import corefnn
    from corefnn.cli import main

    sys.meta_path.insert(0, Hiding())
    found = {}
    for command in COMMANDS + OTHER_COMMANDS:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
            found[command] = main(command.split()), output.getvalue(), errors.getvalue()
    for code in OTHER_CODE:
        try:
            exec(code, {"corefnn": corefnn})
        except Exception as error:
            found[code] = isinstance(error, corefnn.CorefnnError) and isinstance(error, ImportError), str(error)
    print(json.dumps(found))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("light")
    (folder / "notes").mkdir()
    for name in ("note.txt", "note.md", "notes/a.txt", "notes/b.html"):
        (folder / name).write_text(TEXT)
    french = "Le boulanger est parti très tôt ce matin, parce qu'il voulait voir sa sœur avant la fin du marché. " * 3
    (folder / "french.txt").write_text(french, encoding="utf-8")
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from {__name__} import try_all; try_all()"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_tuned_models_need_nothing_more(outcomes, command):
    status, output, errors = outcomes[command]
    assert status == 0, errors
    assert ("looks like the language" in errors) == ("french" in command)
    if "rewritten" in command:
        assert output.strip() == "Ingrid repaired the gate. Ingrid painted the gate."


@pytest.mark.parametrize("command", OTHER_COMMANDS)
def test_another_command_says_in_one_line_what_to_install(outcomes, command):
    status, output, errors = outcomes[command]
    assert (status, output) == (1, "") and re.fullmatch(f"corefnn: error: {ADVICE}\n", errors), errors


@pytest.mark.parametrize("code", OTHER_CODE)
def test_other_python_says_so_too(outcomes, code):
    is_our_import_error, message = outcomes[code]
    assert is_our_import_error and re.fullmatch(ADVICE, message), message


def test_every_packaged_tuned_model_is_exported():
    """Or it would need torch."""
    tuned = [own for own in checkpoint.packaged().values() if checkpoint.read_config(own).get("engine") == "tuned"]
    assert tuned and all(any(folder.glob("*.onnx")) for folder in tuned)
