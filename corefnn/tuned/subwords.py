"""Turns a passage into the encoder's subwords, and cuts those into windows."""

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
# Byte-level vocabularies spend two or three subwords on each of these.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "_": " "})
# GUM takes "hers" for the thing owned, but a user wants its owner.
_AS_OWNER = {"hers": "her", "theirs": "their"}


class Subwords(NamedTuple):
    ids: np.ndarray  # [S]
    shapes: np.ndarray  # [S]: the capitals of each one's word, which an uncased vocabulary loses
    first: np.ndarray  # [T]: each word's first subword
    last: np.ndarray  # [T]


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
        for word in set(words).difference(self._lengths):
            self._lengths[word] = len(self._tokenizer.encode(f" {word[:_LONGEST_WORD]}", add_special_tokens=False))
        return sum(map(self._lengths.__getitem__, words)) + sum(passage.breaks)

    def encode(self, passage: Passage) -> Subwords:
        """A separator stands between paragraphs, and a new speaker's name before the turn.

        No space follows a mark, as in pretraining: after one, roberta-large all but loses the word.
        """
        ids: list[int] = []
        firsts, lasts = [], []
        starts = [word for word, is_break in enumerate(passage.breaks) if is_break or word == 0]
        for start, end in pairwise([*starts, len(passage)]):
            ids += [self._separator] if start else []
            speaker = passage.speakers[start]
            is_labelled = speaker.replace(" ", "") + ":" in "".join(passage.words[start : start + _LABEL_WORDS])
            needs_label = bool(speaker) and not is_labelled and (start == 0 or speaker != passage.speakers[start - 1])
            if needs_label:
                ids += self._tokenizer.encode(f"{spoken_name(speaker)}:", add_special_tokens=False).ids
            spaced = [needs_label, *passage.spaced[start + 1 : end]]
            own, first, last = self._paragraph(passage.words[start:end], spaced)
            firsts.append(first + len(ids))
            lasts.append(last + len(ids))
            ids += own
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        shapes = np.zeros(len(ids), np.int64)
        shapes[last] = shapes[first] = [shape(word) for word in passage.words]
        return Subwords(np.array(ids, np.int64), shapes, first, last)

    def _paragraph(self, words: list[str], spaced: list[bool]) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The words are cut as running text, so one subword may serve two of them."""
        words = [_AS_OWNER.get(word, word) for word in words]
        pieces = [" " * space + word[:_LONGEST_WORD] for word, space in zip(words, spaced, strict=True)]
        ends = np.fromiter(accumulate(map(len, pieces)), np.int64)
        starts = ends - [min(len(word), _LONGEST_WORD) for word in words]
        encoding = self._tokenizer.encode("".join(pieces).translate(_PLAIN), add_special_tokens=False)
        offsets = np.array(encoding.offsets or [(0, 0)])
        first = np.searchsorted(offsets[:, 1], starts, side="right").clip(max=len(offsets) - 1)
        last = np.maximum(np.searchsorted(offsets[:, 0], ends) - 1, first)
        return encoding.ids or [self._separator], first, last

    def tokenize(self, text: str) -> list[Span]:
        """The words of any language. Where its script has no spaces, the subwords serve as words."""
        return scripts.tokenize(text, self._ends)

    def _ends(self, run: str) -> list[int]:
        return [end for _, end in self._tokenizer.encode(run, add_special_tokens=False).offsets]

    def windows(self, subwords: Subwords, size: int, overlap: int) -> list[Window]:
        """Equally long, so that they stack with no padding. Their kept parts add up to the subwords."""
        room = size - 2  # for the marks
        return [
            Window(
                np.concatenate([[self._opening], subwords.ids[span], [self._separator]]),
                np.concatenate([[0], subwords.shapes[span], [0]]),
                slice(1 + kept.start, 1 + kept.stop),
            )
            for span, kept in batching.windows(len(subwords.ids), room, min(overlap, room // 2))
        ]


def shape(word: str) -> int:
    """0 for no word and for punctuation; then lower case, a capital first, all capitals, digits, anything else."""
    if word.islower():
        return 1
    if word[0].isupper():
        return 3 if len(word) > 1 and word.isupper() else 2
    return 4 if word[0].isdigit() else 5 if word[0].isalpha() else 0
