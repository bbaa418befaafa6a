"""A PDF's pages as pdfminer.six lays them out, within limits on size and nesting, of which the library has none."""

import io
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pdfminer import pdftypes
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTLayoutContainer, LTPage
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream

from corefnn.formats.documents.extraction import UnreadableError

MOST_PAGES = 5000
MOST_UNPACKED = 200_000_000
"""In bytes. A stream counts each time that it is used. Pictures are never unpacked."""
MOST_ON_A_PAGE = 200_000
"""Characters and figures. The library keeps an object for each."""
DEEPEST_FIGURE = 50

_MOST_LINES_IN_COLUMNS = 1000
"""Finding a page's columns takes quadratic time, so a page with more lines is read from the top down."""


class Pages:
    """Iterating gives each page's layout."""

    def __init__(self, content: bytes) -> None:
        parser = _Parser(io.BytesIO(content))
        self.document = PDFDocument(parser)
        self._pages = list(islice(PDFPage.create_pages(self.document), MOST_PAGES + 1))
        if len(self._pages) > MOST_PAGES:
            raise UnreadableError(f"has over {MOST_PAGES:,} pages; split it")
        if not self._pages or b"%%EOF" not in content[-2048:]:  # The library gives the pages that it can still find.
            raise UnreadableError(f"is damaged: {'it is cut short' if self._pages else 'it has no pages'}")
        # Unpacking is far quicker than laying out, so a file that is too large is refused before its first page.
        unpacked = parser.unpacked
        for page in self._pages:
            for stream in page.contents:
                pdftypes.stream_value(stream).get_data()
        parser.unpacked = unpacked

    def __iter__(self) -> Iterator[LTPage]:
        device = _Device(resources := PDFResourceManager())
        interpreter = PDFPageInterpreter(resources, device)
        for page in self._pages:
            interpreter.process_page(page)
            layout = device.get_result()
            is_crowded = _lines(layout) > _MOST_LINES_IN_COLUMNS
            layout.analyze(LAParams(all_texts=True, boxes_flow=None if is_crowded else 0.5))
            yield layout


def _lines(container: LTLayoutContainer) -> int:
    characters = [item for item in container if isinstance(item, LTChar)]
    own = sum(1 for _ in container.group_objects(LAParams(), characters)) if characters else 0
    return own + sum(_lines(item) for item in container if isinstance(item, LTFigure))


class _Parser(PDFParser):
    """Counts the bytes that its streams unpack to."""

    unpacked = 0

    def push(self, *entries: Any) -> None:
        super().push(*((place, _Stream(own, self) if type(own) is PDFStream else own) for place, own in entries))

    def count(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > MOST_UNPACKED:
            raise UnreadableError(f"unpacks to over {MOST_UNPACKED:,} bytes, pictures apart; split it")


class _Stream(PDFStream):
    def __init__(self, stream: PDFStream, parser: _Parser) -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self._parser = parser

    def get_data(self) -> bytes:
        if self.data is not None or not self.get_filters():
            self._parser.count(len(super().get_data()))
        return super().get_data()

    def decode(self) -> None:
        """One filter at a time, each measured before the library applies it."""
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, parameters in self.get_filters():
            for size in _unpacked_sizes(name, data):
                self._parser.count(size)
            data = PDFStream({"Filter": name, "DecodeParms": parameters}, data).get_data()
        self.data, self.rawdata = data, None


def _unpacked_sizes(filter: object, data: bytes) -> Iterator[int]:
    """The size of a filter's output, piece by piece."""
    if filter in pdftypes.LITERALS_FLATE_DECODE:
        # This also raises an error for a damaged stream, which the library reads as an empty one.
        inflater = zlib.decompressobj()
        yield from (len(inflater.decompress(data[start : start + 4096])) for start in range(0, len(data), 4096))
    elif filter in pdftypes.LITERALS_LZW_DECODE:
        yield from map(len, LZWDecoder(io.BytesIO(data)).run())
    elif filter in pdftypes.LITERALS_CCITTFAX_DECODE:
        raise UnreadableError("is damaged: it has a fax picture where text or a font should be")
    else:  # at most
        yield len(data) * (64 if filter in pdftypes.LITERALS_RUNLENGTH_DECODE else 4)


class _Device(PDFPageAggregator):
    """Collects a page's characters and figures."""

    def begin_page(self, *arguments: Any, **keywords: Any) -> None:
        self._items = 0
        super().begin_page(*arguments, **keywords)

    def begin_figure(self, *arguments: Any, **keywords: Any) -> None:
        self._count()
        if len(self._stack) >= DEEPEST_FIGURE:
            raise UnreadableError(f"page {self.pageno} has figures nested more than {DEEPEST_FIGURE} deep")
        super().begin_figure(*arguments, **keywords)

    def render_char(self, *arguments: Any, **keywords: Any) -> float:
        self._count()
        return super().render_char(*arguments, **keywords)

    def paint_path(self, *arguments: Any, **keywords: Any) -> None:
        """Lines and shapes aren't needed."""

    def _count(self) -> None:
        self._items += 1
        if self._items > MOST_ON_A_PAGE:
            raise UnreadableError(f"page {self.pageno} has over {MOST_ON_A_PAGE:,} characters and figures")
