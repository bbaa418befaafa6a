"""The tensors that models read. They hold no labels.

Documents are packed end to end: ``T`` counts the tokens of a whole batch and ``M`` its mentions, and every
position is an index into those. A pair tensor is ``[M, K]``: axis 0 is the anaphor *k*, the mention being
resolved, and axis 1 its candidate antecedents *j*, nearest first. So ``argmax`` breaks ties toward the nearest.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import torch
from torch import Tensor

from corefnn.parsed.attributes import Mentions, Spans, Tokens
from corefnn.scorers import Batch


class _Movable:
    def to(self, device: torch.device | str) -> Self:
        def move(value: Any) -> Any:
            if isinstance(value, Tokens | Spans | Mentions):
                return type(value)(*map(move, value))
            return value.to(device) if isinstance(value, Tensor | _Movable) else value

        return replace(self, **{field.name: move(getattr(self, field.name)) for field in fields(self)})  # type: ignore[type-var,arg-type]


@dataclass(frozen=True, eq=False)
class Text(_Movable):
    """The tokens of a batch: what encoders and detectors read."""

    tokens: Tokens[Tensor]  # [T] each
    document: Tensor  # [T]
    spans: Spans[Tensor]  # [S] each
    vectors: Tensor  # [T, D], the parser's
    words: list[list[str]]
    spaces: list[list[bool]]

    def neighbours(self, offset: int) -> tuple[Tensor, Tensor]:  # [T], [T]
        """The position ``offset`` tokens away from each token, and whether that is in its document."""
        count = len(self.document)
        wanted = torch.arange(offset, count + offset, device=self.document.device)
        position = wanted.clamp(0, max(count - 1, 0))
        return position, (position == wanted) & (self.document[position] == self.document)


@dataclass(frozen=True, eq=False, kw_only=True)
class ParsedBatch(Batch, _Movable):
    """The mentions of a batch with all their attributes, and the features of their pairs."""

    mentions: Mentions[Tensor]  # [M] each
    lengths: tuple[int, ...]
    """The number of mentions in each document."""
    position: Tensor  # [M], within the document
    candidates: Tensor  # [M, K], padded with -1
    codes: Tensor  # [M, K, pair features], bytes
    text: Text
