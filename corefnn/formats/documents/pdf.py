"""PDF, through pdfminer.six. It needs the ``documents`` extra.

A PDF holds lines at places on pages, so paragraphs and headings are put together again from their layout.
"""

import logging
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning, import_extra
from corefnn.formats.building import check_length, some_of
from corefnn.formats.documents.extraction import Paragraph, UnreadableError, from_paragraphs
from corefnn.formats.inputs import Input
from corefnn.text.paragraphs import paragraph_starts

_MARGIN = 0.1
"""The share of a page's height, at its top and at its bottom, where running heads and page numbers are."""
_HEADING_SIZE = 1.12
"""How much larger than the body's a heading's type is."""
_LONGEST_HEADING = 200
_PAGE_NUMBER = re.compile(r"(?:page )?[-–\s]*#[-–\s]*(?:(?:of|/) ?#)?", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]++)[-\xad‐]\n([^\W\d_]+)")
_ITEM = re.compile(r"[-–•◦▪*\ufffd]|\d+[.)]\s")
_FINISHED = re.compile(r"""[.!?:]["'”’)\]]*$""")


class _Block(NamedTuple):
    """Lines that lie close together, in type of one size."""

    text: str
    size: float
    page: int
    is_in_margin: bool


def extract(content: bytes, file: Input) -> Document:
    import_extra("pdfminer", "documents")
    from pdfminer.pdfdocument import PDFEncryptionError

    # Without a handler, Python prints what the library notes about each odd font and colour.
    logger = logging.getLogger("pdfminer")
    logger.addHandler(silence := logging.NullHandler())
    try:
        blocks, scanned, title = _read_pages(content, file)
    except (CorefnnError, UnreadableError):
        raise
    except RecursionError:
        raise CorefnnError(f"{file}: its pages or other objects are nested too deeply, or in a circle") from None
    except PDFEncryptionError as error:
        raise CorefnnError(f"{file}: is encrypted; save it without a password") from error
    except Exception as error:  # The library raises many kinds on a damaged file, and documents none.
        raise CorefnnError(f"{file}: is damaged, or is no PDF: {str(error)[:200] or type(error).__name__}") from error
    finally:
        logger.removeHandler(silence)
    blocks = _without_running_heads(blocks)
    if not blocks or (scanned and {block.page for block in blocks} <= set(scanned)):
        raise CorefnnError(f"{file}: has no text, as a scanned document hasn't; run OCR on it first")
    if 10 * sum(block.text.count("\ufffd") for block in blocks) > sum(len(block.text) for block in blocks):
        raise CorefnnError(f"{file}: its fonts don't say which letters they draw; run OCR on it first")
    if scanned:
        message = f"{file}: pages with pictures and no text may be scanned, and aren't read: {some_of(scanned, 20)}"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    return from_paragraphs(_paragraphs(blocks), file, title)


def _read_pages(content: bytes, file: Input) -> tuple[list[_Block], list[int], str | None]:
    """The blocks in reading order, the numbers of the pages that hold only pictures, and the title."""
    from pdfminer.layout import LTImage, LTTextBox

    from corefnn.formats.documents.pdf_pages import Pages

    pages, blocks, scanned, length = Pages(content), [], [], 0
    for number, layout in enumerate(pages, 1):
        items = list(_items(layout))
        own = [block for box in items if isinstance(box, LTTextBox) for block in _blocks(box, number, layout.height)]
        if all(block.is_in_margin for block in own) and any(isinstance(item, LTImage) for item in items):
            scanned.append(number)
        blocks += own
        check_length(length := length + sum(len(block.text) for block in own), file)
    return blocks, scanned, _title(pages.document)


def _items(container: Any) -> Iterator[Any]:
    from pdfminer.layout import LTFigure

    for item in container:
        yield from _items(item) if isinstance(item, LTFigure) else [item]


