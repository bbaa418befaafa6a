"""Cuts a document into words, and into pieces small enough to parse."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from spacy.tokenizer import Tokenizer

from corefnn.document import Document, Span
from corefnn.engine import cut_at_edges
from corefnn.text import english

PIECE_TOKENS = 2000
_BLANK = re.compile(r"[^\S ]|[\ufeff\u200b\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
_WRAPPED_HYPHEN = re.compile(r"\w-[^\S\n]*\n[^\S\n]*\w")
# The tokenizer is quadratic in the length of a word, and holds all the tokens of what it is given.
_STRETCH = re.compile(r"\S{100}|(?:\S{1,99}(?: +|$)){1,5000}| +")


@dataclass(frozen=True)
class Segments:
    """A document's words, one entry per token in every list."""

    offsets: list[Span]
    words: list[str]
    spaces: list[bool]
    sentence_starts: list[bool | None]
    """None leaves the choice to the parser."""
    paragraphs: list[int]
    speakers: list[str]

    def pieces(self) -> Iterator[Span]:
        """Token ranges that end, if they can, where a sentence does."""
        start = 0
        while len(self.words) - start > PIECE_TOKENS:
            cuts = range(start + PIECE_TOKENS, start + PIECE_TOKENS // 4, -1)
            known = (cut for cut in cuts if self.sentence_starts[cut])
            likely = (cut for cut in cuts if self.words[cut - 1] in english.SENTENCE_ENDS and self.spaces[cut - 1])
            end = next(known, None) or next(likely, cuts[0])
            yield start, end
            start = end
        if start < len(self.words):
            yield start, len(self.words)


def tokenize(document: Document, tokenizer: Tokenizer) -> list[Span]:
    """Tokens for raw text. None crosses the edge of a turn or of a given mention."""
    offsets: list[Span] = []
    for stretch in _STRETCH.finditer(_BLANK.sub(" ", document.text)):
        columns = tokenizer(stretch[0]).to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64)
        starts, lengths, _ = columns[columns[:, 2] == 0].T
        starts += stretch.start()
        offsets.extend(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))
    return cut_at_edges(document, offsets)


def segment(document: Document, offsets: list[Span]) -> Segments:
    text, starts = document.text, [start for start, _ in offsets]
    words = [english.TREEBANK_ESCAPES.get(word := text[start:end], word) or "_" for start, end in offsets]
    if document.tokens is None:
        wrapped = {match.end() - 1 for match in _WRAPPED_HYPHEN.finditer(text)}
        spaces = [end < start and start not in wrapped for (_, end), start in zip(offsets, starts[1:], strict=False)]
        spaces += [False] * bool(offsets)
    else:
        spaces = english.natural_spacing(words)

    speakers = [""] * len(words)
    breaks = {bisect_left(starts, match.end()) for match in _BLANK_LINE.finditer(text)}
    for turn in document.turns:
        first, last = bisect_left(starts, turn.start), bisect_left(starts, turn.end)
        speakers[first:last] = [turn.speaker] * (last - first)
        if document.sentences is None:
            breaks |= {first, last}
    known = {0, *(breaks if document.sentences is None else document.sentences)}
    otherwise = None if document.sentences is None else False
    sentence_starts = [token in known or otherwise for token in range(len(words))]
    paragraphs = np.searchsorted(sorted(breaks), np.arange(len(words)), side="right").tolist()
    return Segments(offsets, words, spaces, sentence_starts, paragraphs, speakers)
