"""Scores links in two steps: cheaply for every pair, and then with a `Scorer` for each mention's best options."""

from dataclasses import dataclass
from typing import NoReturn, cast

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

    def forward(self, mentions: Tensor, anaphors: Tensor, codes: Tensor) -> Tensor:  # [M, width], [A] -> [A, M]
        """Each anaphor weighs the ``[A, M, 3]`` features in its own way: distance matters less to a name."""
        queries, keys, weights, as_anaphor, as_antecedent = self.views(mentions).split(self.sizes, 1)
        features = (weights[anaphors] + self.prior).gather(1, codes.flatten(1).long()).view(codes.shape)
        features = sum(features.unbind(2))
        return queries[anaphors] @ keys.T / 4 + features + as_anaphor[anaphors] + as_antecedent.T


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


@dataclass(frozen=True)
class MentionBatch:
    """The part of a `Batch` that this engine has. Each mention stands as one token, whose vector sums it up."""

    vectors: Tensor  # [M, width]
    mentions: Positions  # [M] each
    detection: Tensor  # [M]

    def __getattr__(self, name: str) -> NoReturn:
        raise _MissingAttribute(name)

    def __len__(self) -> int:
        return self.vectors.shape[0]

    @property
    def device(self) -> torch.device:
        return self.vectors.device

    @property
    def index(self) -> Tensor:  # [M]
        return self.mentions.head


class _DenseRows(Rows):
    """With so few features a plain product is fastest, and ONNX has no bag of embeddings."""

    def sum_features(self, table: Tensor) -> Tensor:
        present = table.new_zeros((*self.antecedent.shape, table.shape[0]))
        return present.scatter(2, self.features, 1.0) @ table


class FineLinks(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.scorer: Scorer = SCORERS.build(design.scorer, Sizes(_NEW + 1, design.width))

    def forward(self, mentions: Tensor, detection: Tensor, anaphors: Tensor, options: Tensor, codes: Tensor) -> Tensor:
        """``[A, K]``: what to add to each option's coarse score, against 0 for "new entity"."""
        index = torch.arange(mentions.shape[0], device=mentions.device)
        batch = MentionBatch(mentions, Positions(index, index + 1, index), detection.clamp(-4, 4))
        embedded, anaphor = self.scorer.embed(cast(Batch, batch)), anaphors[:, None]
        new = _DenseRows(anaphor, anaphor, True, torch.full_like(anaphor, _NEW)[..., None])
        return self.scorer(_DenseRows(anaphor, options, False, codes.long()), embedded) - self.scorer(new, embedded)
