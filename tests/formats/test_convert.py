import io
import json
import subprocess
import sys

import pytest

from corefnn import formats
from corefnn.cli import convert, main
from corefnn.document import Document
from tests.formats.samples import CONLL, texts


@pytest.fixture(autouse=True)
def sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.conll").write_text(CONLL)


def test_the_output_s_extension_tells_the_format(capsys):
    assert main(["convert", "in.conll", "-o", "out.conllu.gz"]) == 0
    assert list(map(texts, formats.read("out.conllu.gz"))) == list(map(texts, formats.read("in.conll")))
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("corefnn: warning: conllu output drops") and err.count("\n") == 1


def test_standard_input_to_standard_output(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Zoë\r\n".encode("cp1252"))))
    assert main(["convert", "-", "--encoding", "cp1252", "--to", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out) == {"id": "stdin", "text": "Zoë\r\n"}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["in.conll", "gone\x1b[2J.txt", "-o", "out.jsonl"], 1, "gone\ufffd[2J.txt: no such file"),
        (["in.conll", "-o", "out.log"], 1, "out.log: name the format with --to"),
        (["in.conll", "-o", "in.conll/", "--to", "jsonl"], 1, "in.conll: is an input"),
        (["in.conll", "--enc", "x"], 2, "unrecognized arguments: --enc"),
    ],
)
def test_a_fault_is_one_line_and_leaves_no_file(tmp_path, capsys, arguments, status, message):
    assert main(["convert", *arguments]) == status
    err = capsys.readouterr().err
    assert err.startswith(f"corefnn: error: {message}") and err.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["in.conll"]


def test_an_interruption_is_quiet(capsys, monkeypatch):
    def interrupt(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(convert, "run", interrupt)
    assert (main(["convert", "in.conll"]), capsys.readouterr().err) == (130, "")


def test_a_command_may_take_unknown_arguments(monkeypatch):
    seen = []
    monkeypatch.setattr(convert, "add_arguments", lambda parser: parser.set_defaults(overrides=[]))
    monkeypatch.setattr(convert, "run", lambda args: seen.extend(args.overrides))
    assert (main(["convert", "--a.b", "1"]), seen) == (0, ["--a.b", "1"])


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "long.txt").write_text("word " * 100_000)
    command = [sys.executable, "-m", "corefnn", "convert", "long.txt", "--to", "conll"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_loads_nothing_heavy():
    script = "import sys, corefnn.cli; corefnn.cli.main(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "convert" in words and not {"torch", "numpy", "spacy", "pooch"} & set(words)


def test_a_terminal_gets_no_escape_sequence():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    formats.write([Document("d", "a\x1b[2J")], terminal := Terminal(), "text")
    assert terminal.getvalue() == "a\ufffd[2J"
