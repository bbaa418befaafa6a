"""The first half of the network's work: from a batch to its words' tags, its sentences and its mentions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.english.people import is_pronoun, is_title
from corefnn.text.scripts import WIDE_STOPS
from corefnn.tuned.batch import Batch
from corefnn.tuned.features import PackedText
from corefnn.tuned.labels import TAGS, TYPES
from corefnn.tuned.passage import Passage
from corefnn.tuned.runtime import Array, MentionScores, Runtime, WordScores, sections
from corefnn.tuned.spans import Spans, anchors, coordinations, propose, select, surer_twins, without_particles

_GIVEN_LOGIT = 4.0
_LIST_LOGIT = -0.1
"""Just too unlikely to stay if nothing links to it."""
_SURE_START = 10.0
"""In log odds."""
_EXACT_STEP = 2.0**-30
"""Multiples of this add up without rounding, so a running sum doesn't depend on the passages before."""
_LONGEST_ABBREVIATION = 3
_PRONOUN_TAGS = np.isin(TAGS, list(penn.PRONOUNS))
_DROP_SUBJECTS = ("es", "ca", "gl", "it", "pt")
"""Spanish and the languages like it. In others, the network takes some pronouns for verbs with no subject."""


class Candidates(NamedTuple):
    """``N`` spans that may be mentions. Each passage has the network's proposals, and then other required spans."""

    words: WordScores
    span_scores: Array  # [T, widest]
    scores: MentionScores
    # The rest is numpy, whatever the runtime.
    spans: Spans  # [N]
    is_proposed: np.ndarray  # [N]
    required: np.ndarray  # [W], the index of each of the batch's required spans
    types: np.ndarray  # [N, len(TYPES)], probabilities
    tags: np.ndarray  # [T, len(TAGS)]
    relations: np.ndarray  # [T], indices of labels.RELATIONS
    sentence_starts: np.ndarray  # [T], log odds
    drops_subject: np.ndarray  # [T]


@dataclass(frozen=True)
class Detection:
    """The mentions of a passage, or of a batch of them."""

    tags: np.ndarray  # [T], indices of labels.TAGS
    relations: np.ndarray  # [T], indices of labels.RELATIONS
    sentences: np.ndarray  # [T], the number of each word's sentence
    spans: Spans  # [M], in text order
    vectors: Array  # [M, width]; outside training, numpy in 16 bits
    types: np.ndarray  # [M, len(TYPES)], probabilities
    marks: Array  # [2 * Q, width], the vectors of each quotation's first and last word
    zeros: frozenset[int] = frozenset()
    """The verbs whose subjects are dropped. The span of one such word stands for its subject."""

    def is_zero(self, start: int, end: int) -> bool:
        return end - start == 1 and start in self.zeros

    def part(self, words: slice, mentions: slice, quotations: slice) -> "Detection":
        """One passage's, counted from its own first word and sentence."""
        return Detection(
            self.tags[words],
            self.relations[words],
            self.sentences[words] - self.sentences[words.start],
            self.spans[mentions].shifted(-words.start),
            self.vectors[mentions],
            self.types[mentions],
            self.marks[2 * quotations.start : 2 * quotations.stop],
            frozenset(verb - words.start for verb in self.zeros if words.start <= verb < words.stop),
        )

    @staticmethod
    def joined(parts: Sequence["Detection"]) -> "Detection":
        """From the consecutive stretches of one passage."""
        firsts = np.cumsum([0, *(len(part.tags) for part in parts[:-1])]).tolist()
        placed = list(zip(parts, firsts, strict=True))
        return Detection(
            np.concatenate([part.tags for part in parts]),
            np.concatenate([part.relations for part in parts]),
            np.concatenate([np.diff(part.sentences, prepend=0) for part in parts]).cumsum(),
            Spans.joined([part.spans.shifted(first) for part, first in placed]),
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.types for part in parts]),
            np.concatenate([part.marks for part in parts]),
            frozenset(verb + first for part, first in placed for verb in part.zeros),
        )


def find_candidates(runtime: Runtime, batch: Batch, *, training: bool = False) -> Candidates:
    """Encode the words, score every span, and take a second look at the likelier ones. It waits for a device twice."""
    text, widest = batch.text, runtime.design.widest_mention
    words = _score_words(runtime, batch)
    schemes = batch.schemes[text.passage]
    calls = [(words.vectors[own], _one_or_each(schemes[own])) for own in sections(runtime, "spans", text.offsets)]
    (span_scores,) = runtime.run("spans", calls)
    logits, tags, relations, sentence_starts, *zeros = runtime.fetch(
        span_scores, *(own for own in words[1:] if own is not None)
    )
    if runtime.design.multilingual and not training:
        parts = zip(text.passages, pairwise(text.offsets), strict=True)
        logits = np.concatenate([without_particles(logits[first:end], passage) for passage, (first, end) in parts])

    start, end, is_proposed, required = _with_required(text, *propose(logits, batch.possible, text.offsets), batch)
    scores = _score_mentions(runtime, batch, words.vectors, start, end)
    heads, corrections, types = runtime.fetch(*scores[1:])
    spans = Spans(start, end, start + heads.argmax(1), corrections + logits[start, (end - start).clip(max=widest) - 1])
    drops_subject = zeros[0] > 0 if zeros else np.zeros(len(text), bool)
    return Candidates(
        *(words, span_scores, scores, spans, is_proposed, required, _softmax(types)),
        *(tags, relations.argmax(1), sentence_starts, drops_subject),
    )


def _score_words(runtime: Runtime, batch: Batch) -> WordScores:
    edges = runtime.take(runtime.encode(batch.windows), batch.edges).reshape(len(batch.edges), -1)
    words = runtime.run("words", [(edges, batch.kinds)])
    return WordScores(*(words if batch.rows is None else [runtime.take(column, batch.rows) for column in words]))


