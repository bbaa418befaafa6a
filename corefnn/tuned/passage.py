"""A document as the tuned engine reads it: words, and what their layout and speakers say."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from corefnn.document import Document, Span, Turn
from corefnn.engine import cut_at_edges
from corefnn.text import english
from corefnn.text.english.tokenizer import tokenize
from corefnn.text.paragraphs import paragraph_starts
from corefnn.text.quotations import find_quotations
from corefnn.text.scripts import are_joined
from corefnn.text.turns import detect_turns

_SPELLINGS = english.TREEBANK_ESCAPES | {"``": "“", "''": "”"}


@dataclass(frozen=True)
class Passage:
    """The first four lists have one entry per word."""

    words: list[str]
    spaced: list[bool]
    """Whether white space comes before it."""
    breaks: list[bool]
    """Whether it starts a paragraph or a turn."""
    speakers: list[str]
    sentence_starts: list[bool] | None
    """None where the network is to find them."""
    quotations: list[Span]

    def __len__(self) -> int:
        return len(self.words)

    def part(self, start: int, end: int) -> "Passage":
        inside = [(max(a, start) - start, min(b, end) - start) for a, b in self.quotations if a < end and start < b]
        own = slice(start, end)
        starts = self.sentence_starts and self.sentence_starts[own]
        return Passage(self.words[own], self.spaced[own], self.breaks[own], self.speakers[own], starts, inside)


def with_tokens(document: Document, doc: Any = None, tokenize: Callable[[str], list[Span]] = tokenize) -> Document:
    """Raw text gets our words, or those of the user's spaCy ``doc``, cut at the edges of turns and given mentions."""
    if document.tokens is not None:
        return document
    tokens = (
        tokenize(document.text) if doc is None else [(own.idx, own.idx + len(own)) for own in doc if not own.is_space]
    )
    return replace(document, tokens=tuple(cut_at_edges(document, tokens)))


def passage_of(document: Document, *, own_spacing: bool) -> Passage:
    """From a document with tokens. Without ``own_spacing``, its text may be no more than words joined by blanks."""
    tokens = document.tokens or ()
    starts = [start for start, _ in tokens]
    words = [unicodedata.normalize("NFC", _SPELLINGS.get(word, word)) or "_" for word in document.words]
    sentences = None if document.sentences is None else set(document.sentences)

    spaced = [True, *(end < start for (_, end), (start, _) in pairwise(tokens))][: len(words)]
    if all(spaced) and not own_spacing:
        spaced = _natural_spacing(words, sentences or set())

    speakers = [""] * len(words)
    breaks = {0, *(bisect_left(starts, start) for start in paragraph_starts(document.text, may_wrap=sentences is None))}
    for turn in document.turns or (_labelled_turns(document.text) if own_spacing else ()):
        first, end = bisect_left(starts, turn.start), bisect_left(starts, turn.end)
        speakers[first:end] = [turn.speaker] * (end - first)
        breaks |= {first, end}
    if sentences is not None:
        breaks &= sentences
        breaks |= {0, *(word for word in sentences if word and _looks_like_break(words[word - 1], words[word]))}
    breaks.discard(len(words))

    positions = range(len(words))
    return Passage(
        words=words,
        spaced=spaced,
        breaks=[word in breaks for word in positions],
        speakers=speakers,
        sentence_starts=None if sentences is None else [word in sentences for word in positions],
        quotations=find_quotations(words, spaced, sorted(breaks)),
    )


def _labelled_turns(text: str) -> list[Turn]:
    """Those of a plain text that is a transcript, each from the start of its line, so that its label stays with it."""
    return [replace(turn, start=text.rfind("\n", 0, turn.start) + 1) for turn in detect_turns(text)]


def _looks_like_break(last: str, first: str) -> bool:
    """Between two sentences: after a heading, or between two lines of dialogue."""
    return last[-1].isalnum() or (last in "”’\"'" and first in "“‘\"'")


def _natural_spacing(words: list[str], sentences: set[int]) -> list[bool]:
    """As in running text, which is what the encoder learnt from."""
    spaced, is_open = [True] * (len(words) + 1), {'"': False, "'": False}
    for position, word in enumerate(words):
        starts_sentence, ends_sentence = position in sentences, position + 1 in sentences
        if word in is_open:
            after_comma = position > 0 and words[position - 1] in ",:;."
            may_open = not is_open[word] and not ends_sentence and (word == '"' or after_comma)
            is_open[word] = starts_sentence or may_open
            spaced[position + is_open[word]] = False
        elif word in english.NO_SPACE_AFTER:
            spaced[position + 1] = False
        is_clitic = word not in is_open and word.lower().replace("’", "'") in english.NO_SPACE_BEFORE
        if is_clitic or (position and are_joined(words[position - 1], word)):
            spaced[position] = False
    return spaced[:-1]
