"""The table that every metric is read from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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
