"""A score's settings, its counts and its report. Counts are summed over documents before anything is divided."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefnn.errors import CorefnnError
from corefnn.metrics import overlap
from corefnn.metrics.overlap import Overlap

PARTS = ("muc", "bcub", "ceafm", "ceafe", "lea", "mentions", "links", "non_links")
SIZE = 4 * len(PARTS)
CHOICES = {"match": ("exact", "head", "partial"), "singletons": ("keep", "drop"), "convention": ("conll", "corefud")}


@dataclass(frozen=True)
class Settings:
    """How a response is compared with its key."""

    match: str = "exact"
    """When two mentions are twins: ``exact``, ``head`` or ``partial``."""
    singletons: str = "keep"
    """Whether to ``keep`` or ``drop`` both sides' entities of one mention."""
    drop_twinless_singletons: bool = False
    """Drop the response's singletons that have no twin in the key, as Rahman and Ng (2011) do."""
    convention: str = "conll"
    """Which official scorer to follow where the two disagree: ``conll`` or ``corefud``."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise CorefnnError(f"{name} is {getattr(self, name)!r}: choose from {', '.join(choices)}")


DEFAULT = Settings()


@dataclass(frozen=True, eq=False)
class Counts:
    """What some documents contribute to every metric. Add them with ``+`` or ``sum``."""

    array: NDArray[np.float64] = field(default_factory=lambda: np.zeros(SIZE))
    """``[SIZE]``: for each of ``PARTS``, recall's numerator and denominator, then precision's."""

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.array + other.array)

    def __radd__(self, zero: int) -> "Counts":
        return self if zero == 0 else NotImplemented


def count_tables(table: Overlap, recall: Overlap | None = None, precision: Overlap | None = None) -> Counts:
    """Every metric's counts. One table is enough, unless a span that is in two entities counts twice."""
    forward, backward = recall or table, (precision or table).transposed()
    by_mentions, by_entities = overlap.ceaf_mentions(table), overlap.ceaf_entities(table)
    links, non_links = overlap.links(forward), overlap.non_links(forward)
    parts = {
        "muc": (*overlap.muc(forward), *overlap.muc(backward)),
        "bcub": (*overlap.b_cubed(forward), *overlap.b_cubed(backward)),
        "ceafm": (by_mentions, table.row_sizes.sum(), by_mentions, table.column_sizes.sum()),
        "ceafe": (by_entities, len(table.row_sizes), by_entities, len(table.column_sizes)),
        "lea": (*overlap.lea(forward), *overlap.lea(backward)),
        "mentions": (*overlap.mentions(forward), *overlap.mentions(backward)),
        "links": (*links, links[0], overlap.links(backward)[1]),
        "non_links": (*non_links, non_links[0], overlap.non_links(backward)[1]),
    }
    return Counts(np.array([parts[name] for name in PARTS], dtype=np.float64).ravel())


def report(counts: Counts, settings: Settings = DEFAULT) -> dict[str, Any]:
    """Each metric's recall, precision and F1, and the CoNLL mean, in percent.

    Args:
        counts: Of one document, or the sum over several.
        settings: They matter only to BLANC, and only where the key has no links or no non-links.
    """
    parts = dict(zip(PARTS, counts.array.reshape(-1, 4).tolist(), strict=True))
    scores: dict[str, Any] = {name: _percent(*parts[name]) for name in ("muc", "bcub", "ceafm", "ceafe")}
    scores["blanc"] = _blanc([parts["links"], parts["non_links"]], settings)
    scores |= {name: _percent(*parts[name]) for name in ("lea", "mentions")}
    scores["conll"] = sum(scores[name]["f1"] for name in ("muc", "bcub", "ceafe")) / 3
    return scores


def _percent(found: float, wanted: float, right: float, given: float) -> dict[str, float]:
    recall = 100 * found / wanted if wanted else 0.0
    precision = 100 * right / given if given else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return {"recall": recall, "precision": precision, "f1": f1}


def _blanc(halves: list[list[float]], settings: Settings) -> dict[str, float]:
    # The CoNLL scorer leaves out a half that the key lacks; the CorefUD scorer, one that both sides lack.
    kept = [
        _percent(found, wanted, right, given)
        for found, wanted, right, given in halves
        if wanted or (given and settings.convention == "corefud")
    ]
    return {name: sum(half[name] for half in kept) / max(len(kept), 1) for name in ("recall", "precision", "f1")}
