"""The table of shared mentions, and each metric's formula on it.

A formula gives recall, as a numerator and a denominator. Precision is the transposed table's recall.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefnn.metrics.assignment import best_matching

Fraction = tuple[float, float]


@dataclass(frozen=True)
class Overlap:
    """How many mentions each key entity (a row) shares with each response entity (a column).

    Only cells above zero are held, so there are no more of them than mentions.
    """

    row_sizes: NDArray  # [key entities]
    column_sizes: NDArray  # [response entities]
    rows: NDArray  # [cells]
    columns: NDArray  # [cells]
    shared: NDArray  # [cells]

    @classmethod
    def tally(cls, row_sizes: NDArray, column_sizes: NDArray, rows: NDArray, columns: NDArray) -> "Overlap":
        """The table of shared mentions that are given one by one, as a row and a column each."""
        width = max(len(column_sizes), 1)
        cells, shared = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)
        return cls(row_sizes, column_sizes, cells // width, cells % width, shared)

    def transposed(self) -> "Overlap":
        """Key and response exchanged, which turns recall into precision."""
        return Overlap(self.column_sizes, self.row_sizes, self.columns, self.rows, self.shared)


def mentions(table: Overlap) -> Fraction:
    """The mentions that have a twin."""
    return table.shared.sum(), table.row_sizes.sum()


def muc(table: Overlap) -> Fraction:
    """Vilain et al. (1995): the links of each entity's spanning tree that survive."""
    return (table.shared - 1).sum(), (table.row_sizes - 1).sum()


def b_cubed(table: Overlap) -> Fraction:
    """Bagga and Baldwin (1998): for each mention, the share of its entity that stays with it."""
    return (table.shared**2 / table.row_sizes[table.rows]).sum(), table.row_sizes.sum()


def ceaf_mentions(table: Overlap) -> float:
    """Luo (2005): the mentions shared under the best pairing of entities. The numerator of both sides."""
    return _best_total(table, table.shared)


def ceaf_entities(table: Overlap) -> float:
    """Luo (2005): the summed Dice coefficients of the best pairing. The numerator of both sides."""
    sizes = table.row_sizes[table.rows] + table.column_sizes[table.columns]
    return _best_total(table, 2 * table.shared / sizes)


def lea(table: Overlap) -> Fraction:
    """Moosavi and Strube (2016): each entity's share of links found, weighted by its size.

    A singleton has one link, to itself, which is found if its twin is a singleton too.
    """
    sizes = table.row_sizes[table.rows]
    found = np.where(sizes == 1, table.column_sizes[table.columns] == 1, _pairs(table.shared))
    return (sizes * found / np.maximum(_pairs(sizes), 1)).sum(), table.row_sizes.sum()


def links(table: Overlap) -> Fraction:
    """Half of BLANC (Luo et al., 2014): the pairs within an entity that are so on both sides."""
    return _pairs(table.shared).sum(), _pairs(table.row_sizes).sum()


def non_links(table: Overlap) -> Fraction:
    """The other half: the pairs across entities that are so on both sides, by inclusion and exclusion."""
    in_a_row = _pairs(np.bincount(table.rows, table.shared)).sum()
    in_a_column = _pairs(np.bincount(table.columns, table.shared)).sum()
    found = _pairs(table.shared.sum()) - in_a_row - in_a_column + _pairs(table.shared).sum()
    return float(found), float(_pairs(table.row_sizes.sum()) - _pairs(table.row_sizes).sum())


def _pairs(sizes: NDArray) -> NDArray:
    return sizes * (sizes - 1.0) / 2


def _best_total(table: Overlap, similarity: NDArray) -> float:
    return similarity[best_matching(table.rows, table.columns, similarity)].sum()
