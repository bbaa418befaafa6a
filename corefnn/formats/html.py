"""HTML: finds the prose among the tags, scripts and code. No tree is built, so any depth of nesting will do."""

import html
import re
import warnings
from collections.abc import Collection
from dataclasses import replace
from html.parser import HTMLParser

from corefnn.document import Document, Markup
from corefnn.errors import CorefnnWarning
from corefnn.formats.building import with_headings
from corefnn.formats.prose_builder import ProseBuilder, name_for_code
from corefnn.text.prose import without_tags

_LEVELS = {f"h{level}": level for level in range(1, 7)}
# An element of any other name, such as a page's custom ones, lies within a sentence.
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|"
    "form|h[1-6r]|head|header|hgroup|html|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|t[dhr]|table|tbody|"
    "tfoot|thead|title"
)
_UNREAD = re.compile("button|datalist|iframe|math|nav|noscript|pre|script|select|style|svg|template|textarea|title")
_CODE = ("code", "kbd", "samp", "tt", "var")
_ANNOTATIONS = ("rp", "rt", "sup")
"""Ruby text and the marks of footnotes, which would otherwise join the word before."""
_NOT_AS_WRITTEN = re.compile(r"(?P<escape>&#?\w{1,32};?)|[\r\n\f\t\ufeff]\s*")


def as_html(document: Document) -> Document:
    """The document with each heading, paragraph, list item and table cell as a stretch of prose."""
    page = HtmlProse(document.text)
    if page.unended is not None:
        line = document.text.count("\n", 0, page.unended) + 1
        message = f"{document.place}: a tag, comment or element on line {line} never ends, so what follows isn't read"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    found = replace(document, prose=tuple(page.prose), markup=tuple(page.markup), title=page.title)
    return with_headings(found, page.headings)


class HtmlProse:
    """What some HTML holds, with ``offset`` added to every place in it. The elements ``also_read`` count as prose."""

    def __init__(self, text: str, offset: int = 0, also_read: Collection[str] = ()) -> None:
        parser = _Parser(text, also_read)
        parser.parse()
        self.prose = [(offset + start, offset + end) for start, end in parser.builder.prose]
        self.markup = [Markup(offset + m.start, offset + m.end, m.reads_as) for m in parser.builder.markup]
        self.headings = [(self.prose[index], level) for index, level in parser.levels.items()]
        self.quote_depths = parser.quote_depths
        """For each stretch of prose, the number of ``blockquote`` elements around it."""
        self.title, self.unended = parser.title, parser.unended


class _Parser(HTMLParser):
    def __init__(self, text: str, also_read: Collection[str]) -> None:
        super().__init__()
        self._also_read = also_read
        self.builder = ProseBuilder(text)
        self.levels: dict[int, int] = {}  # of the stretches that are headings
        self.quote_depths: list[int] = []
        self.title: str | None = None
        self.unended: int | None = None
        """Where the markup begins that hides the rest of the text."""
        self._text, self._line_starts = text, [0, *(match.end() for match in re.finditer("\n", text))]
        self._data_start: int | None = None
        self._level = self._quote_depth = 0
        self._after_break = False
        # The outermost open element whose content isn't prose: its name, its start, and how many of that name are open.
        self._unread, self._unread_start, self._unread_depth = "", 0, 0

    def parse(self) -> None:
        # The line end flushes the last words. After an unended tag, `close` takes quadratic time in some Pythons.
        self.feed(self._text + "\n")
        self._end_data()
        if self._unread in _CODE:
            self._end_unread(self._place())
        if self._unread not in ("", *_ANNOTATIONS):
            self.unended = self._unread_start
        elif self._place() < len(self._text):
            self.unended = self._place()

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """As browsers do. Python before 3.13 fails an assertion at ``<![`` before an unknown word."""
        return self.parse_bogus_comment(i)

    def handle_data(self, data: str) -> None:
        if self._data_start is None:
            self._data_start = self._place()

    def handle_comment(self, data: str) -> None:
        self._end_data()

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._at_tag(tag)
        if self._unread:
            self._unread_depth += tag == self._unread
        elif (_UNREAD.fullmatch(tag) or tag in _CODE or tag in _ANNOTATIONS) and tag not in self._also_read:
            self._unread, self._unread_start, self._unread_depth = tag, self._place(), 1
        elif tag == "br":
            self.builder.add_space("\n")
            if self._after_break:
                self.builder.end_stretch()
            self._after_break = True
        elif tag == "blockquote":
            self._quote_depth += 1
        elif tag in _LEVELS or tag == "p":
            self._level = _LEVELS.get(tag, 0)

    def handle_endtag(self, tag: str) -> None:
        self._at_tag(tag)
        if self._unread:
            self._unread_depth -= tag == self._unread
            if not self._unread_depth or (tag == "ruby" and self._unread in _ANNOTATIONS):
                self._end_unread(self._text.find(">", self._place()) + 1)
        elif tag == "blockquote":
            self._quote_depth = max(self._quote_depth - 1, 0)
        elif tag in _LEVELS:
            self._level = 0

    def _at_tag(self, tag: str) -> None:
        self._end_data()
        if _BLOCK.fullmatch(tag):
            if self._unread in (*_CODE, *_ANNOTATIONS):  # Its end tag was left out.
                self._end_unread(self._place())
            if not self._unread:
                self.builder.end_stretch()

    def _end_unread(self, end: int) -> None:
        if self._unread in _CODE:
            code = without_tags(self._text[self._unread_start : end])
            self.builder.add_markup(self._unread_start, end, name_for_code(code))
            self._note_stretch()
        elif self._unread not in _ANNOTATIONS:
            self.builder.add_space()
        self._unread = ""

    def _end_data(self) -> None:
        start, end, self._data_start = self._data_start, self._place(), None
        if start is None:
            return
        if self._unread == "title":
            self.title = self.title or " ".join(html.unescape(self._text[start:end]).split()) or None
        if self._unread:
            return
        self._after_break = self._after_break and self._text[start:end].isspace()
        for match in _NOT_AS_WRITTEN.finditer(self._text, start, end):
            reads_as = html.unescape(match[0]) if match["escape"] else " "
            if reads_as != match[0]:
                self.builder.add_words(start, match.start())
                self.builder.add_markup(*match.span(), reads_as)
                start = match.end()
        self.builder.add_words(start, end)
        self._note_stretch()

    def _note_stretch(self) -> None:
        if len(self.quote_depths) < len(self.builder.prose):
            if self._level:
                self.levels[len(self.quote_depths)] = self._level
            self.quote_depths.append(self._quote_depth)

    def _place(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column if line <= len(self._line_starts) else len(self._text)
