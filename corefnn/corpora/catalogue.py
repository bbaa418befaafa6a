"""The corpora that ``corefnn download`` knows: how each file is made of its publishers' files, and checked."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from corefnn.corpora import canard, distillation, everyday, litbank, winogrande
from corefnn.corpora.converters import Read

_GUM = "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316"
_GAP = "google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80"
_GUM_TERMS = "annotation CC BY 4.0; texts by genre, and essay, fiction, letter, podcast and whow are non-commercial"

Make = Callable[[str, Read], str]
Check = Callable[[str], bool]


@dataclass(frozen=True)
class Corpus:
    terms: str
    make: Make
    """The content of the file with a given name, from the texts at ``OWNER/REPOSITORY/COMMIT/PATH``."""
    files: dict[str, Check]
    """Each file's name, and whether a given content is the right one."""


def pinned(checksums: dict[str, str]) -> dict[str, Check]:
    """Checks of files by their SHA-256 before compression."""
    return {file: partial(_has_checksum, checksum) for file, checksum in checksums.items()}


def _has_checksum(checksum: str, content: str) -> bool:
    return hashlib.sha256(content.encode()).hexdigest() == checksum


def _split(file: str) -> str:
    return re.split("[.-]", file)[0]


def _json_lines(records: Callable[[str, Read], Iterable[dict[str, Any]]]) -> Make:
    return lambda file, read: "".join(json.dumps(record) + "\n" for record in records(_split(file), read))


def _gum(folder: str, file: str, read: Read) -> str:
    sections = re.split(r"^## *(\w+)", read(f"{_GUM}/splits.md"), flags=re.MULTILINE)
    section = dict(zip(sections[1::2], sections[2::2], strict=True)).get(_split(file), "")
    # The Reddit documents are published without their words.
    return "".join(read(f"{_GUM}/{folder}/{id}.conllu") for id in sorted(re.findall(r"GUM_(?!reddit)\w+", section)))


CORPORA = {
    "gum": Corpus(
        _GUM_TERMS,
        partial(_gum, "dep"),
        pinned(
            {
                "train.conllu.gz": "ed0a0b32d4a6f7e6154a321d19bc9b7325124a0434cad2fd8143018059d6321c",
                "dev.conllu.gz": "fbcfa8ba773769275d8a5a48d939fe938249d61e73f7718599eaeda765d20fc9",
                "test.conllu.gz": "11aa4e20b8f32b47eea82939fbdc95a8f939f481d76d9420c7505525d6d1ff58",
            }
        ),
    ),
    "ontogum": Corpus(
        _GUM_TERMS,
        partial(_gum, "coref/ontogum/conllu"),
        pinned(
            {
                "train.conllu.gz": "789987a735b2b7ad9974fc7fd23397b5602e1c048bba92dbdc73c706cbadcc74",
                "dev.conllu.gz": "bc464ca5998e1e14ff1c094ca1d6927161fd1d4e26a4347add1c08e4c815217d",
                "test.conllu.gz": "d6c579bc22708ae55e2cae3b46c9f6658313adb050de384c2d74d1e839d7e2a2",
            }
        ),
    ),
    "litbank": Corpus(
        "CC BY 4.0",
        lambda file, read: litbank.conll(_split(file), read),
        pinned(
            {
                "train.conll.gz": "1b8417c115ca17f9bfa8c1f3c1bf148e39d7a9476270e733a8feef4567dd5592",
                "dev.conll.gz": "a522b2b05214eeb4cb3c1bfd8ac9039b04049fb3bbd58da214b6423b094c3f82",
                "test.conll.gz": "66ef4f1b08f2e7952b4ea4e944ce8ed76798e02a7d133e278f5249f4d40c45dc",
            }
        ),
    ),
    "litbank-quotes": Corpus(
        "CC BY 4.0",
        _json_lines(litbank.with_quotes),
        pinned(
            {
                "train.jsonl.gz": "b2d53e6b3d4ec2cb30c3745b11d84e6280e2617202d053d3a72f379a52e4e678",
                "dev.jsonl.gz": "7cfe0eaf9aa2a2bddee022bf25e9765c71f2db99a418a4d42b4f86fc71e8e356",
                "test.jsonl.gz": "cef3e8470b7b33b9ff4ec7d3736cf5e265b1d07086e2565e242eca639158b533",
            }
        ),
    ),
    "gap": Corpus(
        "Apache 2.0",
        lambda file, read: read(f"{_GAP}/{file}"),
        pinned(
            {
                "gap-development.tsv": "b9a01434fcf58d8c2f9bc762480c27e58ce466cf1ffe8b09cfecbc7a20d2d634",
                "gap-validation.tsv": "2d784f66b390404f554704b9aef6dcde8845e79dda9886b8391cf7e9a24fdb98",
            }
        ),
    ),
    "winogrande": Corpus(
        "CC BY",
        _json_lines(winogrande.linked),
        pinned(
            {
                "train-linked.jsonl.gz": "3ae15ba4b29e18f1a2ecb8862894e256c8304837298b89b27071350ecb1c2913",
                "dev-linked.jsonl.gz": "c87ca81eba139342c4670c5cc0ced5468e5f08bbac2bf45bdb1cad6040f5c6e4",
            }
        ),
    ),
    "canard": Corpus(
        "CC BY-SA 4.0",
        _json_lines(canard.linked),
        pinned(
            {
                "train-linked.jsonl.gz": "153cbc7d3a71631d037da51ea9a6a8d66ddbf6c80dfc60eb5f65394888d8a63e",
                "dev-linked.jsonl.gz": "52739757b507cd3eb3e4051c679042aba0809c0704767c7ff00b48376a34f6ec",
            }
        ),
    ),
    "everyday": Corpus(
        "model-labelled; texts by source, some of them CC BY-SA (see docs/download.md)",
        _json_lines(everyday.records),
        {f"{split}.jsonl.gz": partial(everyday.is_labelled_text, split) for split in ("train", "dev")},
    ),
    "distillation": Corpus(
        "unlabelled; texts by source, some of them CC BY-SA (see docs/download.md)",
        _json_lines(distillation.records),
        pinned({"train.jsonl.gz": "274f5d1b94ed3c9fffe48c5b6f56473f792c54d8db18806b7d6790780e9cc802"}),
    ),
    "books": Corpus(
        "public domain",
        lambda _, read: read(f"{litbank.REPOSITORY}/original/1342_pride_and_prejudice.txt"),
        pinned({"pride-and-prejudice.txt": "aeab3887797bed30eecf8abd37bc45072a4289caa43df160cf96de0b037c62ad"}),
    ),
}


def data_folder() -> Path:
    """Where the corpora are, unless a command is told otherwise."""
    return Path(os.environ.get("COREFNN_DATA") or "data").expanduser()


def corpus_with(path: str | PurePath) -> str | None:
    """The NAME for which ``corefnn download NAME`` makes a file, or None if there is none.

    Args:
        path: the file's path from the data folder, such as ``gum/dev.conllu.gz``.
    """
    name, file = str(PurePath(path).parent), PurePath(path).name
    return name if name in CORPORA and file in CORPORA[name].files else None
