"""Fetching the open corpora from their publishers, at pinned commits."""

import gzip
import hashlib
import io
import os
import re
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corefnn.errors import CorefnnError
from corefnn.support.files import atomic_file

PUBLISHERS = "https://raw.githubusercontent.com"

_GUM = "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316"
_LITBANK = "dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
_LITBANK_SPLITS = "dbamman/lrec2020-coref/a0989939aa00d490555c0e969afe4f2d5c9eacb5"
_GAP = "google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80"
_GUM_TERMS = "annotation CC BY 4.0; texts by genre, and essay, fiction, letter, podcast and whow are non-commercial"

_WAITS = (1, 2, 4, 8, 16)
"""The seconds before each further try of a request."""

Fetch = Callable[[str], bytes]


@dataclass(frozen=True)
class Corpus:
    terms: str
    parts: Callable[[str, Fetch], list[str]]
    """The publisher's files that, joined, make the file with a given name."""
    checksums: dict[str, str]
    """Each file's SHA-256, before compression."""


def _gum_parts(folder: str, name: str, fetch: Fetch) -> list[str]:
    sections = re.split(r"^## *(\w+)", fetch(f"{_GUM}/splits.md").decode(errors="replace"), flags=re.MULTILINE)
    section = dict(zip(sections[1::2], sections[2::2], strict=True)).get(name.partition(".")[0], "")
    # The Reddit documents are published without their words.
    return [f"{_GUM}/{folder}/{id}.conllu" for id in sorted(re.findall(r"GUM_(?!reddit)\w+", section))]


def _litbank_parts(name: str, fetch: Fetch) -> list[str]:
    ids = fetch(f"{_LITBANK_SPLITS}/data/litbank_tenfold_splits/0/{name.partition('.')[0]}.ids")
    return [f"{_LITBANK}/coref/conll/{id}.conll" for id in re.findall(r"(\w+)\.tsv", ids.decode(errors="replace"))]


CORPORA = {
    "gum": Corpus(
        _GUM_TERMS,
        partial(_gum_parts, "dep"),
        {
            "train.conllu.gz": "ed0a0b32d4a6f7e6154a321d19bc9b7325124a0434cad2fd8143018059d6321c",
            "dev.conllu.gz": "fbcfa8ba773769275d8a5a48d939fe938249d61e73f7718599eaeda765d20fc9",
            "test.conllu.gz": "11aa4e20b8f32b47eea82939fbdc95a8f939f481d76d9420c7505525d6d1ff58",
        },
    ),
    "ontogum": Corpus(
        _GUM_TERMS,
        partial(_gum_parts, "coref/ontogum/conllu"),
        {
            "train.conllu.gz": "789987a735b2b7ad9974fc7fd23397b5602e1c048bba92dbdc73c706cbadcc74",
            "dev.conllu.gz": "bc464ca5998e1e14ff1c094ca1d6927161fd1d4e26a4347add1c08e4c815217d",
            "test.conllu.gz": "d6c579bc22708ae55e2cae3b46c9f6658313adb050de384c2d74d1e839d7e2a2",
        },
    ),
    "litbank": Corpus(
        "CC BY 4.0",
        _litbank_parts,
        {
            "train.conll.gz": "1b8417c115ca17f9bfa8c1f3c1bf148e39d7a9476270e733a8feef4567dd5592",
            "dev.conll.gz": "a522b2b05214eeb4cb3c1bfd8ac9039b04049fb3bbd58da214b6423b094c3f82",
            "test.conll.gz": "66ef4f1b08f2e7952b4ea4e944ce8ed76798e02a7d133e278f5249f4d40c45dc",
        },
    ),
    "gap": Corpus(
        "Apache 2.0",
        lambda name, _: [f"{_GAP}/{name}"],
        {
            "gap-development.tsv": "b9a01434fcf58d8c2f9bc762480c27e58ce466cf1ffe8b09cfecbc7a20d2d634",
            "gap-validation.tsv": "2d784f66b390404f554704b9aef6dcde8845e79dda9886b8391cf7e9a24fdb98",
        },
    ),
    "books": Corpus(
        "public domain",
        lambda *_: [f"{_LITBANK}/original/1342_pride_and_prejudice.txt"],
        {"pride-and-prejudice.txt": "aeab3887797bed30eecf8abd37bc45072a4289caa43df160cf96de0b037c62ad"},
    ),
}


def data_folder() -> Path:
    """Where the corpora are, unless a command is told otherwise."""
    return Path(os.environ.get("COREFNN_DATA") or "data").expanduser()


def download(name: str, data: Path, mirror: str = PUBLISHERS) -> Iterator[Path]:
    """Fetch a corpus into ``data/name``, yielding each file. Intact files aren't fetched again."""
    corpus, fetch = CORPORA[name], partial(_fetch, mirror)
    for file, checksum in corpus.checksums.items():
        path = data / name / file
        if _checksum_of(path) != checksum:
            content = b"".join(map(fetch, corpus.parts(file, fetch)))
            if hashlib.sha256(content).hexdigest() != checksum:
                raise CorefnnError(f"{path}: not saved, because what {mirror} sent has the wrong checksum")
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as stream:
                stream.write(content.decode())
        yield path


def _fetch(mirror: str, path: str) -> bytes:
    from pooch import HTTPDownloader  # slow to import

    url, waits = f"{mirror.rstrip('/')}/{path}", list(_WAITS)
    while True:
        content = io.BytesIO()
        try:
            HTTPDownloader(timeout=30, chunk_size=1 << 16)(url, content, None)
        except (OSError, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            # A bad address is a ValueError, and a missing file stays missing.
            may_pass = not isinstance(error, ValueError) and (status is None or status in (408, 429) or status >= 500)
            if not (may_pass and waits):
                cause = f"HTTP status {status}" if status else type(error).__name__
                raise CorefnnError(f"{url}: can't be fetched ({cause}); check the network, or pass --mirror") from error
            time.sleep(waits.pop(0))
        else:
            return content.getvalue()


def _checksum_of(path: Path) -> str | None:
    try:
        content = path.read_bytes()
        return hashlib.sha256(gzip.decompress(content) if path.suffix == ".gz" else content).hexdigest()
    except (OSError, EOFError, zlib.error):
        return None
