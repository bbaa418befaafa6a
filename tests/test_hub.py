"""``hf:`` checkpoints, against a hub of our own on the loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40
FILES = {"config.json": json.dumps({"format_version": 1, "engine": "stand-in"}).encode(), "run.py": b"raise SystemExit"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path, name = self.path.partition("?")[0], self.path.rpartition("/")[2]
        if "/ada/coref" not in path:
            return self.send_error(404)
        if "/tree/" in path:
            body = json.dumps(
                [{"type": "file", "path": n, "size": len(c), "oid": digest(c)} for n, c in FILES.items()]
            ).encode()
        elif path.startswith("/api/"):
            body = json.dumps(
                {"id": "ada/coref", "sha": COMMIT, "siblings": [{"rfilename": n} for n in FILES]}
            ).encode()
        else:
            body = FILES[name]
        self.send_response(200)
        for header, value in {
            "X-Repo-Commit": COMMIT,
            "ETag": f'"{digest(body)}"',
            "Content-Length": len(body),
        }.items():
            self.send_header(header, str(value))
        self.end_headers()
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def digest(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def resolve(model, hub, cache):
    hub_settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HUB_CACHE": str(cache),
        "NO_PROXY": "127.0.0.1",
    }
    command = [
        sys.executable,
        "-m",
        "corefnn",
        "resolve",
        "--model",
        model,
        "--plugin",
        "tests.stand_in",
        "--to",
        "rewritten",
        "--rewrite",
        "pronouns",
    ]
    return subprocess.run(
        command,
        input="Ada ran . then she sat",
        text=True,
        capture_output=True,
        env=os.environ | hub_settings,
        timeout=120,
    )


def test_a_checkpoint_loads_from_the_hub_and_then_from_the_cache(hub, tmp_path):
    first = resolve("hf:ada/coref@v1", hub, tmp_path)
    assert (first.stdout, first.stderr) == ("Ada ran . then Ada sat", "")
    assert not list(tmp_path.rglob("run.py"))
    hub.shutdown()
    hub.server_close()
    assert resolve("hf:ada/coref@v1", hub, tmp_path).stdout == first.stdout


@pytest.mark.parametrize("is_up", [True, False])
def test_a_missing_checkpoint_or_hub_gets_one_line(hub, tmp_path, is_up):
    if not is_up:
        hub.shutdown()
        hub.server_close()
    done = resolve("hf:ada/other", hub, tmp_path)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "can't fetch ada/other" in done.stderr and "copy its files to a folder" in done.stderr
