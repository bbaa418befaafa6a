"""A document as a stream of text and well-nested marks, which every view renders in its own way."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from corefnn.document import Document, Mention, Quotation
from corefnn.formats.writing import has_labels, stretches
from corefnn.text.speaker_labels import Label
from corefnn.views.entity_list import ListedEntity
from corefnn.views.paragraphs import TAGGED_FORMATS

Break = TypeVar("Break")
Markable = Mention | Quotation | Label


class Marked(NamedTuple):
    """A mention with its entity's number, or a quotation or a label with its speaker's (0 if it has none)."""

    entity: int
    span: Markable


class Mark(NamedTuple):
    """The start or end of a part of a span. One with gaps, or that crosses another or a break, has several parts."""

    opens: bool
    entity: int
    span: Markable
    is_cut: bool
    """Whether another part comes before this start, or after this end."""

    @property
    def is_quotation(self) -> bool:
        return isinstance(self.span, Quotation)

    @property
    def is_label(self) -> bool:
        return isinstance(self.span, Label)


class Speaker(NamedTuple):
    """The start of a turn; without a name, the end of one."""

    name: str | None


class _Piece(NamedTuple):
    end: int
    entity: int
    span: Markable


def marked_turns(document: Document, entities: list[ListedEntity]) -> Iterator[str | Mark | Speaker]:
    """The text with its mentions, broken where the speaker changes."""
    turns = () if has_labels(document) and document.text_format not in TAGGED_FORMATS else document.turns
    speakers = {turn.end: Speaker(None) for turn in turns}
    speakers |= {turn.start: Speaker(turn.speaker) for turn in turns}
    return nested(document.text, marked_mentions(entities), speakers)


def marked_mentions(entities: Iterable[ListedEntity]) -> list[Marked]:
    return [Marked(entity.number, mention) for entity in entities for mention in entity.mentions]


def nested(text: str, spans: Iterable[Marked], breaks: Mapping[int, Break]) -> Iterator[str | Mark | Break]:
    """The strings are the whole text, in order. Each break comes at its offset, with no mark open."""
    starting: dict[int, list[_Piece]] = defaultdict(list)
    for entity, span in spans:
        for start, end in stretches(span) if isinstance(span, Mention) else [(span.start, span.end)]:
            starting[start].append(_Piece(end, entity, span))
    ends = {piece.end for group in starting.values() for piece in group}

    stack: list[_Piece] = []
    done = 0
    for at in sorted({*starting, *ends, *breaks, len(text)}):
        if done < at:
            yield text[done:at]
        done = at
        keep = next((depth for depth, piece in enumerate(stack) if piece.end == at), len(stack))
        keep = 0 if at in breaks else keep
        closed, stack = stack[keep:], stack[:keep]
        for piece in reversed(closed):
            yield Mark(False, piece.entity, piece.span, at < piece.span.end)
        if at in breaks:
            yield breaks[at]
        opening = [piece for piece in closed if piece.end > at] + starting.get(at, [])
        for piece in sorted(opening, key=lambda piece: -piece.end):
            yield Mark(True, piece.entity, piece.span, at > piece.span.start)
            if piece.end > at:
                stack.append(piece)
            else:
                yield Mark(False, piece.entity, piece.span, at < piece.span.end)
