"""From subwords to words: their vectors, their tags, and a score for every span."""

import torch
from torch import Tensor, nn

from corefnn.tuned.design import Design
from corefnn.tuned.labels import RELATIONS, TAGS
from corefnn.tuned.runtime import WordScores
from corefnn.tuned.subwords import SHAPES

_SPAN_WIDTH = 96


class Words(nn.Module):
    def __init__(self, design: Design, encoder_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(2 * encoder_width, design.width)
        self.kinds = nn.Parameter(torch.zeros(2 * SHAPES, design.width))
        self.dropout = nn.Dropout(design.dropout)
        self.classify = nn.Linear(design.width, len(TAGS) + len(RELATIONS) + 1)
        self.zeros = nn.Linear(design.width, 1) if design.zeros else None

    def forward(self, edges: Tensor, kinds: Tensor) -> WordScores:
        """From ``[T, 2 * encoder width]`` first and last subwords, and ``[T]`` codes for capitals and quotation."""
        hidden = self.project(self.dropout(edges)) + nn.functional.embedding(kinds, self.kinds)
        vectors = self.dropout(nn.functional.gelu(hidden))
        tags, relations, starts = self.classify(vectors).split([len(TAGS), len(RELATIONS), 1], 1)
        return WordScores(vectors, tags, relations, starts[:, 0], self.zeros(vectors)[:, 0] if self.zeros else None)


class SpanScores(nn.Module):
    """A product of the first word and the last, plus a score for each word inside and for the width."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        schemes, self.widest = len(design.schemes), design.widest_mention
        self.edges = nn.Linear(design.width, 2 * _SPAN_WIDTH)
        self.agreement = nn.Parameter(torch.full((schemes, _SPAN_WIDTH), 0.3))
        self.roles = nn.Parameter(torch.zeros(schemes, design.width, 3))  # as first, as last, and inside
        self.widths = nn.Parameter(-2 - torch.arange(1.0, self.widest + 1).log().repeat(schemes, 1) * 1.5)

    def forward(self, words: Tensor, scheme: Tensor) -> Tensor:  # [T, width], [1] or [T] -> [T, widest]
        """Blocks of ``widest`` first words meet the twice as many that can end their spans, in one product each."""
        count, steps = words.shape[0], torch.arange(self.widest, device=words.device)
        blocks = torch.arange((count + self.widest - 1) // self.widest, device=words.device)
        reach = torch.cat([steps, steps + self.widest])
        lasts = (blocks[:, None] * self.widest + reach).clamp(max=count - 1)  # [blocks, 2 * widest]
        firsts = lasts[:, : self.widest]

        as_first, as_last = self.edges(words).chunk(2, 1)
        opens, closes, inside = (words @ self.roles).gather(0, scheme[None, :, None].expand(1, count, 3))[0].unbind(1)
        running = (0.1 * inside)[lasts].cumsum(1)
        scores = (as_first * self.agreement.index_select(0, scheme))[firsts] @ as_last[lasts].transpose(1, 2)
        scores = scores + (opens[firsts] - running[:, : self.widest])[..., None] + (closes[lasts] + running)[:, None]
        band = scores.gather(2, (steps[:, None] + steps).expand(scores.shape[0], -1, -1))
        return band.flatten(0, 1)[:count] + self.widths.index_select(0, scheme)
