"""Encoders give each token a vector, for neural detectors and scorers to share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from corefnn.parsed.batch import Text


class Encoder(nn.Module):
    """Gives each token a vector. Its settings are its constructor's keyword-only arguments."""

    width: int
    reads_parser_vectors = True
    cache: Path | None = None
    """Where training lets an encoder keep the vectors that never change."""

    def forward(self, text: Text) -> Tensor:  # [T, width]
        raise NotImplementedError

    @classmethod
    def side_by_side(cls, copies: Sequence[Self], text: Text) -> Tensor:  # [T, copies * width]
        """Run several copies and join their vectors. A subclass may share the work that they have in common."""
        return torch.cat([copy(text) for copy in copies], 1)
