"""Scores whether a quotation is speech, and which of the people near it says it."""

import torch
from torch import Tensor, nn

from corefnn.tuned.design import Design
from corefnn.tuned.features import SPEAKER_LEVELS

_HIDDEN = 96


class Speakers(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.quotation = nn.Linear(2 * design.width, 2 * _HIDDEN + 1)
        self.person = nn.Linear(design.width, 2 * _HIDDEN)
        self.features = nn.Parameter(0.2 * torch.randn(sum(SPEAKER_LEVELS.values()), _HIDDEN))
        self.output = nn.Linear(_HIDDEN, 1)

    def forward(self, marks: Tensor, mentions: Tensor, options: Tensor, codes: Tensor) -> tuple[Tensor, Tensor]:
        """``[Q]`` log odds of speech, and ``[Q, K]`` scores against 0 for "none of them".

        ``marks`` is ``[Q, 2 * width]``, the vectors of each quotation's first and last word.
        """
        q_sum, q_product, is_speech = self.quotation(marks).split(_HIDDEN, 1)
        p_sum, p_product = self.person(mentions)[options].chunk(2, 2)
        hidden = self.features[codes.long()].sum(2) + q_sum[:, None] + p_sum + q_product[:, None] * p_product
        return is_speech[:, 0], self.output(hidden.relu())[..., 0]
