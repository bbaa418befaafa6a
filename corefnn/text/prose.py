"""Looks up what lies at a place in a document that isn't all prose."""

import html
import re
from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter

from corefnn.document import Document, Markup

_WITH_ESCAPES = ("html", "vtt")
_TAG = re.compile(r"<[^<>]*>")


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
    """These characters without their markers. In Markdown, what reads as a word, such as code, stays as written."""
    pieces, done = [], start
    for markup in markup_in(document, start, end):
        if not markup.reads_as.strip():
            pieces += [document.text[done : markup.start], markup.reads_as]
            done = markup.end
        elif document.text_format in _WITH_ESCAPES:
            written = document.text[markup.start : markup.end]
            pieces += [document.text[done : markup.start], without_tags(written)]
            done = markup.end
    return "".join([*pieces, document.text[done:end]])


def without_tags(fragment: str) -> str:
    """The characters that a few words of HTML stand for."""
    return html.unescape(_TAG.sub("", fragment))


def escaped(document: Document, words: str) -> str:
    """Plain words, such as `unmarked` gives, as they must be written in this document to stay words."""
    if document.text_format not in _WITH_ESCAPES:
        return words
    words = html.escape(words, quote=False)
    # A page of ASCII alone may declare any encoding, or none.
    keeps_to_ascii = document.text_format == "html" and document.text.isascii()
    return words.encode("ascii", "xmlcharrefreplace").decode() if keeps_to_ascii else words


def speaker_at(document: Document, character: int) -> str | None:
    index = bisect_right(document.turns, character, key=attrgetter("start")) - 1
    return document.turns[index].speaker if index >= 0 and character < document.turns[index].end else None
