"""Finds the markup inside one block of Markdown: markers, inline code, link targets and HTML."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from corefnn.document import Markup
from corefnn.formats.prose_builder import name_for_code

_Rule = Callable[[StateInline, bool], bool]

# What CommonMark takes for text, though no reader would.
_LITERAL = re.compile(
    r"<(code|kbd|samp|tt|var)\b[^<>]*>[^<]*</\1>"
    r"|\b(?:[a-z]{2,10}://|www\.)[^\s<>\[\]()`*]*[\w/]"  # a bare address
    r"|\$\$[^$]+\$\$|(?<![\w$])\$[^\s$\d][^$\n]{0,200}(?<!\s)\$(?!\w)"  # mathematics
    r"|\{\{[^{}]*\}\}|\[\[[^\[\]]+\]\]"  # a template's variable; a wiki's link
)
_SILENT = re.compile(
    r"\[\^[^\[\]\s]+\]:?|^\[[ xX]\](?= )|^\[![A-Za-z]+\]"  # a footnote; a task's box; an alert
    r"|\{%[^{}]*%\}|\{[#:.][^{}]*\}"  # a template's tag; attributes
    r"|<(script|style)\b[^<>]*>[^<]*</\1>"
)
_DEEPEST_NESTING = 64
"""A list takes two levels. Whatever lies deeper is left as it is."""


@cache
def parser() -> MarkdownIt:
    """Its `parse` finds only the blocks. Its inline rules note on their last token where they stopped."""
    markdown = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_NESTING}).enable(["table", "strikethrough"])
    markdown.core.ruler.disable(["inline", "text_join"])
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    rules = {"backticks": rules_inline.backtick, "link": rules_inline.link, "image": rules_inline.image}
    for name, rule in (rules | {"autolink": rules_inline.autolink}).items():
        markdown.inline.ruler.at(name, _noting_end(rule))
    return markdown


def _noting_end(rule: _Rule) -> _Rule:
    def noted(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noted


def inline_markup(content: str, links: dict[str, object]) -> Iterator[Markup]:
    """In no order, and some may overlap. ``links`` holds the document's link definitions, as the parser left them."""
    yield from _parsed_markup(content, parser().inline.parse(content, parser(), links, []))
    yield from (Markup(*match.span(), name_for_code(match[0])) for match in _LITERAL.finditer(content))
    yield from (Markup(*match.span()) for match in _SILENT.finditer(content))


def _parsed_markup(content: str, tokens: list[Token]) -> Iterator[Markup]:
    done, link_start = 0, 0
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            start, end = done, content.index("\n", done) + 1
        elif token.type == "link_open":
            start = link_start = content.index("<" if token.markup == "autolink" else "[", done)
            end = start + 1
        elif "end" in token.meta:
            start, end = _skip_spaces(content, done), token.meta["end"]
        else:
            written = token.content if token.type in ("text", "html_inline") else token.markup
            start = content.find(written, done)
            if start < 0:  # an autolink's text is shown decoded
                continue
            end = start + len(written)
        done = end
        if token.type == "link_close" and (token.markup == "autolink" or content[start:end] in ("]", "][]")):
            # Its text is also its target.
            label = content[link_start:end]
            yield Markup(link_start, end, name_for_code(label))
        elif token.type != "text":
            yield Markup(start, end, _reading(token, content[start:end]))


def _skip_spaces(content: str, position: int) -> int:
    """The parser drops a line's indentation from the text."""
    while content[position] == " ":
        position += 1
    return position


def _reading(token: Token, written: str) -> str:
    if token.type == "code_inline":
        return name_for_code(written)
    if token.type == "text_special":
        return token.content.replace("\xa0", " ")
    return " " if token.type.endswith("break") or written.lower().startswith("<br") else ""
