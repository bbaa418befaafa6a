"""Turns a passage into the encoder's subwords, and cuts those into windows."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from corefnn.document import Span
from corefnn.errors import CorefnnError
from corefnn.support import batching
from corefnn.text import scripts
from corefnn.text.names import spoken_name
from corefnn.tuned.passage import Passage

SHAPES = 6
_LONGEST_WORD = 40
"""In characters. The encoder learns nothing from the rest of a longer one."""
_LABEL_WORDS = 10
_MOST_REMEMBERED = 200_000
# Byte-level vocabularies spend two or three subwords on each of these.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "_": " "})
# GUM takes "hers" for the thing owned, but a user wants its owner.
_AS_OWNER = {"hers": "her", "theirs": "their"}
_MAY_END_PARAGRAPH = tuple(".!?…:\"'”’")


class Subwords(NamedTuple):
    ids: np.ndarray  # [S]
    shapes: np.ndarray  # [S]: the capitals of each one's word, which an uncased vocabulary loses
    first: np.ndarray  # [T]: each word's first subword
    last: np.ndarray  # [T]
    places: np.ndarray  # [S]: each one's position, with room left for a paragraph to start after every sentence


class Window(NamedTuple):
    ids: np.ndarray  # [L], between the encoder's opening and closing marks
    shapes: np.ndarray  # [L]
    kept: slice
    """The part that lies farther from a cut here than in any other window."""


class Vocabulary:
    def __init__(self, tokenizer_json: str) -> None:
        self.json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        marks = self._tokenizer.encode("").ids
        if len(marks) != 2:
            raise CorefnnError("the encoder must mark a text's start and end as BERT and RoBERTa do: choose another")
        self._opening, self._separator = marks
        self._tokenizer.encode_special_tokens = True  # a user's "</s>" is just text
        self._lengths: dict[str, int] = {}

    def rough_length(self, passage: Passage) -> int:
        """About how many subwords `encode` gives, at a fraction of its cost."""
        labels = (f"{spoken_name(speaker)}:" for speaker, _ in groupby(passage.speakers) if speaker)
        words = [*passage.words, *labels]
        return sum(self._length(f" {word}") for word in words) + sum(passage.breaks)

    def encode(self, passage: Passage) -> Subwords:
        """A separator stands between paragraphs, and a new speaker's name before the turn.

        No space follows a mark, as in pretraining: after one, roberta-large all but loses the word.
        """
        ids: list[int] = []
        firsts: list[int] = []
        lasts: list[int] = []
        starts = [word for word, is_break in enumerate(passage.breaks) if is_break or word == 0]
        for start, end in pairwise([*starts, len(passage)]):
            ids += [self._separator] if start else []
            speaker = passage.speakers[start]
            is_labelled = speaker.replace(" ", "") + ":" in "".join(passage.words[start : start + _LABEL_WORDS])
            needs_label = bool(speaker) and not is_labelled and (start == 0 or speaker != passage.speakers[start - 1])
            if needs_label:
                ids += self._tokenizer.encode(f"{spoken_name(speaker)}:", add_special_tokens=False).ids
            spaced = [needs_label, *passage.spaced[start + 1 : end]]
            own, own_firsts, own_lasts = self._paragraph(passage.words[start:end], spaced)
            firsts += [len(ids) + place for place in own_firsts]
            lasts += [len(ids) + place for place in own_lasts]
            ids += own
        first, last = np.array(firsts), np.array(lasts)
        shapes = np.zeros(len(ids), np.int64)
        shapes[last] = shapes[first] = [shape(word) for word in passage.words]
        room = np.bincount(first, self._room(passage), len(ids)).astype(np.int64)
        return Subwords(np.array(ids, np.int64), shapes, first, last, np.arange(len(ids)) + room.cumsum())

    def _room(self, passage: Passage) -> list[int]:
        """For each word after a sentence, how many more subwords it would take with a break before it, or without one.

        Wrapped text may not show where a paragraph starts. With this room, a wrong guess moves no window.
        """
        room = [0] * len(passage)
        if passage.sentence_starts is None:
            for number, (before, word) in enumerate(pairwise(passage.words), start=1):
                if before.endswith(_MAY_END_PARAGRAPH) and passage.spaced[number]:
                    more = 1 + self._length(word) - self._length(f" {word}")
                    room[number] = max(-more if passage.breaks[number] else more, 0)
        return room

    def _length(self, piece: str) -> int:
        if (length := self._lengths.get(piece := piece[:_LONGEST_WORD])) is None:
            length = len(self._tokenizer.encode(piece.translate(_PLAIN), add_special_tokens=False))
            if len(self._lengths) < _MOST_REMEMBERED:
                self._lengths[piece] = length
        return length

    def _paragraph(self, words: list[str], spaced: list[bool]) -> tuple[list[int], list[int], list[int]]:
        """The words are cut as running text, so one subword may serve two of them."""
        words = [_AS_OWNER.get(word, word) for word in words]
        pieces = [" " * space + word[:_LONGEST_WORD] for word, space in zip(words, spaced, strict=True)]
        encoding = self._tokenizer.encode("".join(pieces).translate(_PLAIN), add_special_tokens=False)
        starts, ends = zip(*encoding.offsets or [(0, 0)], strict=True)
        first, last = [], []
        for (start, end), space in zip(pairwise(accumulate(map(len, pieces), initial=0)), spaced, strict=True):
            first.append(bisect_right(ends, start + space, hi=len(ends) - 1))
            last.append(bisect_left(starts, end, lo=first[-1] + 1) - 1)
        return encoding.ids or [self._separator], first, last

    def tokenize(self, text: str) -> list[Span]:
        """The words of any language. Where its script has no spaces, the subwords serve as words."""
        return scripts.tokenize(text, self._ends)

    def _ends(self, run: str) -> list[int]:
        return [end for _, end in self._tokenizer.encode(run, add_special_tokens=False).offsets]

    def windows(self, subwords: Subwords, size: int, overlap: int) -> list[Window]:
        """About equally long. Their kept parts add up to the subwords."""
        room, windows = size - 2, []  # for the marks
        if len(subwords.ids) <= room:
            return [self._window(subwords, 0, 0, len(subwords.ids), len(subwords.ids))]
        for span, kept in batching.windows(int(subwords.places[-1]) + 1, room, min(overlap, room // 2)):
            edges = span.start, span.start + kept.start, span.start + kept.stop, span.stop
            windows.append(self._window(subwords, *np.searchsorted(subwords.places, edges).tolist()))
        return windows

    def _window(self, subwords: Subwords, start: int, kept_start: int, kept_end: int, end: int) -> Window:
        ids, shapes = np.zeros((2, end - start + 2), np.int64)
        ids[0], ids[1:-1], ids[-1] = self._opening, subwords.ids[start:end], self._separator
        shapes[1:-1] = subwords.shapes[start:end]
        return Window(ids, shapes, slice(1 + kept_start - start, 1 + kept_end - start))


def shape(word: str) -> int:
    """0 for no word and for punctuation; then lower case, a capital first, all capitals, digits, anything else."""
    if word.islower():
        return 1
    if word[0].isupper():
        return 3 if len(word) > 1 and word.isupper() else 2
    return 4 if word[0].isdigit() else 5 if word[0].isalpha() else 0
