"""Markdown: finds the prose among the code, links and markers. The dialect is CommonMark with GitHub's tables.

markdown-it gives the lines of each block but no offsets, so each block's text is found again in those lines.
"""

import re
from dataclasses import replace
from itertools import pairwise

from markdown_it.token import Token

from corefnn.document import Document, Markup, Span
from corefnn.formats.building import with_headings
from corefnn.formats.html import HtmlProse
from corefnn.formats.markdown_inline import inline_markup, parser

_LONE_RETURN = re.compile(r"\r(?!\n)")
_NOT_LINE_END = re.compile(r"[^\r\n]")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(.*?)^(?:\1|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# A line of YAML or of TOML: a key with its value or a table's name, or else a part of a value or a comment.
_SETTING = re.compile(
    r"""(?P<key>["']?[\w$@][\w.:/-]*(?: \w+){0,2}["']?(?: ?:(?:\s|$)| *=)|\[[\w.\[\]]+\]\s*$)|[-\s#\]}]"""
)
_TITLE = re.compile(r"""^title *[:=] *(["']?)(?![>|])(.+?)\1\s*$""", re.IGNORECASE | re.MULTILINE)


def as_markdown(document: Document) -> Document:
    """The document with each heading, paragraph, list item and table cell as a stretch of prose."""
    text, title = _without_front_matter(_LONE_RETURN.sub("\n", document.text.replace("\r\r\n", " \r\n")))
    text = text.replace("\0", "\ufffd")
    line_starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
    prose: list[Span] = []
    markup: list[Markup] = []
    links: dict[str, object] = {}
    headings: list[tuple[Span, int]] = []
    done, level = 0, 0
    for block in parser().parse(text.removeprefix("\ufeff"), links):
        if block.type in ("inline", "html_block") and block.map and (lines := _lines(block, text, line_starts, done)):
            done = lines[-1][1]
            if block.type == "inline":
                prose.append((lines[0][0], done))
                markup += _markup(text, lines, links)
                headings += [(prose[-1], level)] if level else []
            else:
                page = HtmlProse(_unprefixed(text, lines), lines[0][0])
                prose += page.prose
                markup += page.markup
                headings += page.headings
        level = int(block.tag[1]) if block.type == "heading_open" else 0
    return with_headings(replace(document, prose=tuple(prose), markup=tuple(markup), title=title), headings)


def _without_front_matter(text: str) -> tuple[str, str | None]:
    """The text with its front matter blanked, so that offsets hold, and the title there.

    The same marks may be rules with prose between them, so every line must look like a part of a setting.
    """
    match = _FRONT_MATTER.match(text, 1 if text.startswith("\ufeff") else 0)
    settings = [_SETTING.match(line) for line in match[2].splitlines() if line.strip()] if match else []
    if not (match and all(settings) and any(setting and setting["key"] for setting in settings)):
        return text, None
    title = _TITLE.search(match[2])
    return _NOT_LINE_END.sub(" ", text[: match.end()]) + text[match.end() :], title[2] if title else None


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


def _unprefixed(text: str, lines: list[Span]) -> str:
    """A block's text. The ``>`` that may open each line is blanked, so offsets in the block hold."""
    later = ("\n".ljust(start - end) + text[start:stop] for (_, end), (start, stop) in pairwise(lines))
    return text[slice(*lines[0])] + "".join(later)


def _markup(text: str, lines: list[Span], links: dict[str, object]) -> list[Markup]:
    first, found = lines[0][0], inline_markup(_unprefixed(text, lines), links)
    breaks = [Markup(end, start, " ") for (_, end), (start, _) in pairwise(lines)]
    return _merged([Markup(first + each.start, first + each.end, each.reads_as) for each in found] + breaks)


def _merged(found: list[Markup]) -> list[Markup]:
    """In text order. Markup that overlaps other markup joins the one that starts first."""
    merged: list[Markup] = []
    for markup in sorted(found, key=lambda markup: (markup.start, -markup.end)):
        if merged and markup.start < merged[-1].end:
            merged[-1] = replace(merged[-1], end=max(merged[-1].end, markup.end))
        else:
            merged.append(markup)
    return merged