def _blocks(box: Any, page: int, height: float) -> Iterator[_Block]:
    is_in_margin = box.y1 < _MARGIN * height or box.y0 > (1 - _MARGIN) * height
    lines = [(_size(line), line) for line in box if line.get_text().strip()]
    for size, run in groupby(lines, key=itemgetter(0)):
        # An indented line starts a paragraph.
        text = "\n".join(" " * (line.x0 - box.x0 > size / 2) + " ".join(line.get_text().split()) for _, line in run)
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        yield _Block(_UNKNOWN_GLYPH.sub("\ufffd", text), size, page, is_in_margin)


def _size(line: Any) -> float:
    sizes = Counter(round(character.size) for character in line if hasattr(character, "size"))
    return sizes.most_common(1)[0][0]


def _title(document: Any) -> str | None:
    from pdfminer.pdftypes import resolve1
    from pdfminer.utils import decode_text

    stated = next((resolve1(info["Title"]) for info in document.info if "Title" in info), None)
    title = " ".join(decode_text(stated).replace("\0", "").split()) if isinstance(stated, bytes) else ""
    # Programs put the name of the source file there, or a placeholder.
    return None if re.search(r"^$|^\(?(?:untitled|anonymous)|\.\w{2,5}$", title, re.IGNORECASE) else title


def _without_running_heads(blocks: list[_Block]) -> list[_Block]:
    """Those are in the margins of several pages, and would otherwise land in the middle of sentences."""
    marginal = {block: re.sub(r"\d+", "#", block.text.strip()) for block in blocks if block.is_in_margin}
    pages = Counter((form, size) for form, size, _ in {(form, b.size, b.page) for b, form in marginal.items()})
    body_size = _body_size(blocks)

    def is_running(block: _Block, form: str) -> bool:
        is_repeated = pages[form, block.size] > 1 and block.size < _HEADING_SIZE * body_size
        return bool(_PAGE_NUMBER.fullmatch(form)) or (is_repeated and "\n" not in form and not form.endswith("."))

    return [block for block in blocks if block not in marginal or not is_running(block, marginal[block])]


def _body_size(blocks: list[_Block]) -> float:
    characters: Counter[float] = Counter()
    for block in blocks:
        characters[block.size] += len(block.text)
    return max(characters, key=characters.__getitem__, default=0)


def _paragraphs(blocks: list[_Block]) -> list[Paragraph]:
    body_size = _body_size(blocks)
    headings = {b for b in blocks if b.size >= _HEADING_SIZE * body_size and 1 < len(b.text) <= _LONGEST_HEADING}
    sizes = sorted({block.size for block in headings}, reverse=True)
    found: list[tuple[list[str], int]] = []  # each paragraph's pieces, and its level
    for block in blocks:
        if block in headings:
            found.append(([block.text], sizes.index(block.size) + 1))
            continue
        for start, end in pairwise([*paragraph_starts(block.text), len(block.text)]):
            piece = block.text[start:end].strip()
            if found and not found[-1][1] and _runs_on(found[-1][0][-1], piece):
                found[-1][0].append(piece)
            else:
                found.append(([piece], 0))
    texts = [re.sub(r"\n +", "\n", "\n".join(pieces)) for pieces, _ in found]
    return [Paragraph(text, level) for text, (_, level) in zip(_unwrapped(texts), found, strict=True)]


def _runs_on(above: str, piece: str) -> bool:
    """Whether a sentence goes on in the next column, on the next page, or after a wide space between lines."""
    last_word = above.rsplit(maxsplit=1)[-1]
    breaks_off = last_word.endswith(",") or (last_word.islower() and len(above) > 60)
    return not _FINISHED.search(last_word) and (piece[0].islower() or (breaks_off and not _ITEM.match(piece)))


def _unwrapped(texts: list[str]) -> list[str]:
    """Each on one line. The document's other words tell whether a hyphen at a line's end belongs to its word."""
    whole = " ".join(texts).lower()
    words = set(re.findall(r"[\w-]+", whole))
    is_hyphenated = any(first + second in words for first, second in _BROKEN_WORD.findall(whole))

    def mended(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        is_compound = second[0].isupper() or f"{first}-{second}".lower() in words or not is_hyphenated
        return f"{first}-{second}" if is_compound and "\xad" not in broken[0] else first + second

    return [" ".join(_BROKEN_WORD.sub(mended, text).split()) for text in texts]