def _with_required(
    text: PackedText, start: np.ndarray, end: np.ndarray, batch: Batch
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The candidates' starts and ends, which of them are the proposals, and the index of each required span."""
    (first, last), proposals = batch.required.T, len(start)
    keys, wanted = (start << 32) + end, (first << 32) + last  # the proposals' are sorted
    index = np.searchsorted(keys, wanted)
    is_missed = np.append(keys, -1)[index] != wanted
    index[is_missed] = proposals + np.arange(is_missed.sum())
    start, end = np.concatenate([start, first[is_missed]]), np.concatenate([end, last[is_missed]])
    order = np.argsort(text.passage[start], kind="stable")
    return start[order], end[order], order < proposals, np.argsort(order)[index]


def _score_mentions(runtime: Runtime, batch: Batch, words: Array, start: np.ndarray, end: np.ndarray) -> MentionScores:
    passage = batch.text.passage[start]
    if not len(start):
        return MentionScores(words[:0], words[:0, :1], words[:0, 0], words[:0, :1].reshape(0, len(TYPES)))
    end = np.minimum(end, batch.text.offsets[passage + 1])  # a given mention may run on into the next stretch
    return MentionScores(*runtime.run("mentions", [(words, start, end, _one_or_each(batch.schemes[passage]))]))


def _one_or_each(schemes: np.ndarray) -> np.ndarray:
    """An exported graph takes one scheme for all its rows."""
    return schemes[:1] if (schemes == schemes[0]).all() else schemes


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def select_mentions(runtime: Runtime, batch: Batch, candidates: Candidates) -> Detection:
    """The mentions that users get. The tasks must agree on their scheme, and on whether their mentions are given."""
    design, text, task = runtime.design, batch.text, batch.tasks[0]
    sentence_starts = candidates.sentence_starts
    if design.multilingual:
        tags = candidates.tags.argmax(1)
    else:
        tags = english_tags(text.words, candidates.tags)
        is_sure = np.concatenate([after_full_stop(passage) for passage in text.passages])
        sentence_starts = np.where(is_sure, np.float32(_SURE_START), sentence_starts)

    zeros: frozenset[int] = frozenset()
    if task.given is None:
        chosen, spans = _likely_mentions(batch, candidates, sentence_starts, design.least_mention)
        lists = np.array(coordinations(spans, text.words, candidates.relations, text.position), np.int64).reshape(-1, 2)
    else:
        chosen, lists = candidates.required, batch.required[:0]
        spans = replace(candidates.spans[chosen], logit=np.full(len(chosen), _GIVEN_LOGIT, np.float32))

    # Most corpora mark a list only if it is referred to later, so the network misses many.
    start, end = np.ascontiguousarray(lists.T)
    added = _score_mentions(runtime, batch, candidates.words.vectors, start, end)
    vectors, marks, list_vectors, list_heads, list_types = runtime.fetch(
        runtime.take(candidates.scores.vectors, chosen),
        runtime.take(candidates.words.vectors, batch.marks),
        *(added.vectors, added.heads, added.types),
    )
    spans = Spans.joined(
        [spans, Spans(start, end, start + list_heads.argmax(1), np.full(len(start), _LIST_LOGIT, "f"))]
    )
    order = spans.in_text_order(np.arange(len(spans)))
    if task.given is None and task.scheme in design.zeros:
        zeros = frozenset(np.flatnonzero(candidates.drops_subject).tolist())
    elif task.given is None:
        # Schemes share most weights, so a verb would stand for its dropped subject under this one too.
        may_drop = np.array([own.language in _DROP_SUBJECTS for own in batch.tasks])[text.passage]
        is_verb = (spans.end - spans.start == 1) & (may_drop & candidates.drops_subject)[spans.start]
        order = order[~is_verb[order]]
    spans = spans[order]
    vectors = np.concatenate([vectors, list_vectors])[order].astype(np.float16)
    types = np.concatenate([candidates.types[chosen], _softmax(list_types)])[order]
    sentences = _sentences(text, sentence_starts > 0, spans)
    return Detection(tags, candidates.relations, sentences, spans, vectors, types, marks, zeros)


def _likely_mentions(
    batch: Batch, candidates: Candidates, sentence_starts: np.ndarray, least: float
) -> tuple[np.ndarray, Spans]:
    """The chosen candidates' indices and spans, in text order. ``least`` is the probability that a mention needs."""
    text, spans = batch.text, candidates.spans
    # Unless sentences are given, a mention needs each of its later words not to start one.
    costs = np.logaddexp(0, sentence_starts, dtype=np.float64) * ~text.has_sentences
    crossing = (np.rint(costs / _EXACT_STEP) * _EXACT_STEP).cumsum()
    spans = replace(spans, logit=(spans.logit - (crossing[spans.end - 1] - crossing[spans.start])).astype(np.float32))
    chosen = select(spans, anchors(spans, text.is_capitalized), math.log(least / (1 - least)))
    chosen = chosen[surer_twins(spans[chosen], text.words)]
    return chosen, spans[chosen]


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


def _sentences(text: PackedText, predicted: np.ndarray, spans: Spans) -> np.ndarray:  # [T]
    # No sentence starts inside a mention, or in the middle of what is written as one word.
    entering, leaving = (np.bincount(edge, minlength=len(text))[: len(text)] for edge in (spans.start + 1, spans.end))
    is_apart = text.spaced | [False, *(word in WIDE_STOPS for word in text.words[:-1])]
    found = (predicted & is_apart & ((entering - leaving).cumsum() == 0)) | text.breaks
    return np.where(text.has_sentences, text.sentence_starts, found).cumsum()
