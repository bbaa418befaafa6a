"""Nothing is sent or queued, however corefnn is entered."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from corefnn.support import telemetry

ROOT = Path(__file__).parents[1]
# Every Python process runs this first. It ends one that is about to report, so that even a failing test sends nothing.
GUARD = """
import os, sys

def guard(event, arguments):
    starts_reporting = event == "import" and arguments[0] == "onnxruntime" and not os.getenv("ORT_DISABLE_TELEMETRY")
    if starts_reporting or event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print(event, arguments[:2], file=sys.stderr, flush=True)
        os._exit(3)

sys.addaudithook(guard)
"""
ENTRANCES = {
    "command": ["-m", "corefnn", "resolve", "note.txt"],
    "workers": ["-m", "corefnn", "resolve", "note.txt", "--model", "small", "--workers", "2"],
    "import": ["-c", "import corefnn; print(corefnn.load('small')(open('note.txt').read()).entities)"],
    "spacy": [
        "-c",
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('corefnn', config={'model': 'small'});"
        "doc = nlp(open('note.txt').read()); print(doc.spans)",
    ],
}


@pytest.mark.parametrize("entrance", ENTRANCES)
def test_a_run_connects_to_nothing_and_leaves_only_our_cache(entrance, tmp_path):
    if entrance == "spacy" and not find_spec("spacy"):
        pytest.skip("the light install has no spaCy")
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "sitecustomize.py").write_text(GUARD)
    (tmp_path / "note.txt").write_text("Ingrid repaired the gate. She painted it.")
    # Not even CI=true, which some libraries take as a request to stay quiet.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "OMP_NUM_THREADS") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(home))
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), str(ROOT)])
    command = [sys.executable, *ENTRANCES[entrance]]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "Ingrid" in done.stdout, done.stderr
    left = [path.relative_to(home) for path in home.rglob("*") if path.is_file()]
    assert not [path for path in left if "corefnn" not in path.parts]


@pytest.fixture
def imported_first(monkeypatch):
    """Stand-ins for the libraries, in a program that imported them before corefnn."""
    monkeypatch.setattr(os, "environ", {})
    onnxruntime, constants = Mock(), SimpleNamespace(HF_HUB_DISABLE_TELEMETRY=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", onnxruntime)
    monkeypatch.setitem(sys.modules, "huggingface_hub.constants", constants)
    return onnxruntime, constants


def test_libraries_that_were_imported_first_are_told(imported_first):
    onnxruntime, constants = imported_first
    telemetry.switch_off()
    onnxruntime.disable_telemetry_events.assert_called_once_with()
    assert constants.HF_HUB_DISABLE_TELEMETRY and os.environ.items() >= telemetry.SWITCHES.items()


def test_a_users_own_choice_stays(imported_first):
    onnxruntime, constants = imported_first
    os.environ.update(ORT_DISABLE_TELEMETRY="0", HF_HUB_DISABLE_TELEMETRY="0")
    telemetry.switch_off()
    assert not onnxruntime.mock_calls and not constants.HF_HUB_DISABLE_TELEMETRY
    assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "0"
