"""Word's .docx, through mammoth. It needs the ``documents`` extra."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree
from xml.parsers import expat

from corefnn.document import Document
from corefnn.errors import CorefnnError, import_extra
from corefnn.formats.documents.extraction import UnreadableError, from_paragraphs, paragraphs_of_html
from corefnn.formats.inputs import Input

LARGEST_XML = 100_000_000
"""In bytes, unpacked. A small archive can unpack to far more."""
MOST_ELEMENTS = 2_000_000
"""The library keeps several objects for each. A page has some hundreds."""
DEEPEST_ELEMENT = 130
"""A table within a table adds three."""

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How an encrypted document begins, and one of Word 2003."""
_PROPERTIES, _TITLE = "docProps/core.xml", "{http://purl.org/dc/elements/1.1/}title"
_STYLES = "p[style-name='Title'] => h1.title:fresh"
_STYLED_TITLE = re.compile(r'<h1 class="title">.*?</h1>')
_MARK_OF_NOTE = re.compile(r'<a href="#(?:foot|end)note-[^"]*"[^<>]*>(?:↑|\[\d+\])</a>')


def extract(content: bytes, file: Input) -> Document:
    mammoth = import_extra("mammoth", "documents")
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise CorefnnError(f"{file}: is encrypted; save it without a password")
        raise CorefnnError(f"{file}: is in Word's old .doc format; save it as .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            has_pictures = any("/media/" in name for name in archive.namelist())
            parts = _xml_parts(archive)
        _check_elements(parts)
        title = ElementTree.fromstring(parts[_PROPERTIES]).findtext(_TITLE) if _PROPERTIES in parts else None
        page = mammoth.convert_to_html(
            _archive_of(parts), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except UnreadableError:
        raise
    except RecursionError:
        raise CorefnnError(f"{file}: its tables or lists are nested too deeply") from None
    except Exception as error:  # The libraries raise many kinds, and document none.
        raise CorefnnError(f"{file}: is damaged, or is no Word document: {error}") from error
    paragraphs = paragraphs_of_html(_MARK_OF_NOTE.sub("", page))
    if has_pictures and not paragraphs:
        raise CorefnnError(f"{file}: has pictures and no text, as a scan has; run OCR on it first")
    # The title on the page is the one that its author keeps up to date.
    styled = _STYLED_TITLE.search(page)
    title = next((each.text for each in paragraphs_of_html(styled[0])), None) if styled else title
    return from_paragraphs(paragraphs, file, " ".join((title or "").split()) or None)


def _xml_parts(archive: zipfile.ZipFile) -> dict[str, bytes]:
    parts = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > LARGEST_XML:
        raise UnreadableError(f"unpacks to over {LARGEST_XML:,} bytes, pictures apart; split it")
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise UnreadableError("is compressed in a way that Word doesn't allow")
    # Asked for no size, zipfile unpacks more than a part declares.
    return {part.filename: archive.open(part).read(part.file_size + 1) for part in parts}


def _check_elements(parts: dict[str, bytes]) -> None:
    elements = depth = 0

    def start(*_: object) -> None:
        nonlocal elements, depth
        elements, depth = elements + 1, depth + 1
        if elements > MOST_ELEMENTS:
            raise UnreadableError(f"has over {MOST_ELEMENTS:,} XML elements; split it")
        if depth > DEEPEST_ELEMENT:
            raise UnreadableError(f"its tables or other XML elements are nested more than {DEEPEST_ELEMENT} deep")

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    def entity(*_: object) -> None:
        raise UnreadableError("declares XML entities, which Word doesn't allow")

    for content in parts.values():
        parser, depth = expat.ParserCreate(), 0
        parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, entity
        with suppress(expat.ExpatError):  # The library reports it, if it needs this part.
            parser.Parse(content, True)


def _archive_of(parts: dict[str, bytes]) -> io.BytesIO:
    """So that the library can read only what was checked."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream
