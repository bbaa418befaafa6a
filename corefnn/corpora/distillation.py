"""Unlabelled passages for a teacher to score: those of the listed files that are richest in pronouns.

``FILES`` lists each source's files. None is a book of LitBank's dev or test, and no passage is from a document that the
everyday corpus has in dev.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corefnn.corpora import converters, everyday, litbank
from corefnn.corpora.converters import Read

FILES = Path(__file__).parent / "data" / "distillation.json"
SOURCES = everyday.SOURCES | {"novels": everyday.Source("fiction", litbank.REPOSITORY, converters.book)}

_WANTED = {
    "novels": (260, 5),
    "tales": (150, 3),
    "onestop": (113, 1),
    "wikipedia": (110, 3),
    "podcasts": (150, 3),
    "committee": (36, 3),
    "beer": (50, 1),
    "teaching": (60, 1),
    "mtrag": (70, 1),
}
"""How many passages each source gives, and each of its documents at most."""
_FEWEST_WORDS, _MOST_WORDS = 250, 900
_PRONOUN = re.compile(r"\b(?:he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)


def records(_split: str, read: Read) -> Iterator[dict[str, Any]]:
    held_out = {(label["source"], label["path"], label["document"]) for label in everyday.labels("dev")}
    for name, paths in json.loads(FILES.read_text(encoding="utf-8")).items():
        source, (count, per_document) = SOURCES[name], _WANTED[name]
        passages = []
        for path in paths:
            for key, document in source.documents(path, read).items():
                if (name, path, key) not in held_out:
                    cut = [everyday.passage(document, *span) for span in _spans(everyday.text_of(document))]
                    passages += _richest(cut, per_document)
        for number, passage in enumerate(_richest(passages, count), start=1):
            yield {"id": f"{name}-{number}", "genre": source.genre, **passage}


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Runs of whole paragraphs, as long as they may be."""
    start = end = words = 0
    for paragraph in re.finditer(".+", text):
        if words + (added := len(paragraph[0].split())) > _MOST_WORDS:
            if _FEWEST_WORDS <= words <= _MOST_WORDS:
                yield start, end
            start, words = paragraph.start(), 0
        end, words = paragraph.end(), words + added
    if _FEWEST_WORDS <= words <= _MOST_WORDS:
        yield start, end


def _richest(passages: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    return sorted(passages, key=lambda passage: -len(_PRONOUN.findall(passage["text"])))[:count]
