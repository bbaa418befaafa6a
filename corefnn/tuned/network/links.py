"""Scores links in two steps: cheaply for every pair, and then with a `Scorer` for each mention's best options."""

import copy
from dataclasses import dataclass
from typing import NoReturn

import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.scorers import Batch, Rows, Scorer, Sizes
from corefnn.support.registry import SCORERS
from corefnn.tuned.design import Design
from corefnn.tuned.features import COARSE_LEVELS, PAIR_LEVELS

_COARSE_WIDTH = 128
_NEW = sum(PAIR_LEVELS.values())
"""The one feature of the "new entity" option."""


class CoarseLinks(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.sizes = [_COARSE_WIDTH, _COARSE_WIDTH, sum(COARSE_LEVELS.values()), 1, 1]
        self.views = nn.Linear(design.width, sum(self.sizes))
        # Near mentions start ahead, so that the first steps' options hold right ones.
        nearness = -1.5 - 0.35 * torch.arange(COARSE_LEVELS["mentions apart"])
        matches = torch.tensor([0.0, 3, 3, 4])
        self.prior = nn.Parameter(torch.cat([nearness, matches, torch.zeros(COARSE_LEVELS["speakers"])]))

    def forward(self, mentions: Tensor, anaphors: Tensor, codes: Tensor, pools: Tensor | None = None) -> Tensor:
        """``[A, M]`` scores for ``[A]`` anaphors, or ``[G, A, N]`` for ``[G, A]`` ones against ``[G, N]`` pools.

        Each anaphor weighs a pair's three features in its own way: distance matters less to a name.
        """
        queries, keys, weights, as_anaphor, as_antecedent = self.views(mentions).split(self.sizes, 1)
        if pools is not None:
            keys, as_antecedent = keys[pools], as_antecedent[pools]
        features = (weights[anaphors] + self.prior).gather(-1, codes.flatten(-2).long()).view(codes.shape)
        products = queries[anaphors] @ keys.transpose(-1, -2) / 4
        return products + sum(features.unbind(-1)) + as_anaphor[anaphors] + as_antecedent.transpose(-1, -2)


class _MissingAttribute(CorefnnError, AttributeError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the scorer reads batch.{name}, which only the parsed engine has: the tuned engine gives batch.vectors, "
            ".detection, .index and .device, and batch.mentions.start, .end and .head"
        )


@dataclass(frozen=True)
class Positions:
    start: Tensor
    end: Tensor
    head: Tensor

    def __getattr__(self, name: str) -> NoReturn:
        raise _MissingAttribute(f"mentions.{name}")


class MentionBatch(Batch):
    """Each mention stands as one token, whose vector sums it up."""

    def __getattr__(self, name: str) -> NoReturn:
        raise _MissingAttribute(name)


class _DenseRows(Rows):
    """With so few features a plain product is fastest, and ONNX has no bag of embeddings."""

    def sum_features(self, table: Tensor) -> Tensor:
        present = table.new_zeros((*self.antecedent.shape, table.shape[0]))
        return present.scatter(2, self.features, 1.0) @ table


class FineLinks(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.scorer: Scorer = SCORERS.build(design.scorer, Sizes(_NEW + 1, design.width))
        self.reads_context = _reads_context(self, design.width)
        """Whether the scorer's view of one mention depends on the others, so that passages can't share a call."""

    def forward(self, mentions: Tensor, detection: Tensor, anaphors: Tensor, options: Tensor, codes: Tensor) -> Tensor:
        """``[A, K]``: what to add to each option's coarse score, against 0 for "new entity"."""
        index = torch.arange(mentions.shape[0], device=mentions.device)
        batch = MentionBatch(
            mentions=Positions(index, index + 1, index), detection=detection.clamp(-4, 4), vectors=mentions
        )
        embedded, anaphor = self.scorer.embed(batch), anaphors[:, None]
        new = _DenseRows(anaphor, anaphor, True, torch.full_like(anaphor, _NEW)[..., None])
        return self.scorer(_DenseRows(anaphor, options, False, codes.long()), embedded) - self.scorer(new, embedded)


@torch.no_grad()
def _reads_context(fine: FineLinks, width: int) -> bool:
    """Scores the same links alone and among other mentions, with random weights, since some may start at zero."""
    fine, generator = copy.deepcopy(fine).eval(), torch.Generator().manual_seed(0)
    for weight in fine.parameters():
        weight.normal_(std=max(weight.shape[-1:], default=1) ** -0.5, generator=generator)
    vectors, detection = torch.randn(9, width, generator=generator), torch.randn(9, generator=generator)
    anaphors, options = torch.tensor([2, 3]), torch.tensor([[1, 0], [2, 0]])
    codes = torch.arange(len(PAIR_LEVELS)).expand(2, 2, -1)
    alone = fine(vectors[3:7], detection[3:7], anaphors, options, codes)
    return not torch.allclose(alone, fine(vectors, detection, anaphors + 3, options + 3, codes), 1e-4, 1e-5)
