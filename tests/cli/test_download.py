import gzip
import hashlib
import json
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from corefnn import formats
from corefnn.cli import main
from corefnn.corpora import catalogue, corpus_with, distillation, everyday, fetching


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

    monkeypatch.setattr(fetching, "_WAITS", (0, 0, 0))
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
    monkeypatch.setitem(catalogue.CORPORA, "gum", replace(catalogue.CORPORA["gum"], files=catalogue.pinned(checksums)))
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


def test_a_page_that_is_not_the_publishers_file_is_refused(publisher, tmp_path, capsys):
    publisher.files["data/train_l.jsonl"] = b"<html>Please log in</html>"
    assert publisher.download("winogrande", "--data", str(tmp_path)) == 1
    assert "not in the publisher's format" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("gum/dev.conllu.gz", "gum"),
        ("everyday/train.jsonl.gz", "everyday"),
        ("canard/dev-linked.jsonl.gz", "canard"),
        ("canard/dev.jsonl.gz", None),
        ("tne/train.jsonl.gz", None),
        ("mine/gum/dev.conllu.gz", None),
        ("gum", None),
    ],
)
def test_a_corpus_is_named_only_for_a_file_that_it_has(path, name):
    assert corpus_with(path) == name


@pytest.fixture
def label(publisher, monkeypatch, tmp_path):
    """Writes labels for the middle of a tiny podcast in train, and for its start in dev."""
    publisher.files["show/1.md"] = b"**Ona:** Hello.\n\n**Pim:** The kiln cracked.\n\n**Ona:** Is it hot? Good.\n"
    monkeypatch.setattr(everyday, "LABELS", tmp_path / "labels.jsonl")
    monkeypatch.setenv("COREFNN_DATA", str(tmp_path))

    def write(type):
        place = {"source": "podcasts", "path": "show/1.md", "document": ""}
        train = {"id": "a", "start": 7, "end": 35, "sha256": everyday.checksum("The kiln cracked.\nIs it hot?")}
        dev = {"id": "b", "start": 0, "end": 6, "sha256": everyday.checksum("Hello.")}
        labels = [
            place | train | {"split": "train", "entities": [{"type": type, "mentions": [[0, 8], [21, 23]]}]},
            place | dev | {"split": "dev", "entities": []},
        ]
        everyday.LABELS.write_text("".join(json.dumps(label) + "\n" for label in labels))

    return write


def test_labels_are_joined_to_their_publishers_text(publisher, label, tmp_path):
    label("object")
    assert publisher.download("everyday") == 0
    assert publisher.requests == ["show/1.md"]
    (train,), (dev,) = (formats.read(tmp_path / "everyday" / f"{split}.jsonl.gz") for split in ("train", "dev"))
    assert (train.id, train.genre, dev.text) == ("a", "interview", "Hello.")
    assert [turn.speaker for turn in train.turns] == ["Pim", "Ona"]
    (kiln,) = train.entities
    assert (kiln.type, [mention.text for mention in kiln.mentions]) == ("object", ["The kiln", "it"])


def test_labelled_text_is_made_again_only_when_the_labels_change(publisher, label, tmp_path):
    label("object")
    assert publisher.download("everyday") == publisher.download("everyday") == 0
    assert len(publisher.requests) == 1
    label("place")
    assert publisher.download("everyday") == 0
    assert next(formats.read(tmp_path / "everyday" / "train.jsonl.gz")).entities[0].type == "place"


def test_labels_are_not_put_on_a_changed_text(publisher, label, tmp_path, capsys):
    label("object")
    publisher.files["show/1.md"] = publisher.files["show/1.md"].replace(b"kiln", b"oven")
    assert publisher.download("everyday") == 1
    assert "show/1.md: the passage a has the wrong checksum" in capsys.readouterr().err
    assert not (tmp_path / "everyday").exists()


def test_passages_for_distillation_are_rich_in_pronouns_and_not_from_dev(label, monkeypatch, tmp_path):
    label("object")
    plain, rich = "The kiln cracked. " * 200, "She fired it. " * 200
    book = "\n\n".join([plain, "_So_\nthen.", rich, "Word " * 2000, "Short end."])
    texts = {"book.txt": book, "1.md": f"**Ona:** {rich}", "2.md": f"**Pim:** {plain}"}
    monkeypatch.setattr(distillation, "FILES", tmp_path / "files.json")
    distillation.FILES.write_text(json.dumps({"novels": ["book.txt"], "podcasts": ["show/1.md", "show/2.md"]}))
    first, second, talk = distillation.records("train", lambda path: texts[path.rpartition("/")[2]])
    assert (first["id"], first["genre"], first["text"]) == ("novels-1", "fiction", rich.strip())
    assert second["text"] == f"{plain.strip()}\n\nSo then."
    assert talk["turns"] == [{"speaker": "Pim", "text": plain.strip()}]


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
