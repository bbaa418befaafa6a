"""Makes the pieces of a resolved document stand alone."""

import html
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from corefnn.document import Document, Group, Mention, Span
from corefnn.errors import CorefnnError
from corefnn.text.grammar import Kind
from corefnn.text.pages import is_page, prose_between
from corefnn.text.rewriting import CAREFUL_CONFIDENCE, Edit, Rewriter, apply_edits

_NEST = "coref"
_LIKELY = 0.5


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
    original: str = field(default="", repr=False)
    """Its text before rewriting."""
    headings: tuple[str, ...] = field(default=(), repr=False)
    """The document's title and the headings above it, outermost first."""
    entities: tuple[str, ...] = field(default=(), repr=False)
    """The names of the entities that it mentions, in that order."""
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The other fields of the document's record."""

    def context(self) -> dict[str, Any]:
        """What it holds beside its text and its place, as plain values."""
        lists = {"headings": list(self.headings), "entities": list(self.entities)}
        return {"original": self.original, **lists, "edits": [edit.to_record() for edit in self.edits]}

    def to_record(self) -> dict[str, Any]:
        """What ``--to chunks`` writes. If the record's own fields take one of our names, ours go under ``coref``."""
        ours = {"id": self.id, "start": self.start, "end": self.end, "text": self.text, **self.context()}
        if ours.keys().isdisjoint(self.fields):
            return {**ours, **self.fields}
        if _NEST in self.fields:
            raise CorefnnError(f"document {self.id!r} has its own {_NEST!r} and another field of ours; rename one")
        return {"id": self.id, "text": self.text, **self.fields, _NEST: ours}


def standing_alone(
    document: Document, rewriter: Rewriter, spans: Iterable[Span], fields: Mapping[str, Any]
) -> list[Chunk]:
    """``document`` is the rewriter's, after `pages.with_code`."""
    mentions = sorted(rewriter.names.sources, key=lambda mention: (mention.start, -mention.end))
    chunks = []
    for start, end in spans:
        inside = mentions[slice(*(bisect_left(mentions, edge, key=attrgetter("start")) for edge in (start, end)))]
        edits = _first_namings(rewriter, inside, end)
        text, original = _text(document, edits, start, end), _text(document, (), start, end)
        headings, entities = _headings(document, start, end), _entities(rewriter, inside)
        chunks.append(Chunk(document.id, start, end, text, tuple(edits), original, headings, entities, fields))
    return chunks


def _first_namings(rewriter: Rewriter, mentions: Sequence[Mention], end: int) -> list[Edit]:
    edits: list[Edit] = []
    named = set()
    for mention in mentions:
        entity = rewriter.names.sources[mention]
        if entity in named or (edits and mention.start < edits[-1].end):
            continue
        if _names_itself(rewriter, mention):
            named.add(entity)
        elif (edit := _edit(rewriter, mention)) and edit.end <= end:
            named.add(entity)
            edits.append(edit)
    return edits


def _names_itself(rewriter: Rewriter, mention: Mention) -> bool:
    """A description will do for an entity that has no proper name."""
    kind, sources = rewriter.wordings[mention].kind, rewriter.names.sources[mention]
    if sources.chosen and rewriter.options.all_mentions:
        return False
    is_enough = kind == Kind.NOMINAL and not (sources.has_proper_name or rewriter.wants(mention))
    return kind == Kind.NAME or is_enough or sources.is_named(mention)


def _edit(rewriter: Rewriter, mention: Mention) -> Edit | None:
    """A bare description such as "the firm" gives way to a proper name too, but only on a sure chain of links."""
    if rewriter.wants(mention):
        return rewriter.edit(mention)
    name = rewriter.wordings[mention].name
    is_bare = name.end - name.start == 2 and mention.text.lower().startswith(("the ", "this ", "these "))
    edit = rewriter.edit(mention) if is_bare and rewriter.names.sources[mention].has_proper_name else None
    return edit if edit and (edit.confidence or 0) >= CAREFUL_CONFIDENCE else None


def _text(document: Document, edits: Sequence[Edit], start: int, end: int) -> str:
    """A web page's is its words alone."""
    if not is_page(document):
        return apply_edits(document.text, edits, start, end)
    pieces, done = [], start
    for edit in edits:
        pieces += [prose_between(document, done, edit.start), html.unescape(edit.replacement)]
        done = edit.end
    return "".join([*pieces, prose_between(document, done, end)]).strip()


def _headings(document: Document, start: int, end: int) -> tuple[str, ...]:
    """Those above its first words that aren't a heading's, so the headings that open it count."""
    place = start
    for index in range(bisect_left(document.headings, start, key=attrgetter("start")), len(document.headings)):
        heading = document.headings[index]
        if heading.start >= end or any(map(str.isalnum, prose_between(document, place, heading.start))):
            break
        place = heading.end
    return document.headings_at(max(place - 1, start))


def _entities(rewriter: Rewriter, mentions: Sequence[Mention]) -> tuple[str, ...]:
    """An entity counts if it has a name, and one of these mentions is likelier than not to be of that name."""
    found: dict[str, None] = {}
    for mention in mentions:
        sources = rewriter.names.sources[mention]
        name = sources.chosen or sources.entity.name
        if name and name not in found and (naming := sources.own_naming(mention)):
            confidence = rewriter.names.confidence(mention, naming)
            if not isinstance(naming.source, Group) and (confidence is None or confidence >= _LIKELY):
                found[name] = None
    return tuple(found)
