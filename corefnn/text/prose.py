"""Looks up what lies at a place in a document that isn't all prose."""

from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter

from corefnn.document import Document, Markup


def markup_in(document: Document, start: int, end: int) -> tuple[Markup, ...]:
    """The markup that overlaps these characters."""
    first = bisect_right(document.markup, start, key=attrgetter("end"))
    return document.markup[first : bisect_left(document.markup, end, key=attrgetter("start"))]


def is_plain(document: Document, start: int, end: int) -> bool:
    """Whether these characters lie in one stretch of prose and hold no markup, so that they may be rewritten."""
    if document.prose is not None:
        index = bisect_right(document.prose, start, key=itemgetter(0)) - 1
        if index < 0 or document.prose[index][1] < end:
            return False
    return not markup_in(document, start, end)


def unmarked(document: Document, start: int, end: int) -> str:
    """These characters without their markers. Markup that reads as a word, such as inline code, stays as written."""
    pieces, done = [], start
    for markup in markup_in(document, start, end):
        if not markup.reads_as.strip():
            pieces += [document.text[done : markup.start], markup.reads_as]
            done = markup.end
    return "".join([*pieces, document.text[done:end]])


def speaker_at(document: Document, character: int) -> str | None:
    index = bisect_right(document.turns, character, key=attrgetter("start")) - 1
    return document.turns[index].speaker if index >= 0 and character < document.turns[index].end else None
