"""Word's .docx, through mammoth. It needs the ``documents`` extra."""

import io
import re
import zipfile
from xml.etree import ElementTree

from corefnn.document import Document
from corefnn.errors import CorefnnError, import_extra
from corefnn.formats.documents.extraction import from_paragraphs, paragraphs_of_html
from corefnn.formats.inputs import Input

LARGEST_XML = 100_000_000
"""In bytes, unpacked. A small archive can unpack to far more."""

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
            parts = archive.infolist()
            pictures = [part for part in parts if "/media/" in part.filename and not part.filename.endswith(".xml")]
            if sum(part.file_size for part in parts) - sum(part.file_size for part in pictures) > LARGEST_XML:
                raise CorefnnError(f"{file}: unpacks to over {LARGEST_XML:,} bytes, pictures apart; split it")
            has_properties = _PROPERTIES in archive.namelist()
            title = ElementTree.fromstring(archive.read(_PROPERTIES)).findtext(_TITLE) if has_properties else None
        page = mammoth.convert_to_html(
            io.BytesIO(content), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except CorefnnError:
        raise
    except RecursionError:
        raise CorefnnError(f"{file}: its tables or lists are nested too deeply") from None
    except Exception as error:  # The libraries raise many kinds, and document none.
        raise CorefnnError(f"{file}: is damaged, or is no Word document: {error}") from error
    paragraphs = paragraphs_of_html(_MARK_OF_NOTE.sub("", page))
    if pictures and not paragraphs:
        raise CorefnnError(f"{file}: has pictures and no text, as a scan has; run OCR on it first")
    # The title on the page is the one that its author keeps up to date.
    styled = _STYLED_TITLE.search(page)
    title = next((each.text for each in paragraphs_of_html(styled[0])), None) if styled else title
    return from_paragraphs(paragraphs, file, " ".join((title or "").split()) or None)
