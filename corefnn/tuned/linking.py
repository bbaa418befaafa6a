"""The second half of the network's work: each mention's likeliest antecedents, and each quotation's speakers."""

from typing import NamedTuple

import numpy as np

from corefnn.tuned import features
from corefnn.tuned.features import Facts
from corefnn.tuned.passage import Passage
from corefnn.tuned.reading import Reading
from corefnn.tuned.runtime import Runtime

_BLOCK = 128
_WINDOW = 256
"""A block of anaphors sees this many mentions before it, and farther ones that share a word with one of its own."""
_RECALLED = 2
_QUOTATIONS_AT_ONCE = 256


class Options(NamedTuple):
    """Each row's choices among the mentions, the best first, scored in log odds against choosing none."""

    mentions: np.ndarray  # [rows, K]
    scores: np.ndarray  # [rows, K]; -inf where a row has fewer

    def ranked(self) -> "Options":
        order = np.argsort(-self.scores, axis=1, kind="stable")
        return Options(*(np.take_along_axis(column, order, 1) for column in self))


def antecedents(runtime: Runtime, reading: Reading, facts: Facts) -> Options:
    count, most = len(facts.number), runtime.design.options
    found = Options(np.zeros((count, most), np.int64), np.full((count, most), -np.inf, np.float32))
    previous = _previous_with_same(facts.anchor)
    for first in range(1, count, _BLOCK):
        anaphors = np.arange(first, min(first + _BLOCK, count))
        pool = _pool(anaphors, previous)
        rows = np.arange(len(pool) - len(anaphors), len(pool))
        k, vectors = facts(anaphors[:, None]), reading.vectors[pool].astype(np.float32)

        (coarse,) = runtime.run("coarse", vectors, rows, features.coarse_codes(k, facts(pool)))  # [A, pool]
        coarse[pool >= anaphors[:, None]] = -np.inf
        kept = min(most, len(pool) - 1)
        best = np.sort(np.argpartition(-coarse, kept - 1, axis=1)[:, :kept])[:, ::-1].copy()  # the nearest first

        codes = features.pair_codes(k, facts(pool[best]))
        (fine,) = runtime.run("fine", vectors, reading.spans.logit[pool], rows, best, codes)
        found.mentions[anaphors, :kept] = pool[best]
        found.scores[anaphors, :kept] = np.take_along_axis(coarse, best, 1) + fine
    return found.ranked()


def speakers(runtime: Runtime, passage: Passage, reading: Reading, facts: Facts) -> tuple[np.ndarray, Options]:
    """Each quotation's log odds of being speech, and who may say it."""
    quotations = np.array(passage.quotations, np.int64).reshape(-1, 2)
    if not (len(quotations) and len(facts.number)):
        return np.zeros(len(quotations)), Options(quotations[:, :0], np.zeros((len(quotations), 0)))
    options, codes = features.speaker_options(facts, quotations, reading.sentences, reading.types)
    speech, scores = np.empty(len(options), np.float32), np.empty(options.shape, np.float32)
    for first in range(0, len(options), _QUOTATIONS_AT_ONCE):
        some = slice(first, first + _QUOTATIONS_AT_ONCE)
        pool, places = np.unique(options[some].clip(0), return_inverse=True)
        vectors = reading.vectors[pool].astype(np.float32)
        speech[some], scores[some] = runtime.run(
            "speakers", reading.marks[some], vectors, places.reshape(-1, options.shape[1]), codes[some]
        )
    return speech, Options(options, np.where(options >= 0, scores, -np.inf)).ranked()


def _previous_with_same(keys: np.ndarray) -> np.ndarray:  # [M]
    """The nearest earlier mention with each one's key, or itself."""
    order = np.argsort(keys, kind="stable")
    previous = np.arange(len(keys))
    repeats = keys[order[1:]] == keys[order[:-1]]
    previous[order[1:][repeats]] = order[:-1][repeats]
    return previous


def _pool(anaphors: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The mentions that a block sees, in order; its own come last."""
    recalled = [anaphors]
    for _ in range(_RECALLED):
        recalled.append(previous[recalled[-1]])
    return np.unique(np.concatenate([np.arange(max(anaphors[0] - _WINDOW, 0), anaphors[0]), *recalled]))
