"""What every command shares: its standard streams, and its notes."""

import logging
import os
import subprocess
import sys

import pytest

from corefnn.cli import models

pytestmark = pytest.mark.skipif(os.name == "nt", reason="closes streams with a POSIX shell")


@pytest.fixture
def resolve(tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("Ada ran . then she sat")

    def resolve(redirection, *options):
        command = [sys.executable, "-m", "corefnn", "resolve", note, "--model", tmp_path, "--plugin", "tests.stand_in"]
        shell = ["sh", "-c", f'"$@" {redirection}', "sh"]
        return subprocess.run([*shell, *command, *options], capture_output=True, text=True)

    (tmp_path / "config.json").write_text('{"format_version": 1, "engine": "stand-in"}')
    return resolve


def test_a_closed_standard_output_gets_one_line(resolve):
    done = resolve(">&-")
    assert (done.returncode, done.stderr) == (1, "corefnn: error: standard output is closed; name a file with -o\n")


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_file_is_written_with_every_stream_closed(resolve, tmp_path, workers):
    assert resolve("<&- >&- 2>&-", "-o", tmp_path / "out.jsonl", "--workers", workers).returncode == 0
    assert '"Ada"' in (tmp_path / "out.jsonl").read_text()


def test_an_error_stays_out_of_the_results_when_standard_error_is_closed(resolve):
    done = resolve("2>&-", "--scheme", "none")
    assert (done.returncode, done.stdout) == (1, "")


def test_a_command_prints_the_librarys_notes_and_leaves_logging_as_it_was(run, monkeypatch):
    monkeypatch.setattr(models, "run", lambda _: logging.getLogger("corefnn.somewhere").info("fetching a file"))
    assert run("models") == (0, "", "corefnn: fetching a file\n")
    assert not logging.getLogger("corefnn").handlers and logging.getLogger("corefnn").level == logging.NOTSET
