"""Encodes and detects a long text part by part, so that only the token vectors take memory for all of it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor

from corefnn.parsed.attributes import Spans, Tokens
from corefnn.parsed.batch import Text
from corefnn.parsed.detectors import Detector, ScoredSpans, above
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.syntax.parse import Parse

PART_TOKENS = 16_384


def cuts(parses: Sequence[Parse]) -> list[int]:
    """The tokens at which to cut a batch: inside its long documents only, and if possible between sentences."""
    found = []
    for parse, offset in zip(parses, accumulate(map(len, parses), initial=0), strict=False):
        for wanted in range(PART_TOKENS, len(parse), PART_TOKENS):
            start = bisect_left(parse.sentences, parse.sentences[wanted])
            found.append(offset + (start if start > wanted - PART_TOKENS // 2 else wanted))
    return found


def read_in_parts(
    text: Text, cuts: list[int], encoder: Encoder | None, detector: Detector, *, half: bool
) -> tuple[Tensor | None, ScoredSpans]:
    """The ``[T, width]`` vectors, and the spans above the detector's threshold. ``half`` keeps 16 bits."""
    count = len(text.document)
    width, dtype = encoder.width if encoder else 0, torch.float16 if half else torch.float32
    vectors, kept = text.vectors.new_empty((count, width), dtype=dtype), []
    for start, end in pairwise([0, *cuts, count]):
        part = _part(text, start, end)
        encoded = encoder(part) if encoder else None
        if encoded is not None:
            vectors[start:end] = encoded
        own = above(detector(part, encoded), detector.threshold)
        kept.append((own.start + start, own.end + start, own.logit))
    return vectors if encoder else None, ScoredSpans(*map(torch.cat, zip(*kept, strict=True)))


def _part(text: Text, start: int, end: int) -> Text:
    tokens: Tokens[Tensor] = Tokens._make(column[start:end] for column in text.tokens)
    inside = (text.spans.start >= start) & (text.spans.end <= end)
    spans: Spans[Tensor] = Spans._make(column[inside] for column in text.spans)
    offsets = accumulate(map(len, text.words), initial=0)
    shares = [slice(max(start - offset, 0), max(end - offset, 0)) for offset in offsets]
    return Text(
        tokens=tokens._replace(parent=tokens.parent.clamp(start, end - 1) - start),
        document=text.document[start:end],
        spans=spans._replace(start=spans.start - start, end=spans.end - start, head=spans.head - start),
        vectors=text.vectors[start:end],
        words=[words[share] for words, share in zip(text.words, shares, strict=False)],
        spaces=[spaces[share] for spaces, share in zip(text.spaces, shares, strict=False)],
    )
