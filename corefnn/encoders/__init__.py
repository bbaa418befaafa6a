"""Encoders give each token a vector, for neural detectors and scorers to share."""

from pathlib import Path

from torch import Tensor, nn

from corefnn.batch import Text


class Encoder(nn.Module):
    """Its settings are its constructor's keyword-only arguments."""

    width: int
    reads_parser_vectors = True
    cache: Path | None = None
    """Where training lets an encoder keep the vectors that never change."""

    def forward(self, text: Text) -> Tensor:  # [T, width]
        raise NotImplementedError
