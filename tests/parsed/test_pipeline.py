"""Fetching and loading the spaCy pipeline. The package comes from a server of the test's own, on loopback."""

import hashlib
import io
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import spacy
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from corefnn import CorefnnError
from corefnn.parsed.syntax import spacy_pipeline


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, on a machine where the pipeline is not installed."""
    monkeypatch.setenv("COREFNN_CACHE", str(tmp_path))
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    return tmp_path


@pytest.fixture
def server(monkeypatch):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:bz2") as archive:
        archive.addfile(tarfile.TarInfo("site-packages/marker"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.answering.wait()
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + server.package)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.package, server.answering = content.getvalue(), threading.Event()
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(spacy_pipeline, "_PACKAGE", "model.tar.bz2")
        monkeypatch.setattr(
            spacy_pipeline, "_package_url", lambda: f"http://127.0.0.1:{server.server_port}/model.tar.bz2"
        )
        yield server
        server.answering.set()
        server.shutdown()


def test_only_the_published_package_is_kept(server, cache, monkeypatch):
    with pytest.raises(CorefnnError, match="another SHA-256"):
        spacy_pipeline.locate()
    assert not [path for path in cache.iterdir() if path.is_dir()]
    monkeypatch.setattr(spacy_pipeline, "_SHA256", hashlib.sha256(server.package).hexdigest())
    assert (spacy_pipeline.locate().parents[1] / "marker").exists()


def test_a_silent_server_is_given_up_on(server, cache, monkeypatch):
    server.answering.clear()
    monkeypatch.setattr(spacy_pipeline, "_TIMEOUT_SECONDS", 0.1)
    with pytest.raises(CorefnnError, match=r"not done after 0\.1 seconds"):
        spacy_pipeline.locate()


@pytest.mark.parametrize("file", ["config.cfg", "tok2vec/model"])
def test_a_damaged_copy_is_named(file, parser, request):
    whole = parser.nlp.path
    folder = request.getfixturevalue("cache") / "en_core_web_sm-3.8.0"
    copy = shutil.copytree(whole, folder / "site-packages" / "en_core_web_sm" / folder.name)
    (copy / file).write_bytes((whole / file).read_bytes()[:300])
    with pytest.raises(CorefnnError, match=f"{folder}: is damaged; delete it"):
        spacy_pipeline.load_pipeline()


def test_it_loads_on_the_cpu_after_prefer_gpu(request):
    class OtherOps(NumpyOps):
        def asarray(self, *arguments, **options):
            raise AssertionError("an array was put on the user's GPU")

    before, theirs = get_current_ops(), OtherOps()
    request.addfinalizer(lambda: set_current_ops(before))
    set_current_ops(theirs)
    assert [token.tag_ for token in spacy_pipeline.load_pipeline()("She left")] == ["PRP", "VBD"]
    assert get_current_ops() is theirs
