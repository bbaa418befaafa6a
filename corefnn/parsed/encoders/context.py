"""The trained layers on top of any source of token vectors."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefnn.parsed import attributes as a
from corefnn.parsed.batch import Text
from corefnn.text.grammar import Gender

_LEVELS = {
    "tag": a.TAGS,
    "relation": a.RELATIONS,
    "entity_label": a.ENTITY_LABELS,
    "entity_start": 2,
    "shape": a.SHAPES,
    "noun_class": a.NOUN_CLASSES,
    "gender": len(Gender),
    "repeats": 9,
    "brevity": 3,
    "quoted": 2,
}
_TOKENS_AT_ONCE = 4096


class Context(nn.Module):
    """Adds the parse's attributes, then mixes each token with its syntactic head and ever farther neighbours.

    Unlike a recurrent layer, this runs on all tokens at once, whatever the documents' lengths.
    """

    def __init__(self, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        *self.starts, levels = accumulate(_LEVELS.values(), initial=0)
        self.attributes = nn.Parameter(0.1 * torch.randn(levels, width))
        self.layers = nn.ModuleList(nn.Linear(4 * width, width) for _ in range(depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))
        self.dropout = nn.Dropout(dropout)

    def weight_layout(self) -> object:
        return _LEVELS

    def forward(self, vectors: Tensor, text: Text) -> Tensor:  # [T, W] -> [T, W]
        attributes = torch.stack(
            [getattr(text.tokens, name) + start for name, start in zip(_LEVELS, self.starts, strict=True)], 1
        )
        vectors = vectors + functional.embedding_bag(attributes, self.attributes, mode="sum")
        for depth, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=False)):
            # Beyond its document a token sees the row of zeros that is appended below.
            around = [text.neighbours(offset) for offset in (-(2**depth), 0, 2**depth)]
            seen = torch.stack(
                [*(torch.where(inside, at, len(vectors)) for at, inside in around), text.tokens.parent], 1
            )
            table = functional.pad(self.dropout(norm(vectors)), (0, 0, 0, 1))
            mixed = [
                layer(table.index_select(0, rows.flatten()).view(len(rows), -1)) for rows in seen.split(_TOKENS_AT_ONCE)
            ]
            vectors = vectors + functional.gelu(torch.cat(mixed))
        return self.dropout(self.norms[-1](vectors))
