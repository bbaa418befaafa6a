"""The real text of the everyday corpus: its publishers, and our labels on passages of their documents.

The project holds the labels alone. Each line of ``LABELS`` has a passage's ``id``, ``source``, ``path`` in the
publisher's repository, ``document`` in that file, ``start`` and ``end`` in the document's text, ``sha256``, ``split``
and ``entities``, whose ``mentions`` are ``[start, end)`` in the passage.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from corefnn.corpora import converters
from corefnn.corpora.converters import Documents, Paragraph, Read
from corefnn.errors import CorefnnError

LABELS = Path(__file__).parent / "data" / "everyday.jsonl"

_QMSUM = "Yale-LILY/QMSum/83d7768c1f2b4dfeb091385d3dc7e239b8e5bb7e"


@dataclass(frozen=True)
class Source:
    genre: str
    repository: str
    """``OWNER/REPOSITORY/COMMIT``."""
    convert: Callable[[Read, str], Documents]

    def documents(self, path: str, read: Read) -> Documents:
        """The documents in the file at ``path``. ``read`` gives the text at ``OWNER/REPOSITORY/COMMIT/PATH``."""
        return self.convert(lambda path: read(f"{self.repository}/{path}").removeprefix("\ufeff"), path)


SOURCES = {
    "onestop": Source(
        "news", "nishkalavallabhi/OneStopEnglishCorpus/37f8db3945cd2f3cc0caafe45674147b224349be", converters.plain
    ),
    "podcasts": Source(
        "interview", "thechangelog/transcripts/44a0e16c5919d332e05de481919fbfca90a2c90b", converters.podcast
    ),
    "meetings": Source("meeting", _QMSUM, converters.meeting),
    "committee": Source("hearing", _QMSUM, converters.meeting),
    "earnings": Source(
        "call", "revdotcom/speech-datasets/2f1a8f00bc2bd72e57a459c7ac8dae4041e3e078", converters.earnings_call
    ),
    "sotu": Source("speech", "stdlib-js/datasets-sotu/3fe128bad40ad366f8696b7ca25f825ca36869ef", converters.plain),
    "irc": Source("chat", "jkkummerfeld/irc-disentanglement/82ed04f9627a45d0d6f2ec3c8683c88eb408a0d5", converters.irc),
    "mtrag": Source("chat", "IBM/mt-rag-benchmark/cc5b1d481b391181b89f7ced860308482e785463", converters.assistant_chat),
    "beer": Source("forum", "kevswanberg/beer_tentrr/9573647bff33c61bdce2f07a9000a4098fd3074d", converters.forum),
    "teaching": Source("forum", "jrfoster/spark-intro/d242829803d27f4fca6a03065fd85749f505dbef", converters.forum),
    "blog": Source("blog", "18F/18f.gsa.gov/0a55c75e6d9bc71c80136a3867dac52356177443", converters.markdown),
    "rustbook": Source("technical", "rust-lang/book/917544888a55e4da7109bdba8c88c893c0da70f4", converters.markdown),
    "wikipedia": Source(
        "encyclopedia", "stanford-oval/storm/7f6f5df264704c7568e052e2af75688ef79958ca", converters.wikipedia
    ),
    "tales": Source("fiction", "uci-soe/FairytaleQAData/a24ddc17364666b7c13a425b9970c87368b03417", converters.tale),
}


def text_of(document: Sequence[Paragraph]) -> str:
    """Turns are parted by a line break, and paragraphs of prose by an empty line."""
    return ("\n" if document and document[0].speaker else "\n\n").join(paragraph.text for paragraph in document)


def passage(document: Sequence[Paragraph], start: int, end: int) -> dict[str, Any]:
    """A record's ``text``, and ``turns`` for dialogue, of the characters ``[start, end)`` of the document's text."""
    whole = text_of(document)
    text = whole[start:end]
    if not (document and document[0].speaker):
        return {"text": text}
    turns = zip(document[whole.count("\n", 0, start) :], text.split("\n"), strict=False)
    return {"text": text, "turns": [{"speaker": turn.speaker, "text": line} for turn, line in turns]}


def passages(places: Iterable[dict[str, Any]], read: Read) -> Iterator[dict[str, Any]]:
    """The passage at each place: a ``source``, ``path``, ``document``, ``start`` and ``end``, as in the labels."""
    documents = cache(lambda source, path: SOURCES[source].documents(path, read))
    for place in places:
        yield passage(documents(place["source"], place["path"])[place["document"]], place["start"], place["end"])


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def records(split: str, read: Read) -> Iterator[dict[str, Any]]:
    """A split's passages, with their labels."""
    own = labels(split)
    for label, content in zip(own, passages(own, read), strict=True):
        source = SOURCES[label["source"]]
        if checksum(content["text"]) != label["sha256"]:
            raise CorefnnError(f"{source.repository}/{label['path']}: the passage {label['id']} has the wrong checksum")
        yield {"id": label["id"], "genre": source.genre, **content, "entities": _entities(label)}


def is_labelled_text(split: str, content: str) -> bool:
    """Whether JSON Lines hold exactly the split's passages, with today's labels."""
    try:
        saved = [(checksum(record["text"]), record["entities"]) for record in map(json.loads, content.splitlines())]
    except (ValueError, LookupError, TypeError, AttributeError):
        return False
    return saved == [(label["sha256"], _entities(label)) for label in labels(split)]


def labels(split: str) -> list[dict[str, Any]]:
    every = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    return [label for label in every if label["split"] == split]


def _entities(label: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        entity | {"mentions": [{"start": start, "end": end} for start, end in entity["mentions"]]}
        for entity in label["entities"]
    ]
