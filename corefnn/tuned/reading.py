"""The first half of the network's work: from a passage of any length to its tags, sentences and mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefnn.document import Span
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.english.people import is_pronoun, is_title
from corefnn.text.scripts import WIDE_STOPS
from corefnn.tuned.features import capitals, word_kinds
from corefnn.tuned.labels import TAGS, TYPES
from corefnn.tuned.passage import Passage
from corefnn.tuned.runtime import Runtime
from corefnn.tuned.spans import (
    Spans,
    anchors,
    coordinations,
    possible_spans,
    propose,
    select,
    surer_twins,
    without_particles,
)

STRETCH_WORDS = 4000
"""How much is read at once. Only the mentions' vectors are kept for a whole document."""
_GIVEN_LOGIT = 4.0
_LIST_LOGIT = -0.1
"""Just too unlikely to stay if nothing links to it."""
_SURE_START = 10.0
"""In log odds."""
_LONGEST_ABBREVIATION = 3
_PRONOUN_TAGS = np.isin(TAGS, list(penn.PRONOUNS))
_DROP_SUBJECTS = ("es", "ca", "gl", "it", "pt")
"""Spanish and the languages like it. In others, the network takes some pronouns for verbs with no subject."""


@dataclass(frozen=True)
class Reading:
    tags: np.ndarray  # [T], indices of labels.TAGS
    relations: np.ndarray  # [T], indices of labels.RELATIONS
    sentences: np.ndarray  # [T], each word's sentence, from 0
    spans: Spans  # [M], in text order
    vectors: np.ndarray  # [M, width], in 16 bits
    types: np.ndarray  # [M, len(TYPES)], probabilities
    marks: np.ndarray  # [Q, 2 * width], the vectors of each quotation's first and last word
    zeros: frozenset[int] = frozenset()
    """The verbs whose subjects are dropped. The span of one such word stands for its subject."""

    def is_zero(self, start: int, end: int) -> bool:
        return end - start == 1 and start in self.zeros


def read(
    runtime: Runtime,
    passage: Passage,
    scheme: int,
    least: float,
    given: Sequence[Span] | None = None,
    language: str | None = None,
) -> Reading:
    """``least`` is the log odds that a span needs to be a mention. The ``given`` ones must be in text order."""
    own = None if given is None else np.array(given, np.int64).reshape(-1, 2)
    edges = (np.array(passage.quotations, np.int64).reshape(-1, 2) - (0, 1)).ravel()
    parts, zeros = [], set[int]()
    for start, end in _stretches(passage):
        part = passage.part(start, end)
        words, tag_scores, relation_scores, sentence_starts, *dropped = _words(runtime, part)
        tags = tag_scores.argmax(1) if runtime.design.multilingual else english_tags(part.words, tag_scores)
        relations = relation_scores.argmax(1)
        if not runtime.design.multilingual:
            sentence_starts[after_full_stop(part)] = _SURE_START
        verbs = np.flatnonzero(dropped[0] > 0) if dropped and given is None else np.zeros(0, np.int64)
        has_zeros = runtime.design.schemes[scheme] in runtime.design.zeros
        zeros.update((verbs + start).tolist() if has_zeros else ())
        inside = None if own is None else own[(start <= own[:, 0]) & (own[:, 0] < end)] - start
        finder = _Finder(runtime, part, words, np.array([scheme]))
        found = finder.find(least, relations, sentence_starts) if inside is None else finder.take(inside)
        if language in _DROP_SUBJECTS and not has_zeros:
            # Schemes share most weights, so a verb would stand for its dropped subject under this one too.
            found = found.select((found.spans.end - found.spans.start > 1) | ~np.isin(found.spans.start, verbs))
        spans, vectors, types = found
        positions = (spans.start + start, spans.end + start, spans.head + start)
        marks = words[edges[(start <= edges) & (edges < end)] - start]
        parts.append((tags, relations, sentence_starts > 0, *positions, spans.logit, vectors, types, marks))
    tags, relations, found_starts, *columns, vectors, types, marks = map(np.concatenate, zip(*parts, strict=True))
    spans = Spans(*columns)
    sentences = _sentences(passage, found_starts, spans)
    return Reading(
        tags, relations, sentences, spans, vectors, types, marks.reshape(-1, 2 * marks.shape[1]), frozenset(zeros)
    )


def english_tags(words: Sequence[str], scores: np.ndarray) -> np.ndarray:  # [T, len(TAGS)] -> [T]
    """The likeliest tags, except that a name is never a pronoun, as it seems to be in "Anna's late"."""
    tags: np.ndarray = scores.argmax(1)
    for word in np.flatnonzero(_PRONOUN_TAGS[tags]).tolist():
        if words[word].istitle() and not is_pronoun(english.normal_form(words[word])):
            tags[word] = np.where(_PRONOUN_TAGS, -np.inf, scores[word]).argmax()
    return tags


