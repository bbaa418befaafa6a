"""What the network is told beside the encoder's vectors: distances, matching words, speakers and quotations.

A weight's meaning is its code here, so a released checkpoint needs every code to stay as it is.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate, chain

import numpy as np

from corefnn.text import english
from corefnn.text.names import spoken_name
from corefnn.tuned.labels import TYPES
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import Spans, anchors

_DISTANCES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128])
_BUCKET = np.searchsorted(_DISTANCES, np.arange(_DISTANCES[-1] + 1), side="right").astype(np.int8)
_BUCKETS = len(_DISTANCES) + 1
_UNMATCHED = english.DROPPED_IN_STRING_MATCH | english.POSSESSIVE_ENDINGS
_PEOPLE_BEFORE, _PEOPLE_AFTER = 24, 8
SPEAKER_OPTIONS = _PEOPLE_BEFORE + _PEOPLE_AFTER
_LEAST_PERSON = 0.1
"""How likely a mention must be to be a person, to count as a quotation's possible speaker."""

COARSE_LEVELS = {"mentions apart": _BUCKETS, "match": 4, "speakers": 3}
PAIR_LEVELS = COARSE_LEVELS | {
    "words apart": _BUCKETS,
    "sentences apart": _BUCKETS,
    "turns apart": 4,
    "shared words": 5,
    "acronym": 2,
    "names the other's speaker": 4,
    "nested": 3,
    "quoted": 6,
}
SPEAKER_LEVELS = {
    "side and words apart": 2 * _BUCKETS,
    "side and sentences apart": 2 * _BUCKETS,
    "side and quotations between": 2 * _BUCKETS,
    "side and mentions between": 2 * _BUCKETS,
    "nested": 2,
}


class PackedText:
    """``B`` passages end to end, with what is known of each of their ``T`` words. Words are hashes, and 0 is none."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        lengths = [len(passage) for passage in passages]
        self.passages, self.offsets = passages, np.cumsum([0, *lengths])  # [B + 1], each one's first word
        self.passage = np.repeat(np.arange(len(passages)), lengths)
        self.position = np.arange(len(self.passage)) - self.offsets[self.passage]

        def column(rows: Iterable[Iterable[int]], dtype: type = bool) -> np.ndarray:
            return np.fromiter(chain.from_iterable(rows), dtype, len(self.passage))

        self.words = [word for passage in passages for word in passage.words]
        self.spaced, self.breaks = column(own.spaced for own in passages), column(own.breaks for own in passages)
        self.has_sentences = np.repeat([own.sentence_starts is not None for own in passages], lengths)
        self.sentence_starts = column(own.sentence_starts or [False] * len(own) for own in passages)
        self.is_capitalized = column([(word[0].isupper() for word in self.words)])
        hashes = np.fromiter(chain.from_iterable(map(_hashes, self.words)), np.int64).reshape(-1, 4)
        self.form, self.matched, self.initial, self.spelling = hashes.T

        placed = list(zip(passages, self.offsets.tolist(), strict=False))
        edges = [(first + start, first + end) for passage, first in placed for start, end in passage.quotations]
        self.quotations = np.array(edges, np.int64).reshape(-1, 2)  # [Q, 2]
        self.quotation = np.zeros(len(self), np.int64)  # counts from 1; 0 outside quotations
        for number, (start, end) in enumerate(edges, start=1):
            self.quotation[start:end] = number

        self.speaker, self.named_speaker = np.zeros((2, len(self)), np.int64)
        for passage, first in (own for own in placed if any(own[0].speakers)):
            words, owners = slice(first, first + len(passage)), _speakers_by_word(passage)
            self.speaker[words] = [_hash(name) for name in passage.speakers]
            self.named_speaker[words] = [owners.get(form, 0) for form in self.form[words].tolist()]

    def __len__(self) -> int:
        return len(self.passage)


@dataclass(frozen=True)
class MentionFeatures:
    """What pair features compare, ``[M]`` each. Only mentions of one passage are ever compared."""

    number: np.ndarray
    passage: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    turn: np.ndarray
    speaker: np.ndarray
    quotation: np.ndarray
    string: np.ndarray
    """Its words in any order, less articles, possessive endings and punctuation."""
    anchor: np.ndarray
    word_bits: np.ndarray
    """A 64-bit Bloom filter of those words."""
    initials: np.ndarray
    spelling: np.ndarray
    """The letters of an anchor in capitals, to compare with ``initials``."""
    named_speaker: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "MentionFeatures":
        return MentionFeatures(*(column[chosen] for column in vars(self).values()))


def mention_features(text: PackedText, sentences: np.ndarray, spans: Spans) -> MentionFeatures:
    """``sentences`` has the number of each word's sentence."""
    anchor = anchors(spans, text.is_capitalized)

    def sums(column: np.ndarray) -> np.ndarray:
        running = np.concatenate([[0], column.cumsum()])  # overflow does a hash no harm
        return running[spans.end] - running[spans.start]

    bits = np.append(np.where(text.matched != 0, 1 << (text.matched % 63), 0), 0)
    edges, string = np.stack([spans.start, spans.end], 1).ravel(), sums(text.matched)
    return MentionFeatures(
        number=np.arange(len(spans)),
        passage=text.passage[spans.start],
        start=spans.start,
        end=spans.end,
        sentence=sentences[spans.start],
        turn=(np.diff(text.speaker, prepend=0) != 0).cumsum()[spans.start],
        speaker=text.speaker[spans.start],
        quotation=text.quotation[spans.head],
        string=np.where(string != 0, string, text.form[anchor]),
        anchor=text.form[anchor],
        word_bits=np.bitwise_or.reduceat(bits, edges)[::2] if len(spans) else bits[:0],
        initials=np.where(sums(text.initial != 0) > 1, sums(text.initial), 0),
        spelling=text.spelling[anchor],
        named_speaker=text.named_speaker[anchor],
    )


