"""LitBank, split as fold 0: its CoNLL files, and records that also have its quotations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from corefnn.corpora.converters import Read

REPOSITORY = "dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
_SPLITS = "dbamman/lrec2020-coref/a0989939aa00d490555c0e969afe4f2d5c9eacb5/data/litbank_tenfold_splits/0"


def _ids(split: str, read: Read) -> list[str]:
    return re.findall(r"(\w+)\.tsv", read(f"{_SPLITS}/{split}.ids"))


def conll(split: str, read: Read) -> str:
    return "".join(read(f"{REPOSITORY}/coref/conll/{id}.conll") for id in _ids(split, read))


def with_quotes(split: str, read: Read) -> Iterator[dict[str, Any]]:
    for id in _ids(split, read):
        text = read(f"{REPOSITORY}/coref/tsv/{id}.txt")
        annotation = [read(f"{REPOSITORY}/{layer}/tsv/{id}.ann") for layer in ("coref", "quotations")]
        yield {"id": id, "genre": "fiction"} | _record(text, "\n".join(annotation))


def _record(text: str, annotation: str) -> dict[str, Any]:
    sentences = [line.split(" ") for line in text.splitlines()]
    starts = [0, *accumulate(map(len, sentences))]
    rows: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for line in filter(None, annotation.splitlines()):
        kind, id, *fields = line.split("\t")
        rows[kind][id] = fields

    def span(fields: list[str]) -> list[int]:
        first_sentence, first, last_sentence, last = map(int, fields[:4])
        return [starts[first_sentence] + first, starts[last_sentence] + last]

    clusters = defaultdict(list)
    for id, fields in sorted(rows["MENTION"].items(), key=lambda row: span(row[1])):
        clusters[rows["COREF"].get(id, [id])[0]].append(span(fields))
    number = {name: index for index, name in enumerate(clusters)}
    quotes = [
        {"span": span(fields), "speaker": (speaker := rows["ATTRIB"][id][0]), "cluster": number.get(speaker)}
        for id, fields in sorted(rows["QUOTE"].items(), key=lambda row: span(row[1]))
    ]
    return {"sentences": sentences, "clusters": list(clusters.values()), "quotes": quotes}
