import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Watched:
    """A checkpoint of the engine in watched.py, whose processes start without torch or spaCy."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.options = ["--model", str(folder), "--plugin", str(Path(__file__).with_name("watched.py"))]
        folder.mkdir()
        (folder / "config.json").write_text(json.dumps({"format_version": 1, "engine": "watched"}))

    def command(self, *arguments):
        return [sys.executable, "-m", "corefnn", *map(str, arguments), *self.options]

    def start_and_hold(self, *arguments):
        """Run a command until the engine waits. Returns it, and all the processes under it."""
        psutil = pytest.importorskip("psutil")
        (self.folder / "hold").touch()
        process = psutil.Popen(self.command(*arguments), stderr=subprocess.PIPE, text=True)
        self.started.append(process)
        while not (self.folder / "waiting").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        children = process.children(recursive=True)
        self.started += children
        return process, children

    def release(self):
        (self.folder / "hold").unlink()

    def batches(self):
        """Each one's process, size and cache folder."""
        return [line.split(" ", 2) for line in (self.folder / "batches").read_text().splitlines()]

    def survivors(self, processes):
        """Those that are still there after a generous wait. An orphan that nobody reaps stays a zombie."""
        psutil = pytest.importorskip("psutil")

        def is_alive(process):
            with suppress(psutil.NoSuchProcess):
                return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

        deadline = time.monotonic() + 30
        while (alive := list(filter(is_alive, processes))) and time.monotonic() < deadline:
            time.sleep(0.05)
        return alive


@pytest.fixture
def watched(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    watched = Watched(tmp_path / "watched")
    yield watched
    for process in watched.started:
        with suppress(pytest.importorskip("psutil").NoSuchProcess):
            process.kill()
