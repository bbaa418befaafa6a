"""Markdown: finds the prose among the code, links and markers. The dialect is CommonMark with GitHub's tables.

markdown-it gives the lines of each block but no offsets, so each block's text is found again in those lines.
"""

import re
from dataclasses import replace
from itertools import pairwise

from markdown_it.token import Token

from corefnn.document import Document, Markup, Span
from corefnn.formats.building import with_headings
from corefnn.formats.markdown_inline import inline_markup, parser

_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?!\s*\n).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_NOT_LINE_END = re.compile(r"[^\r\n]")


def as_markdown(document: Document) -> Document:
    """The document with each heading, paragraph, list item and table cell as a stretch of prose."""
    text = _without_front_matter(document.text).replace("\0", "\ufffd")
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    prose: list[Span] = []
    markup: list[Markup] = []
    links: dict[str, object] = {}
    headings: list[tuple[Span, int]] = []
    done = 0
    for opening, block in pairwise(parser().parse(text.removeprefix("\ufeff"), links)):
        if block.type == "inline" and block.map and (lines := _lines(block, text, line_starts, done)):
            done = lines[-1][1]
            prose.append((lines[0][0], done))
            markup += _markup(text, lines, links)
            if opening.type == "heading_open":
                headings.append((prose[-1], int(opening.tag[1])))
    return with_headings(replace(document, prose=tuple(prose), markup=tuple(markup)), headings)


def _without_front_matter(text: str) -> str:
    """The text with its front matter blanked, so that offsets hold."""
    match = _FRONT_MATTER.match(text, 1 if text.startswith("\ufeff") else 0)
    return _NOT_LINE_END.sub(" ", text[: match.end()]) + text[match.end() :] if match else text


def _lines(block: Token, text: str, line_starts: list[int], done: int) -> list[Span]:
    """Where each line of the block's text lies, past its indentation and markers and past the character ``done``."""
    assert block.map
    spans, number = [], block.map[0]
    for line in filter(None, map(str.strip, block.content.split("\n"))):
        # A table's cell has lost the backslashes before its bars.
        pattern = re.compile(re.escape(line).replace(r"\|", r"\\?\|")) if "|" in line else None
        while number < min(block.map[1], len(line_starts) - 1):
            start, end = max(line_starts[number], done), line_starts[number + 1]
            number += 1
            if pattern and (match := pattern.search(text, start, end)):
                spans.append(match.span())
                break
            if (found := text.find(line, start, end)) >= 0:
                spans.append((found, found + len(line)))
                break
    return spans


def _markup(text: str, lines: list[Span], links: dict[str, object]) -> list[Markup]:
    """The markup of one block. The ``>`` that may open each line is blanked, so offsets in the block hold."""
    first, parts, breaks = lines[0][0], [text[slice(*lines[0])]], []
    for (_, end), (start, stop) in pairwise(lines):
        parts += ["\n".ljust(start - end), text[start:stop]]
        breaks.append(Markup(end, start, " "))
    inline = [Markup(first + m.start, first + m.end, m.reads_as) for m in inline_markup("".join(parts), links)]
    return _merged(inline + breaks)


def _merged(found: list[Markup]) -> list[Markup]:
    """In text order. Markup that overlaps other markup joins the one that starts first."""
    merged: list[Markup] = []
    for markup in sorted(found, key=lambda markup: (markup.start, -markup.end)):
        if merged and markup.start < merged[-1].end:
            merged[-1] = replace(merged[-1], end=max(merged[-1].end, markup.end))
        else:
            merged.append(markup)
    return merged
