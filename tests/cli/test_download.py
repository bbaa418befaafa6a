import gzip
import hashlib
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from corefnn.cli import main
from corefnn.formats import corpora as catalogue


@pytest.fixture
def publisher(monkeypatch):
    """A loopback server of ``files``, keyed by their paths inside a repository."""
    files, requests, mishaps = {}, [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.split("/", 4)[4]
            requests.append(path)
            status = None
            if mishaps and not (status := mishaps.pop(0)):
                return  # The connection is dropped.
            self.send_response(status or (200 if path in files else 404))
            self.end_headers()
            self.wfile.write(files.get(path, b""))

        def log_message(self, *_):
            pass

    monkeypatch.setattr(catalogue, "_WAITS", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        yield SimpleNamespace(
            files=files,
            requests=requests,
            mishaps=mishaps,
            download=lambda *args: main(["download", *args, "--mirror", mirror]),
        )
        server.shutdown()


@pytest.fixture
def tiny_gum(publisher, monkeypatch, tmp_path):
    splits = "## dev\n * GUM_news_b\n * GUM_reddit_r\n * GUM_bio_a\n## test\n * GUM_news_c\n"
    publisher.files.update(
        {"splits.md": splits.encode(), "dep/GUM_bio_a.conllu": b"a\n", "dep/GUM_news_b.conllu": b"b\n"}
    )
    checksums = {"dev.conllu.gz": hashlib.sha256(b"a\nb\n").hexdigest()}
    monkeypatch.setitem(catalogue.CORPORA, "gum", replace(catalogue.CORPORA["gum"], checksums=checksums))
    monkeypatch.setenv("COREFNN_DATA", str(tmp_path))
    return tmp_path / "gum" / "dev.conllu.gz"


def test_a_split_is_joined_and_fetched_again_only_if_damaged(publisher, tiny_gum, capsys):
    assert publisher.download("gum") == 0
    assert capsys.readouterr().out == f"{tiny_gum}\n"
    publisher.requests.clear()
    assert publisher.download("gum") == 0
    assert not publisher.requests
    tiny_gum.write_bytes(tiny_gum.read_bytes()[:-5])
    assert publisher.download("gum") == 0
    assert gzip.decompress(tiny_gum.read_bytes()) == b"a\nb\n"


def test_changed_bytes_are_not_saved(publisher, tiny_gum, capsys):
    publisher.files["dep/GUM_news_b.conllu"] = b"changed\n"
    assert publisher.download("gum") == 1
    assert "wrong checksum" in capsys.readouterr().err
    assert not tiny_gum.parent.exists()


def test_a_missing_file_is_named(publisher, tiny_gum, capsys):
    del publisher.files["dep/GUM_news_b.conllu"]
    assert publisher.download("gum") == 1
    assert "GUM_news_b.conllu: can't be fetched (HTTP status 404)" in capsys.readouterr().err
    assert not tiny_gum.exists()
    assert publisher.requests.count("dep/GUM_news_b.conllu") == 1


def test_a_passing_fault_is_tried_again_but_not_for_ever(publisher, tiny_gum, capsys):
    publisher.mishaps += [503] * 4
    assert publisher.download("gum") == 1
    assert "HTTP status 503" in capsys.readouterr().err
    publisher.mishaps += [429, None, 502]
    assert publisher.download("gum") == 0
    assert gzip.decompress(tiny_gum.read_bytes()) == b"a\nb\n"


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_the_pinned_checksums_fit_the_corpora(corpora, publisher, tmp_path):
    """Take the corpora apart into the publishers' files, and download them."""
    files = publisher.files
    files["splits.md"] = b""
    for split in ("train", "dev", "test"):
        for name, folder in (("gum", "dep"), ("ontogum", "coref/ontogum/conllu")):
            documents = content(corpora / name / f"{split}.conllu.gz").split(b"# newdoc id = ")[1:]
            ids = [document.partition(b"\n")[0] for document in documents]
            for id, document in zip(ids, documents, strict=True):
                files[f"{folder}/{id.decode()}.conllu"] = b"# newdoc id = " + document
        files["splits.md"] += b"\n  * ".join([f"\n## {split}".encode(), *ids])
        listing = files[f"data/litbank_tenfold_splits/0/{split}.ids"] = bytearray()
        for document in re.split(b"(?=#begin)", content(corpora / "litbank" / f"{split}.conll.gz"))[1:]:
            id = re.search(rb"\((\w+)\)", document)[1]
            files[f"coref/conll/{id.decode()}.conll"] = document
            listing += id + b".tsv\n"
    files.update({path.name: content(path) for path in (corpora / "gap").iterdir()})
    names = ["gum", "ontogum", "litbank", "gap"]
    if (novel := corpora / "books" / "pride-and-prejudice.txt").exists():
        files["original/1342_pride_and_prejudice.txt"] = content(novel)
        names.append("books")

    assert publisher.download(*names, "--data", str(tmp_path)) == 0
    saved = list(tmp_path.glob("*/*"))
    assert len(saved) >= 11
    assert all(content(path) == content(corpora / path.relative_to(tmp_path)) for path in saved)
