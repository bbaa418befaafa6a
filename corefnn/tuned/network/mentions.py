"""From a span of words to a mention: its head, its vector, its type, and a second look at whether it is one."""

import torch
from torch import Tensor, nn

from corefnn.tuned.design import Design
from corefnn.tuned.labels import TYPES
from corefnn.tuned.runtime import MentionScores

_HEAD_WIDTH = 16
_POOLED = 3
MASKED = -1e4
"""A score that no choice takes, and that stays finite in 16 bits."""


class Mentions(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        schemes, self.widest = len(design.schemes), design.widest_mention
        self.attention = nn.Linear(design.width, 3 * _HEAD_WIDTH + 1)
        self.project = nn.Linear(3 * design.width, design.width)
        self.widths = nn.Parameter(torch.zeros(self.widest, design.width))
        self.schemes = nn.Parameter(torch.zeros(schemes, design.width))
        self.dropout = nn.Dropout(design.dropout)
        self.correction = nn.Parameter(torch.zeros(schemes, design.width))
        self.types = nn.Linear(design.width, len(TYPES))

    def forward(self, words: Tensor, start: Tensor, end: Tensor, scheme: Tensor) -> MentionScores:
        """From ``[T, width]`` words, ``[M]`` spans, and one scheme for all or for each."""
        last = end - 1
        places = start[:, None] + torch.arange(self.widest, device=start.device)  # [M, widest]
        inside = torch.minimum(places, last[:, None])
        from_first, from_last, keys, ranks = self.attention(words).split(_HEAD_WIDTH, 1)
        heads = (keys[inside] @ (from_first[start] + from_last[last])[..., None])[..., 0] / 4 + ranks[:, 0][inside]
        heads = heads.masked_fill(places != inside, MASKED)

        # The few likeliest heads hold nearly all the weight, and cost far less to pool than every word.
        weights, likeliest = heads.topk(min(_POOLED, self.widest))
        head = (weights.softmax(1)[:, None] @ words[inside.gather(1, likeliest)])[:, 0]
        hidden = self.project(torch.cat([words[start], words[last], head], 1))
        hidden = hidden + self.widths[(last - start).clamp(max=self.widest - 1)] + self.schemes[scheme]
        vectors = self.dropout(nn.functional.gelu(hidden))
        return MentionScores(vectors, heads, (vectors * self.correction[scheme]).sum(1), self.types(vectors))
