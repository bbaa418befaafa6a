"""The parser's own token vectors, which come at no cost, with word embeddings of our own."""

import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.parsed.batch import Text
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.encoders.context import Context
from corefnn.support.registry import ENCODERS


@ENCODERS.register("spacy")
class ParserVectors(Encoder):
    def __init__(
        self,
        *,
        parser_width: int = 96,
        width: int = 128,
        depth: int = 3,
        word_buckets: int = 16384,
        word_width: int = 32,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        self.width, self.parser_width = width, parser_width
        self.words = nn.Parameter(0.02 * torch.randn(word_buckets, word_width))
        self.input = nn.Sequential(nn.Dropout(dropout), nn.Linear(parser_width + word_width, width))
        self.context = Context(width, depth, dropout)

    def forward(self, text: Text) -> Tensor:
        if text.vectors.shape[1] != self.parser_width:
            raise CorefnnError(
                f"the pipeline's token vectors have width {text.vectors.shape[1]}: set encoder.parser_width to that"
            )
        # Two buckets per word, so that hardly any two words share both.
        buckets = len(self.words)
        rows = torch.stack([text.tokens.lemma % buckets, text.tokens.lemma // buckets % buckets], 1)
        words = nn.functional.embedding_bag(rows, self.words, mode="sum")
        return self.context(self.input(torch.cat([text.vectors, words], 1)), text)
