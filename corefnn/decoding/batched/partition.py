"""Partitions as label tensors.

A partition is ``[..., M]`` integers that label each mention with its entity's first mention, so equal
partitions are equal tensors. Links are ``[..., M]`` antecedents; an entity's first mention links to itself.
"""

import torch
from torch import Tensor


def from_links(antecedents: Tensor) -> Tensor:
    """Follow links to their ends, doubling the stride so that the steps are few and known in advance."""
    labels = antecedents
    for _ in range(antecedents.shape[-1].bit_length()):
        labels = labels.gather(-1, labels)
    return labels


def to_links(labels: Tensor) -> Tensor:
    """Link each mention to the nearest earlier one with its label. Any integers will do as labels."""
    sorted_labels, order = labels.sort(dim=-1, stable=True)
    continues = sorted_labels == sorted_labels.roll(1, -1)
    continues[..., :1] = False
    return torch.empty_like(order).scatter_(-1, order, torch.where(continues, order.roll(1, -1), order))


def canonical(labels: Tensor) -> Tensor:
    """The partition that arbitrary integer labels describe."""
    return from_links(to_links(labels))


def closure(related: Tensor, candidates: Tensor) -> Tensor:  # [M]
    """The finest partition that joins each mention with the ``[M, K]`` candidates that it is related to."""
    anaphor, place = (related & (candidates >= 0)).nonzero().T
    ends = torch.stack([candidates[anaphor, place], anaphor])  # [2, edges]
    labels = torch.arange(len(candidates), device=candidates.device)
    # Hanging each tree under its earliest neighbour takes a logarithmic number of rounds.
    while ends.shape[1]:
        labels = from_links(labels.scatter_reduce(0, ends.amax(0), ends.amin(0), "amin"))
        ends = labels[ends]
        ends = ends[:, ends[0] != ends[1]]
    return labels