def after_full_stop(passage: Passage) -> np.ndarray:  # [T]
    """The capitalized words after a stop that ends no abbreviation: the network runs on in "Mrs. Hale. Ida"."""
    found, words = np.zeros(len(passage), bool), passage.words
    for stop in (place for place in range(1, len(words) - 1) if words[place] == "."):
        is_whole_word = len(words[stop - 1]) > _LONGEST_ABBREVIATION and not is_title(words[stop - 1])
        found[stop + 1] = is_whole_word and passage.spaced[stop + 1] and words[stop + 1].istitle()
    return found


def _stretches(passage: Passage) -> Iterator[Span]:
    """Cut at a paragraph if one starts near, or else after a full stop."""
    start = 0
    while len(passage) - start > STRETCH_WORDS:
        cuts = range(start + STRETCH_WORDS, start + STRETCH_WORDS // 2, -1)
        starts_sentence = passage.sentence_starts or passage.breaks
        likely = (cut for cut in cuts if passage.words[cut - 1] in english.SENTENCE_ENDS and passage.spaced[cut])
        end = next((cut for cut in cuts if starts_sentence[cut]), None) or next(likely, cuts[0])
        yield start, end
        start = end
    yield start, len(passage)


def _words(runtime: Runtime, passage: Passage) -> Sequence[np.ndarray]:
    subwords, encoder = runtime.vocabulary.encode(passage), runtime.design.encoder
    states = runtime.encode(runtime.vocabulary.windows(subwords, encoder.window, encoder.overlap))
    edges = states[np.stack([subwords.first, subwords.last], 1)].reshape(len(passage), -1)
    return runtime.run("words", edges, word_kinds(passage, subwords))


class _Mentions(NamedTuple):
    spans: Spans
    vectors: np.ndarray
    types: np.ndarray

    def select(self, chosen: np.ndarray) -> "_Mentions":
        return _Mentions(self.spans[chosen], self.vectors[chosen], self.types[chosen])


class _Finder:
    """The mentions of one stretch."""

    def __init__(self, runtime: Runtime, passage: Passage, words: np.ndarray, scheme: np.ndarray) -> None:
        self.runtime, self.passage, self.words, self.scheme = runtime, passage, words, scheme

    def take(self, given: np.ndarray) -> _Mentions:  # [M, 2]
        found = self._describe(*given.T)
        found.spans.logit[:] = _GIVEN_LOGIT
        return found

    def find(self, least: float, relations: np.ndarray, sentence_starts: np.ndarray) -> _Mentions:
        """``sentence_starts`` are each word's log odds of starting one."""
        (scores,) = self.runtime.run("spans", self.words, self.scheme)
        if self.runtime.design.multilingual:
            scores = without_particles(scores, self.passage)
        start, end = propose(scores, possible_spans(self.passage, self.runtime.design.widest_mention))
        found = self._describe(start, end)
        found.spans.logit[:] += scores[start, end - start - 1]
        if self.passage.sentence_starts is None:
            # A mention needs each of its later words not to start a sentence.
            crossing = np.logaddexp(0, sentence_starts, dtype=np.float64).cumsum()
            found.spans.logit[:] -= crossing[end - 1] - crossing[start]
        found = found.select(select(found.spans, anchors(found.spans, capitals(self.passage)), least))
        found = found.select(surer_twins(found.spans, self.passage.words))

        # Most corpora mark a list only if it is referred to later, so the network misses many.
        if not (lists := coordinations(found.spans, self.passage.words, relations)):
            return found
        added = self._describe(*np.array(lists).T)
        added.spans.logit[:] = _LIST_LOGIT
        both = _Mentions(found.spans + added.spans, *map(np.concatenate, zip(found[1:], added[1:], strict=True)))
        return both.select(both.spans.in_text_order(np.arange(len(both.spans))))

    def _describe(self, start: np.ndarray, end: np.ndarray) -> _Mentions:
        """With the second look's correction as each span's logit."""
        if not len(start):
            nothing = np.zeros((0, len(TYPES)), np.float32)
            return _Mentions(Spans(start, end, start, nothing[:, 0]), self.words[:0].astype(np.float16), nothing)
        inputs = self.words, np.ascontiguousarray(start), end.clip(max=len(self.passage)), self.scheme
        vectors, heads, corrections, types = self.runtime.run("mentions", *inputs)
        odds = np.exp(types - types.max(1, keepdims=True))
        spans = Spans(start, end, start + heads.argmax(1), corrections)
        return _Mentions(spans, vectors.astype(np.float16), odds / odds.sum(1, keepdims=True))


def _sentences(passage: Passage, found_starts: np.ndarray, spans: Spans) -> np.ndarray:
    if passage.sentence_starts is not None:
        return np.concatenate([[0], np.cumsum(passage.sentence_starts[1:], dtype=np.int64)])
    # No sentence starts inside a mention, or in the middle of what is written as one word.
    entering = np.bincount(spans.start + 1, minlength=len(passage) + 1) - np.bincount(
        spans.end, minlength=len(passage) + 1
    )
    is_apart = np.array(passage.spaced) | [False, *(word in WIDE_STOPS for word in passage.words[:-1])]
    starts = (found_starts & is_apart & (entering.cumsum()[:-1] == 0)) | passage.breaks
    starts[0] = False
    return starts.cumsum()
