"""The heaviest one-to-one matching of a sparse bipartite graph."""

import numpy as np
from numpy.typing import NDArray

from corefnn.errors import needing_full_install

with needing_full_install():
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

EDGES_PER_CALL = 2000
"""The solver is quadratic in its nodes, so it gets whole components about this many edges at a time."""


def best_matching(rows: NDArray, columns: NDArray, weights: NDArray) -> NDArray:
    """The indices of the chosen edges. Edges are distinct, and their weights positive."""
    if len(rows) == 0:
        return np.empty(0, dtype=np.intp)
    if len(rows) <= EDGES_PER_CALL:
        return _solve(rows, columns, weights)
    height = rows.max() + 1
    nodes = height + columns.max() + 1
    graph = csr_matrix((weights, (rows, height + columns)), shape=(nodes, nodes))
    component = connected_components(graph, directed=False)[1][rows]  # [edges]
    call = (np.bincount(component).cumsum() // EDGES_PER_CALL)[component]  # [edges]
    groups = (np.flatnonzero(call == number) for number in np.unique(call))
    return np.concatenate([edges[_solve(rows[edges], columns[edges], weights[edges])] for edges in groups])


def _solve(rows: NDArray, columns: NDArray, weights: NDArray) -> NDArray:
    rows, columns = np.unique(rows, return_inverse=True)[1], np.unique(columns, return_inverse=True)[1]
    height, width = rows.max() + 1, columns.max() + 1
    # The solver matches every row, so each has a column of its own that stands for no match. It reads
    # zero as no edge, so all weights are raised by one.
    spare = np.arange(height)
    graph = csr_matrix((np.r_[weights + 1.0, np.ones(height)], (np.r_[rows, spare], np.r_[columns, width + spare])))
    column_of_row = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return np.flatnonzero(column_of_row[rows] == columns)
