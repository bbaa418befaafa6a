"""A paired bootstrap over documents: how far the difference between two systems depends on the test set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corefnn.errors import CorefnnError
from corefnn.metrics.counts import DEFAULT, PARTS, SIZE, Settings

__all__ = ["Difference", "f1_scores", "paired_bootstrap"]

_RESAMPLES_AT_ONCE = 200  # bounds the memory that the draws of a large corpus take


class Difference(NamedTuple):
    """Two systems' F1 on one metric, in percent."""

    a: float
    b: float
    difference: float
    """A less B."""
    low: float
    high: float
    """With ``low``, the middle 95% of the resampled differences."""
    p: float
    """Two-sided: twice the share of resamples on the rarer side of zero."""
    p_one_sided: float
    """The share of resamples on which A doesn't beat B."""


def paired_bootstrap(
    a: ArrayLike, b: ArrayLike, settings: Settings = DEFAULT, *, resamples: int = 10_000, seed: int = 0
) -> dict[str, Difference]:
    """Compare two systems on every metric.

    A system that was run several times gives ``[runs, documents, SIZE]``. Its score is then the mean over its runs,
    which are resampled too: in pairs, if both systems have equally many.

    Args:
        a: ``[documents, SIZE]``: the `Counts.array` of each of one system's responses.
        b: The same for the other, with the documents in the same order.
        settings: As for `report`.
        resamples: How many test sets are drawn.
        seed: Of those draws.
    """
    systems = [np.array(counts, dtype=np.float64, ndmin=3) for counts in (a, b)]
    documents = systems[0].shape[1]
    if any(system.shape[1:] != (documents, SIZE) for system in systems):
        raise CorefnnError(f"both systems need the counts of the same documents, not {np.shape(a)} and {np.shape(b)}")
    if documents < 2:
        raise CorefnnError("a bootstrap over documents needs at least two of them")

    generator = np.random.default_rng(seed % 2**64)
    pieces = []
    for done in range(0, resamples, _RESAMPLES_AT_ONCE):
        count = min(resamples - done, _RESAMPLES_AT_ONCE)
        drawn_documents = _draw(generator, documents, count)
        drawn_runs = {runs: _draw(generator, runs, count) for runs in sorted(set(map(len, systems)))}
        ours, theirs = (_mean_f1(own, drawn_documents, drawn_runs[len(own)], settings) for own in systems)
        pieces.append({metric: ours[metric] - theirs[metric] for metric in ours})

    ours, theirs = (f1_scores(system.sum(1), settings) for system in systems)
    return {
        metric: _summary(ours[metric].mean(), theirs[metric].mean(), np.concatenate([own[metric] for own in pieces]))
        for metric in ours
    }


def f1_scores(counts: NDArray, settings: Settings = DEFAULT) -> dict[str, NDArray]:  # [..., SIZE] -> [...] each
    """The F1 scores of `report`, for many counts at once.

    Args:
        counts: ``[..., SIZE]``: arrays of `Counts`.
        settings: As for `report`.
    """
    found, wanted, right, given = np.moveaxis(counts.reshape(*counts.shape[:-1], len(PARTS), 4), (-1, -2), (0, 1))
    recall, precision = _ratio(found, wanted), _ratio(right, given)
    f1 = dict(zip(PARTS, 100 * _ratio(2 * recall * precision, recall + precision), strict=True))
    is_scored = dict(zip(PARTS, (wanted > 0) | ((given > 0) & (settings.convention == "corefud")), strict=True))
    halves = ("links", "non_links")
    f1["blanc"] = _ratio(np.sum([f1[half] for half in halves], 0), np.sum([is_scored[half] for half in halves], 0))
    f1["conll"] = (f1["muc"] + f1["bcub"] + f1["ceafe"]) / 3
    return {metric: f1[metric] for metric in ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll")}


def _draw(generator: np.random.Generator, size: int, resamples: int) -> NDArray:  # [resamples, size]
    """How often each of ``size`` things is drawn, in as many draws with replacement."""
    return generator.multinomial(size, np.full(size, 1 / size), resamples).astype(np.float64)


def _mean_f1(counts: NDArray, documents: NDArray, runs: NDArray, settings: Settings) -> dict[str, NDArray]:
    by_run = f1_scores(documents @ counts, settings)  # [runs, resamples] each
    return {metric: (f1.T * runs).mean(1) for metric, f1 in by_run.items()}


def _summary(a: float, b: float, differences: NDArray) -> Difference:
    differences = differences.round(9)  # so that rounding errors break no tie
    low, high = np.percentile(differences, [2.5, 97.5])
    not_better, not_worse = ((side.sum() + 1) / (len(side) + 1) for side in (differences <= 0, differences >= 0))
    return Difference._make(map(float, (a, b, a - b, low, high, min(2 * not_better, 2 * not_worse, 1), not_better)))


def _ratio(numerator: NDArray, denominator: NDArray) -> NDArray:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)
