"""What a reader sees of a web page, which is what its chunks hold."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from operator import attrgetter, itemgetter

from corefnn.document import Document, Markup, Span
from corefnn.text.prose import unmarked

_PREFORMATTED = re.compile(r"<pre\b[^<>]*>((?:(?!</?pre\b).)*)</pre\b", re.IGNORECASE | re.DOTALL)
_LINE = re.compile(r"(?:<[^<>]*>|[^\r\n])+")


def is_page(document: Document) -> bool:
    return document.text_format == "html"


def with_code(document: Document) -> Document:
    """A page with its blocks of code as prose, each a sentence whose tokens are its lines. Any other text as it is."""
    if not is_page(document):
        return document
    text, prose, tokens = document.text, document.prose or (), document.tokens or ()
    gaps = zip((0, *(end for _, end in prose)), (*(start for start, _ in prose), len(text)), strict=True)
    found = (block for gap in gaps for block in _PREFORMATTED.finditer(text, *gap))
    blocks: list[list[Span]] = [[line.span() for line in _LINE.finditer(text, *block.span(1))] for block in found]
    lines = [line for block in blocks for line in block]
    starts = {tokens[first][0] for first in document.sentences or ()} | {block[0][0] for block in blocks if block}
    tokens = tuple(sorted([*tokens, *lines]))
    return replace(
        document,
        tokens=tokens,
        sentences=tuple(place for place, (start, _) in enumerate(tokens) if start in starts),
        prose=tuple(sorted([*prose, *((block[0][0], block[-1][1]) for block in blocks if block)])),
        markup=tuple(sorted([*document.markup, *(Markup(*line, "code") for line in lines)], key=attrgetter("start"))),
    )


def prose_between(document: Document, start: int, end: int) -> str:
    """The prose among these characters, without its markers, and with a blank line between its stretches."""
    if document.prose is None:
        return unmarked(document, start, end)
    first = bisect_left(document.prose, start, key=itemgetter(1))
    stretches = document.prose[first : bisect_right(document.prose, end, key=itemgetter(0))]
    return "\n\n".join(unmarked(document, max(begin, start), min(stop, end)) for begin, stop in stretches)
