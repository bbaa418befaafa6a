"""What the network is told beside the encoder's vectors: distances, matching words, speakers and quotations.

A weight's meaning is its code here, so a released checkpoint needs every code to stay as it is.
"""

from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from corefnn.text import english
from corefnn.tuned.labels import TYPES
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import Spans, anchors
from corefnn.tuned.subwords import SHAPES, Subwords, spoken_name

_DISTANCES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128])
_BUCKET = np.searchsorted(_DISTANCES, np.arange(_DISTANCES[-1] + 1), side="right").astype(np.int8)
_BUCKETS = len(_DISTANCES) + 1
_UNMATCHED = english.DROPPED_IN_STRING_MATCH | english.POSSESSIVE_ENDINGS
_PEOPLE_BEFORE, _PEOPLE_AFTER = 24, 8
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


class Facts(NamedTuple):
    """What pair features compare, ``[M]`` each. Words are hashes, and 0 is none."""

    number: np.ndarray
    start: np.ndarray
    end: np.ndarray
    sentence: np.ndarray
    turn: np.ndarray
    speaker: np.ndarray
    quotation: np.ndarray
    """Counts from 1; 0 outside quotations."""
    string: np.ndarray
    """Its words in any order, less articles, possessive endings and punctuation."""
    anchor: np.ndarray
    word_bits: np.ndarray
    """A 64-bit Bloom filter of those words."""
    initials: np.ndarray
    spelling: np.ndarray
    """The letters of an anchor in capitals, to compare with ``initials``."""
    named_speaker: np.ndarray

    def __call__(self, chosen: np.ndarray) -> "Facts":
        return Facts(*(column[chosen] for column in self))


def quotation_numbers(passage: Passage) -> np.ndarray:  # [T]
    numbers = np.zeros(len(passage), np.int64)
    for number, (start, end) in enumerate(passage.quotations, start=1):
        numbers[start:end] = number
    return numbers


def word_kinds(passage: Passage, subwords: Subwords) -> np.ndarray:  # [T]
    """One code for a word's capitals and whether it is quoted."""
    return subwords.shapes[subwords.first] + SHAPES * (quotation_numbers(passage) > 0)


def capitals(passage: Passage) -> np.ndarray:  # [T]
    return np.array([word[0].isupper() for word in passage.words], bool)


def describe(passage: Passage, sentences: np.ndarray, spans: Spans) -> Facts:
    """``sentences`` has the number of each word's sentence."""
    form, matched, initial, spelling = np.array([_hashes(word) for word in passage.words], np.int64).T
    anchor = anchors(spans, capitals(passage))

    def sums(column: np.ndarray) -> np.ndarray:
        running = np.concatenate([[0], column.cumsum()])  # overflow does a hash no harm
        return running[spans.end] - running[spans.start]

    bits = np.append(np.where(matched != 0, 1 << (matched % 63), 0), 0)
    edges = np.stack([spans.start, spans.end], 1).ravel()
    speaker = np.array([_hash(name) for name in passage.speakers], np.int64)
    owners, string = _speakers_by_word(passage), sums(matched)
    return Facts(
        number=np.arange(len(spans)),
        start=spans.start,
        end=spans.end,
        sentence=sentences[spans.start],
        turn=np.concatenate([[0], (speaker[1:] != speaker[:-1]).cumsum()])[spans.start],
        speaker=speaker[spans.start],
        quotation=quotation_numbers(passage)[spans.head],
        string=np.where(string != 0, string, form[anchor]),
        anchor=form[anchor],
        word_bits=np.bitwise_or.reduceat(bits, edges)[::2] if len(spans) else bits[:0],
        initials=np.where(sums(initial != 0) > 1, sums(initial), 0),
        spelling=spelling[anchor],
        named_speaker=np.array([owners.get(word, 0) for word in form[anchor].tolist()], np.int64),
    )


def coarse_codes(k: Facts, j: Facts) -> np.ndarray:  # [A, N, 3]
    """The few features that are cheap enough for every pair. ``k`` is the anaphor, and ``j`` its antecedent."""
    return _coded(_coarse(k, j), COARSE_LEVELS)


def pair_codes(k: Facts, j: Facts) -> np.ndarray:  # [A, K, len(PAIR_LEVELS)]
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
    facts: Facts, quotations: np.ndarray, sentences: np.ndarray, types: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For ``[Q, 2]`` quotations, the ``[Q, K]`` nearest people outside quotations (-1 for none) and their codes."""
    outside = np.flatnonzero((types[:, TYPES.index("person")] > _LEAST_PERSON) & (facts.quotation == 0))
    steps = np.arange(-_PEOPLE_BEFORE, _PEOPLE_AFTER)
    places = np.searchsorted(facts.start[outside], quotations[:, :1]) + steps  # [Q, K]
    options = np.append(outside, -1)[np.where((places >= 0) & (places < len(outside)), places, -1)]

    person, follows = facts(options), steps >= 0
    start, end, own = quotations[:, :1], quotations[:, 1:], np.arange(len(quotations))[:, None]
    earlier_quotations = np.searchsorted(quotations[:, 0], person.start)
    outermost_end = np.maximum.accumulate(np.concatenate([[0], facts.end[:-1]]))
    distances = [
        np.where(follows, person.start - end, start - person.end),
        np.where(follows, person.sentence - sentences[end - 1], sentences[start] - person.sentence),
        np.where(follows, earlier_quotations - own - 1, own - earlier_quotations),
        np.where(follows, steps, -1 - steps),
    ]
    columns = [_bucket(distance) + _BUCKETS * follows for distance in distances]
    return options, _coded([*columns, outermost_end[options] >= person.end], SPEAKER_LEVELS)


def _coarse(k: Facts, j: Facts) -> list[np.ndarray]:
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
