"""The second half of the network's work: each mention's likeliest antecedents, and each quotation's speakers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from corefnn.tuned import features
from corefnn.tuned.detection import Detection
from corefnn.tuned.features import MentionFeatures, PackedText
from corefnn.tuned.runtime import Array, Block, Runtime, sections

_BLOCK = 128
_WINDOW = 256
"""A block of anaphors sees this many mentions before it, and farther ones that share a word with one of its own."""
_RECALLED = 2
_QUOTATIONS_AT_ONCE = 256
_TIE_BREAK = 1e-12
"""Less than two scores in 32 bits can differ by."""


class Options(NamedTuple):
    """Each row's choices among the mentions, the best first, scored in log odds against choosing none."""

    mentions: np.ndarray  # [rows, K]
    scores: np.ndarray  # [rows, K]; -inf where a row has fewer

    def ranked(self) -> "Options":
        order = np.argsort(-self.scores, axis=1, kind="stable")
        return Options(*(np.take_along_axis(column, order, 1) for column in self))


class Pairs(NamedTuple):
    """``A`` anaphors, each with the ``N`` mentions of its block's pool."""

    anaphors: np.ndarray  # [A]
    antecedents: np.ndarray  # [A, N]
    is_earlier: np.ndarray  # [A, N]; false for padding too
    coarse: np.ndarray  # [A, N], a copy of the coarse scores; -inf where not earlier


class Links(NamedTuple):
    """A link's score is the sum of its coarse and its fine one."""

    pairs: Pairs
    coarse: Array  # [A, N]
    options: np.ndarray  # [A, K], the columns of ``pairs`` that the scorer saw, the nearest first
    fine: Array  # [A, K]


class Speakers(NamedTuple):
    """For the ``Q`` quotations of the passages that have any mention."""

    quotations: np.ndarray  # [Q]
    options: np.ndarray  # [Q, K], padded with -1
    is_speech: Array  # [Q], log odds
    scores: Array  # [Q, K]


def local_blocks(bounds: np.ndarray, mentions: MentionFeatures) -> Iterator[Block]:
    """Blocks whose cost is linear in a passage's length. ``bounds`` has each passage's first mention, and the end."""
    for first, end in pairwise(bounds.tolist()):
        if 1 < end - first <= 1 + _BLOCK:
            yield Block(np.arange(first + 1, end), np.arange(first, end))
        elif end - first > 1:
            previous = _previous_with_same(mentions.anchor[first:end])
            for start in range(1, end - first, _BLOCK):
                anaphors = np.arange(start, min(start + _BLOCK, end - first))
                yield Block(first + anaphors, first + _pool(anaphors, previous))


def score_links(
    runtime: Runtime,
    detection: Detection,
    mentions: MentionFeatures,
    blocks: Iterable[Block],
    needed: Callable[[Pairs], np.ndarray] | None = None,
) -> Iterator[Links]:
    """Score every pair cheaply, and then each anaphor's best options well. Each `Links` waits for a device once.

    ``needed`` marks the pairs that must be among the options, as training requires.
    """
    for group in _alike(blocks, runtime.pairs_at_once):
        anaphors, pools = (_padded(column) for column in zip(*group, strict=True))  # [G, A'], [G, N]
        codes = features.coarse_codes(mentions[anaphors[:, :, None]], mentions[pools[:, None]])
        coarse = runtime.score_coarse(detection.vectors, group, anaphors, pools, codes)  # [A, N]
        block, place = np.nonzero(anaphors >= 0)
        anaphors, antecedents = anaphors[block, place], pools[block]
        is_earlier = (antecedents >= 0) & (antecedents < anaphors[:, None])
        pairs = Pairs(anaphors, antecedents, is_earlier, np.where(is_earlier, runtime.fetch(coarse)[0], -np.inf))
        options = _best(pairs, needed(pairs) if needed else None, runtime.design.options)
        yield Links(pairs, coarse, options, _score_fine(runtime, detection, mentions, group, pairs, options))


def _alike(blocks: Iterable[Block], most_pairs: int) -> Iterator[list[Block]]:
    """Groups of blocks of like size, so that little is padding."""
    group: list[Block] = []
    rows = 0
    for block in sorted(blocks, key=lambda own: len(own.pool)):
        if group and (len(group) + 1) * max(rows, len(block.anaphors)) * len(block.pool) > most_pairs:
            yield group
            group, rows = [], 0
        group.append(block)
        rows = max(rows, len(block.anaphors))
    yield from [group] if group else []


def _padded(rows: Sequence[np.ndarray]) -> np.ndarray:
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), lengths.max()), -1)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return table


