"""A document as a stream of text and well-nested marks, which every view renders in its own way."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from corefnn.document import Document, Mention
from corefnn.views.roster import Listed, pieces


class Mark(NamedTuple):
    """The start or end of a part of a mention. One with gaps, or that crosses another, has several parts."""

    opens: bool
    entity: int
    mention: Mention
    is_cut: bool
    """Whether another part comes before this start, or after this end."""


class Speaker(NamedTuple):
    """The start of a turn; without a name, the end of one."""

    name: str | None


class _Piece(NamedTuple):
    end: int
    entity: int
    mention: Mention


def markup(document: Document, entities: list[Listed]) -> Iterator[str | Mark | Speaker]:
    """The strings are the whole text, in order. No mark is open at a `Speaker`."""
    starting: dict[int, list[_Piece]] = defaultdict(list)
    for entity in entities:
        for mention in entity.mentions:
            for start, end in pieces(mention):
                starting[start].append(_Piece(end, entity.number, mention))
    speakers = {turn.end: Speaker(None) for turn in document.turns}
    speakers |= {turn.start: Speaker(turn.speaker) for turn in document.turns}
    ends = {piece.end for group in starting.values() for piece in group}

    stack: list[_Piece] = []
    done = 0
    for at in sorted({*starting, *ends, *speakers, len(document.text)}):
        if done < at:
            yield document.text[done:at]
        done = at
        keep = next((depth for depth, piece in enumerate(stack) if piece.end == at), len(stack))
        keep = 0 if at in speakers else keep
        closed, stack = stack[keep:], stack[:keep]
        for piece in reversed(closed):
            yield Mark(False, piece.entity, piece.mention, at < piece.mention.end)
        if at in speakers:
            yield speakers[at]
        opening = [piece for piece in closed if piece.end > at] + starting.get(at, [])
        for piece in sorted(opening, key=lambda piece: -piece.end):
            yield Mark(True, piece.entity, piece.mention, at > piece.mention.start)
            if piece.end > at:
                stack.append(piece)
            else:
                yield Mark(False, piece.entity, piece.mention, at < piece.mention.end)