def coarse_codes(k: MentionFeatures, j: MentionFeatures) -> np.ndarray:  # [..., A, N, 3]
    """The few features that are cheap enough for every pair. ``k`` is the anaphor, and ``j`` its antecedent."""
    return _coded(_coarse(k, j), COARSE_LEVELS)


def pair_codes(k: MentionFeatures, j: MentionFeatures) -> np.ndarray:  # [A, K, len(PAIR_LEVELS)]
    shared = k.word_bits & j.word_bits
    is_acronym = ((k.spelling != 0) & (k.spelling == j.initials)) | ((j.spelling != 0) & (j.spelling == k.initials))
    k_names_j = (k.named_speaker != 0) & (k.named_speaker == j.speaker)
    j_names_k = (j.named_speaker != 0) & (j.named_speaker == k.speaker)
    quotations_apart = np.where((k.quotation > 0) & (j.quotation > 0), np.clip(k.quotation - j.quotation, 0, 2), 0)
    columns = [
        *_coarse(k, j),
        _bucket((k.start - j.start) // 2),
        _bucket(k.sentence - j.sentence),
        np.clip(k.turn - j.turn, 0, 3),
        (shared != 0) * (1 + (shared == k.word_bits) + 2 * (shared == j.word_bits)),
        is_acronym,
        k_names_j + 2 * j_names_k,
        (j.end >= k.end) * (1 + (j.start == k.start)),
        (k.quotation > 0) + 2 * (j.quotation > 0) + quotations_apart,
    ]
    return _coded(columns, PAIR_LEVELS)


def speaker_options(
    text: PackedText, mentions: MentionFeatures, sentences: np.ndarray, types: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each quotation, the ``[Q, K]`` nearest people outside quotations (-1 for none) and their codes."""
    outside = np.flatnonzero((types[:, TYPES.index("person")] > _LEAST_PERSON) & (mentions.quotation == 0))
    quotations, steps = text.quotations, np.arange(-_PEOPLE_BEFORE, _PEOPLE_AFTER)
    places = np.searchsorted(mentions.start[outside], quotations[:, :1]) + steps  # [Q, K]
    options = np.append(outside, -1)[np.where((places >= 0) & (places < len(outside)), places, -1)]
    options[mentions.passage[options] != text.passage[quotations[:, :1]]] = -1

    person, follows = mentions[options], steps >= 0
    start, end, own = quotations[:, :1], quotations[:, 1:], np.arange(len(quotations))[:, None]
    earlier_quotations = np.searchsorted(quotations[:, 0], person.start)
    outermost_end = np.maximum.accumulate(np.concatenate([[0], mentions.end[:-1]]))
    distances = [
        np.where(follows, person.start - end, start - person.end),
        np.where(follows, person.sentence - sentences[end - 1], sentences[start] - person.sentence),
        np.where(follows, earlier_quotations - own - 1, own - earlier_quotations),
        np.where(follows, steps, -1 - steps),
    ]
    columns = [_bucket(distance) + _BUCKETS * follows for distance in distances]
    return options, _coded([*columns, outermost_end[options] >= person.end], SPEAKER_LEVELS)


def _coarse(k: MentionFeatures, j: MentionFeatures) -> list[np.ndarray]:
    same_string, same_anchor = (k.string == j.string).view(np.int8), (k.anchor == j.anchor).view(np.int8)
    spoken = (k.speaker != 0) | (j.speaker != 0)
    speakers = spoken.view(np.int8) + (k.speaker != j.speaker)
    return [_bucket(k.number - j.number - 1), 2 * same_string + same_anchor, speakers]


def _bucket(distance: np.ndarray) -> np.ndarray:
    return _BUCKET.take(distance, mode="clip")


def _coded(columns: list[np.ndarray], levels: dict[str, int]) -> np.ndarray:
    """Each feature's values, moved into a range of their own."""
    codes = np.empty((*np.broadcast_shapes(*(column.shape for column in columns)), len(levels)), np.int16)
    for place, (column, offset) in enumerate(zip(columns, accumulate(levels.values(), initial=0), strict=False)):
        codes[..., place] = column + np.int16(offset)
    return codes


def _speakers_by_word(passage: Passage) -> dict[int, int]:
    """Each word that is in one speaker's name only, with that speaker."""
    owners: dict[int, set[int]] = {}
    for speaker in set(passage.speakers):
        for word in spoken_name(speaker).split():
            owners.setdefault(_hash(english.normal_form(word)), set()).add(_hash(speaker))
    return {word: speakers.pop() for word, speakers in owners.items() if len(speakers) == 1}


@lru_cache(maxsize=50_000)
def _hashes(word: str) -> tuple[int, int, int, int]:
    """Of its form; of the same if strings are matched on it; of its capital; of its letters if all are capitals."""
    form, letters = english.normal_form(word), word.replace(".", "")
    matched = form not in _UNMATCHED and any(map(str.isalnum, form))
    is_acronym = 1 < len(letters) < 9 and letters.isupper()
    return (
        _hash(form),
        _hash(form) if matched else 0,
        _hash(word[0]) if matched and word[0].isupper() else 0,
        sum(map(_hash, letters)) if is_acronym else 0,
    )


@lru_cache(maxsize=50_000)
def _hash(text: str) -> int:
    """The same in every process, unlike ``hash``; 0 only for the empty string."""
    digest = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=6).digest()
    return int.from_bytes(digest) + 1 if text else 0
