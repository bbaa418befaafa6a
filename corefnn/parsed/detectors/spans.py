"""A neural detector: scores every span within a sentence from the encoder's vectors and the parse's hints.

A span is a mention if it is a referring phrase, and is then annotated. The two are scored apart, so that a
corpus which marks every phrase can teach the first.
"""

from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from corefnn.errors import CorefnnError
from corefnn.parsed.attributes import VARIANTS
from corefnn.parsed.batch import Text
from corefnn.parsed.detectors import Detector, ScoredSpans
from corefnn.support.keys import pair_key
from corefnn.support.registry import DETECTORS

_TOKENS_AT_ONCE = 512
_PRIOR = -5.0  # few spans are phrases; starting there saves the first epoch


@DETECTORS.register("spans")
class SpanDetector(Detector):
    def __init__(
        self, vectors: int, *, threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5, longest: int = 40, hidden: int = 64
    ) -> None:
        super().__init__()
        if not vectors:
            raise CorefnnError("the spans detector needs an encoder: set encoder to spacy or huggingface")
        self.threshold, self.longest = threshold, longest
        self.views = nn.Linear(vectors, 5 * hidden)
        self.widths = nn.Parameter(torch.zeros(longest, hidden))
        self.hints = nn.Parameter(0.1 * torch.randn(VARIANTS + 4 + longest, hidden))
        self.any_span, self.proposed_span = nn.Linear(hidden, 2), nn.Linear(hidden, 2)

    def forward(self, text: Text, vectors: Tensor | None) -> ScoredSpans:
        assert vectors is not None
        count, device = len(vectors), vectors.device
        as_first, as_last, *as_proposed = self.views(vectors).chunk(5, 1)
        # [T, longest, H]: the last tokens of the spans that start at each token, as a view.
        lasts = functional.pad(as_last, (0, 0, 0, self.longest - 1)).unfold(0, self.longest, 1).transpose(1, 2)
        pairs = zip(as_first.split(_TOKENS_AT_ONCE), lasts.split(_TOKENS_AT_ONCE), strict=True)
        logits = torch.cat(
            [self.any_span((first[:, None] + self.widths + last).relu_()) for first, last in pairs]
        ).flatten(0, 1)  # [T * longest, phrase and annotated]

        spans = text.spans
        width = (spans.end - spans.start - 1).clamp(max=self.longest - 1)
        hints = torch.stack([spans.variant, VARIANTS + spans.repeats, VARIANTS + 4 + width], 1)
        hidden = functional.embedding_bag(hints, self.hints, mode="sum")
        for view, tokens in zip(as_proposed, (spans.start, spans.end - 1, spans.head), strict=True):
            hidden = hidden + view.index_select(0, tokens)
        bonus = (self.proposed_span(hidden.relu()) + 2) * (spans.end - spans.start <= self.longest)[:, None]
        logits = logits.index_add(0, spans.start * self.longest + width, bonus.to(logits.dtype)).float()
        phrase = logits[:, 0] + _PRIOR
        mention = logits[:, 1] - 2 + functional.logsigmoid(phrase)

        start = torch.arange(count, device=device)[:, None].expand(-1, self.longest)
        end = start + torch.arange(1, self.longest + 1, device=device)
        sentence = pair_key(text.document, text.tokens.sentence)
        within = (end <= count) & (sentence[(end - 1).clamp(max=count - 1)] == sentence[:, None])
        return ScoredSpans(start.flatten(), end.flatten(), mention.masked_fill(~within.flatten(), -torch.inf), phrase)