def _best(pairs: Pairs, needed: np.ndarray | None, most: int) -> np.ndarray:  # [A, K]
    """The columns with the best coarse scores, the nearest first. Those of no earlier mention come last."""
    count = pairs.coarse.shape[1]
    kept = min(most, count - 1)
    keys = pairs.coarse + np.arange(count) * _TIE_BREAK + (0 if needed is None else 1e4 * needed)
    best = np.argpartition(-keys, kept - 1, axis=1)[:, :kept]
    return np.sort(best - count * np.take_along_axis(~pairs.is_earlier, best, 1))[:, ::-1] % count


def _score_fine(
    runtime: Runtime,
    detection: Detection,
    mentions: MentionFeatures,
    blocks: Sequence[Block],
    pairs: Pairs,
    columns: np.ndarray,
) -> Array:  # [A, K]
    is_real = np.take_along_axis(pairs.is_earlier, columns, 1)
    options = np.take_along_axis(pairs.antecedents, columns * is_real, 1)  # the rest repeat the pool's first
    codes = features.pair_codes(mentions[pairs.anaphors[:, None]], mentions[options])

    def call(rows: slice, pool: np.ndarray) -> tuple[Array, ...]:
        own = rows, slice(len(pool) - 1)
        indices = np.searchsorted(pool, pairs.anaphors[rows]), np.searchsorted(pool, options[own])
        return runtime.take(detection.vectors, pool), detection.spans.logit[pool], *indices, codes[own]

    if runtime.scorer_reads_context:  # so it gets all of one passage's mentions, and no others
        passages = mentions.passage[pairs.anaphors]
        firsts = np.flatnonzero(np.diff(passages, prepend=-1))
        pools = [np.arange(*np.searchsorted(mentions.passage, (own, own + 1))) for own in passages[firsts]]
    elif "fine" in runtime.unbatched:
        firsts, pools = np.cumsum([0, *(len(own.anaphors) for own in blocks[:-1])]), [own.pool for own in blocks]
    else:
        firsts, pools = np.zeros(1, int), [np.unique(np.concatenate([block.pool for block in blocks]))]
    rows = starmap(slice, pairwise([*firsts.tolist(), len(options)]))
    return runtime.run("fine", list(map(call, rows, pools)))[0]


def best_antecedents(runtime: Runtime, links: Iterable[Links], count: int) -> Options:
    """For each of ``count`` mentions. Where it has fewer than the design's options, the rest are -1."""
    most = runtime.design.options
    found = Options(np.full((count, most), -1), np.full((count, most), -np.inf, np.float32))
    for pairs, _, options, fine in links:
        places = pairs.anaphors, slice(options.shape[1])
        found.mentions[places] = np.take_along_axis(np.where(pairs.is_earlier, pairs.antecedents, -1), options, 1)
        found.scores[places] = np.take_along_axis(pairs.coarse, options, 1) + runtime.fetch(fine)[0]
    return found.ranked()


def score_speakers(
    runtime: Runtime, text: PackedText, detection: Detection, mentions: MentionFeatures
) -> Speakers | None:
    """Whether each quotation is speech, and who may say it. None if there is nothing to choose."""
    passage = text.passage[text.quotations[:, 0]]
    if not len(quotations := np.flatnonzero(np.isin(passage, mentions.passage))):
        return None
    options, codes = features.speaker_options(text, mentions, detection.sentences, detection.types)
    options, codes, passage = options[quotations], codes[quotations], passage[quotations]
    stand_ins = np.where(options >= 0, options, np.searchsorted(mentions.passage, passage)[:, None])
    at_once = _QUOTATIONS_AT_ONCE if "speakers" in runtime.unbatched else 16 * _QUOTATIONS_AT_ONCE
    calls = []
    for own in sections(runtime, "speakers", np.searchsorted(passage, np.arange(len(text.offsets)))):
        for rows in (slice(first, min(first + at_once, own.stop)) for first in range(own.start, own.stop, at_once)):
            pool, places = np.unique(stand_ins[rows], return_inverse=True)
            marks = runtime.take(detection.marks, 2 * quotations[rows, None] + (0, 1)).reshape(len(options[rows]), -1)
            calls.append((marks, runtime.take(detection.vectors, pool), places.reshape(len(marks), -1), codes[rows]))
    return Speakers(quotations, options, *runtime.run("speakers", calls))


def best_speakers(runtime: Runtime, speakers: Speakers | None, count: int) -> tuple[np.ndarray, Options]:
    """For each of ``count`` quotations, its log odds of being speech and its possible speakers."""
    is_speech, width = np.zeros(count, np.float32), features.SPEAKER_OPTIONS
    found = Options(np.full((count, width), -1), np.full((count, width), -np.inf, np.float32))
    if speakers:
        is_speech[speakers.quotations], scores = runtime.fetch(speakers.is_speech, speakers.scores)
        found.mentions[speakers.quotations] = speakers.options
        found.scores[speakers.quotations] = np.where(speakers.options >= 0, scores, -np.inf)
    return is_speech, found.ranked()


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
