"""Plain text, Markdown, HTML, transcripts and subtitles: one document for each file."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source
from corefnn.formats.inputs import Input
from corefnn.formats.text_formats import with_likely_format, with_text_format
from corefnn.formats.writing import Losses, has_labels


def read(file: Input, format: str) -> Iterator[Document]:
    try:
        document = Document(file.name, file.text(), origin=str(file))
        if format == "text" and not (file.format or file.options.text_format):
            document = with_likely_format(document)
        else:
            document = with_text_format(document, file.options.text_format or format)
        if format == "html":
            is_marked_utf8 = file.has_byte_order_mark and codecs.lookup(file.encoding).name == "utf-8"
            document = replace(document, source=Source(encoding="utf-8-sig" if is_marked_utf8 else file.encoding))
    except CorefnnError as error:
        file.reject(error, None, None)
    else:
        yield document


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    def text_of(document: Document) -> str:
        if document.mentions or document.entities or (document.turns and not has_labels(document)):
            losses.add("annotation and speakers", document)
        losses.add_speech(document)
        losses.add_extras(document)
        return document.text

    return joined(map(text_of, documents))


def joined(texts: Iterable[str]) -> Iterator[str]:
    """The texts as they are, with a blank line between them."""
    separator = ""
    for text in texts:
        yield separator + text
        separator = "\n" if text.endswith("\n") else "\n\n"
