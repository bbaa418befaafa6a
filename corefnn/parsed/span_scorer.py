"""Compares two mentions' encoder vectors, beside the pair's sparse features."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from corefnn.errors import CorefnnError
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features.templates import MENTION_LEVELS, mention_columns
from corefnn.scorers import Batch, Rows, Scorer, Sizes, register

_ATTRIBUTES = (
    *("kind", "pronoun", "gender", "number", "animacy", "semantic_class", "noun_class", "entity_label"),
    *("role", "determiner", "width", "repeats", "nested", "quoted", "reflexive", "possessive"),
    *("coordinated", "expletive"),
)
_MENTIONS_AT_ONCE = 4096


@register("span")
class SpanScorer(Scorer):
    reads_half_precision = True

    def __init__(self, sizes: Sizes, *, width: int = 256, hidden: int = 128, dropout: float = 0.2) -> None:
        super().__init__()
        if not sizes.vectors:
            raise CorefnnError("the span scorer needs an encoder: set encoder to spacy or huggingface")
        *self.starts, levels = accumulate((MENTION_LEVELS[name] for name in _ATTRIBUTES), initial=0)
        self.attributes = nn.Parameter(0.1 * torch.randn(levels, width))
        self.words = nn.Linear(3 * sizes.vectors + 1, width)
        self.views = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, 5 * hidden))
        self.features = nn.Parameter(0.05 * torch.randn(sizes.features, hidden))
        self.product = nn.Linear(hidden, hidden, bias=False)
        self.link, self.new = nn.Linear(hidden, 1), nn.Linear(hidden, 1)
        self.hidden = hidden

    def weight_layout(self) -> object:
        return [(name, MENTION_LEVELS[name]) for name in _ATTRIBUTES]

    def embed(self, batch: Batch) -> Tensor:  # [5, M, H]: as anaphor and as antecedent, each twice, and as new
        if not isinstance(batch, ParsedBatch):
            raise CorefnnError("the span scorer reads a parse, which only the parsed engine has: use product")
        assert batch.vectors is not None
        m, columns = batch.mentions, mention_columns(batch)
        tokens = torch.stack([m.start, m.end - 1, m.head], 1)
        attributes = torch.stack(
            [columns[name] + start for name, start in zip(_ATTRIBUTES, self.starts, strict=True)], 1
        )
        # The detector is surer of its training documents than of any other, so there its verdict is blurred.
        detection = batch.detection + 1.5 * torch.randn_like(batch.detection) if self.training else batch.detection
        views = batch.vectors.new_empty((5, len(batch), self.hidden))
        for start in range(0, len(batch), _MENTIONS_AT_ONCE):
            some = slice(start, start + _MENTIONS_AT_ONCE)
            words = embedding(tokens[some], batch.vectors).flatten(1).float()
            hidden = self.words(torch.cat([words, detection[some, None].clamp(-4, 4)], 1))
            hidden = hidden + nn.functional.embedding_bag(attributes[some], self.attributes, mode="sum")
            views[:, some] = self.views(hidden).unflatten(1, (5, self.hidden)).transpose(0, 1)
        return views

    def forward(self, rows: Rows, mentions: Tensor) -> Tensor:
        k_sum, k_product, j_sum, j_product, as_new = mentions
        hidden = rows.sum_features(self.features)
        if rows.new:
            return self.new((hidden + _rows_of(as_new, rows.anaphor)).relu()).squeeze(-1)
        product = _rows_of(k_product, rows.anaphor) * _rows_of(j_product, rows.antecedent)
        hidden = hidden + self.product(product) + _rows_of(k_sum, rows.anaphor) + _rows_of(j_sum, rows.antecedent)
        return self.link(hidden.relu_()).squeeze(-1) + product.sum(-1) / self.hidden**0.5


def _rows_of(view: Tensor, mentions: Tensor) -> Tensor:
    """Look up the mentions' vectors, in 32 bits even where a long document's are stored in 16."""
    return embedding(mentions, view).float()
