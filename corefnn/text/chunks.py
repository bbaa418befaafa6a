"""Cuts a resolved document into pieces that stand alone."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from corefnn.document import Mention, Span
from corefnn.text.grammar import Kind
from corefnn.text.rewriting import CAREFUL_CONFIDENCE, Edit, Rewriter, apply_edits


@dataclass(frozen=True, slots=True)
class Chunk:
    """The characters from ``start`` to ``end`` of a document, with each entity named at its first mention there."""

    id: str
    """The document's."""
    start: int
    end: int
    text: str
    edits: tuple[Edit, ...] = field(default=(), repr=False)
    """How the text differs from the original. Their offsets, too, are the document's."""

    def to_record(self) -> dict[str, str | int]:
        return {"id": self.id, "start": self.start, "end": self.end, "text": self.text}


def standing_alone(rewriter: Rewriter, spans: Iterable[Span]) -> list[Chunk]:
    document = rewriter.document
    # Each mention with what tells its entity from the others. A group's mention may be in no entity.
    owners: dict[Mention, object] = {mention: mention for mention in rewriter.wordings}
    owners |= {mention: number for number, entity in enumerate(document.entities or ()) for mention in entity.mentions}
    mentions = sorted(((mention.start, mention) for mention in owners), key=lambda pair: (pair[0], -pair[1].end))
    chunks = []
    for start, end in spans:
        first, last = (bisect_left(mentions, edge, key=itemgetter(0)) for edge in (start, end))
        edits: list[Edit] = []
        named = set()
        for _, mention in mentions[first:last]:
            if owners[mention] in named or (edits and mention.start < edits[-1].end):
                continue
            if _names_itself(rewriter, mention):
                named.add(owners[mention])
            elif (edit := _edit(rewriter, mention)) and edit.end <= end:
                named.add(owners[mention])
                edits.append(edit)
        chunks.append(Chunk(document.id, start, end, apply_edits(document.text, edits, start, end), tuple(edits)))
    return chunks


def _names_itself(rewriter: Rewriter, mention: Mention) -> bool:
    """A description will do for an entity that has no proper name."""
    kind = rewriter.wordings[mention].kind
    is_enough = kind == Kind.NOMINAL and not (rewriter.has_proper_name(mention) or rewriter.wants(mention))
    return kind == Kind.NAME or is_enough or rewriter.is_named(mention)


def _edit(rewriter: Rewriter, mention: Mention) -> Edit | None:
    """A bare description such as "the firm" gives way to a proper name too, but only on a sure chain of links."""
    if rewriter.wants(mention):
        return rewriter.edit(mention)
    name = rewriter.wordings[mention].name
    is_bare = name.end - name.start == 2 and mention.text.lower().startswith(("the ", "this ", "these "))
    edit = rewriter.edit(mention) if is_bare and rewriter.has_proper_name(mention) else None
    return edit if edit and (edit.confidence or 0) >= CAREFUL_CONFIDENCE else None
