"""The transitive closure of a relation between mentions."""

import torch
from torch import Tensor

from corefnn.parsed import partition


def closure(related: Tensor, candidates: Tensor) -> Tensor:  # [M]
    """The finest partition that joins each mention with the ``[M, K]`` candidates that it is related to."""
    anaphor, place = (related & (candidates >= 0)).nonzero().T
    ends = torch.stack([candidates[anaphor, place], anaphor])  # [2, edges]
    labels = torch.arange(len(candidates), device=candidates.device)
    # Hanging each tree under its earliest neighbour takes a logarithmic number of rounds.
    while ends.shape[1]:
        labels = partition.from_links(labels.scatter_reduce(0, ends.amax(0), ends.amin(0), "amin"))
        ends = labels[ends]
        ends = ends[:, ends[0] != ends[1]]
    return labels
