"""Plain text and the kinds that aren't all prose, by the names that ``--text-format`` takes. A file is one document."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source
from corefnn.formats.dialogue import as_srt, as_thread, as_transcript, as_vtt, is_thread
from corefnn.formats.html import as_html
from corefnn.formats.inputs import Input
from corefnn.formats.markdown import as_markdown
from corefnn.formats.writing import Losses, has_labels

TEXT_FORMATS: dict[str, Callable[[Document], Document]] = {
    "text": lambda document: document,
    "markdown": as_markdown,
    "html": as_html,
    "eml": as_thread,
    "transcript": as_transcript,
    "vtt": as_vtt,
    "srt": as_srt,
}
"""Each function keeps the document's text as it is, and fills in its prose and its turns."""


def with_text_format(document: Document, format: str) -> Document:
    """The document with the prose and the turns that its text has when it is read in this format.

    Args:
        document: Its text stays as it is.
        format: ``text``, ``markdown``, ``html``, ``eml``, ``transcript``, ``vtt`` or ``srt``.
    """
    if format not in TEXT_FORMATS:
        raise CorefnnError(f"format is {format!r}: choose from {', '.join(TEXT_FORMATS)}")
    if document.text_format:  # It was read in another format before.
        document = replace(document, turns=(), prose=None, markup=(), headings=(), title=None)
    if format == "text":
        return replace(document, text_format=None)
    # The writers note the format, so that their output is read the same way again.
    read = TEXT_FORMATS[format](replace(document, text=_only_prose(document), text_format=format))
    return replace(read, text=document.text)


def with_likely_format(document: Document) -> Document:
    """For a text whose format no one has stated. E-mail shows plainly what it is, and is read so unless annotated."""
    is_raw = document.tokens is None and document.mentions is None and document.prose is None and not document.turns
    return with_text_format(document, "eml") if is_raw and is_thread(document.text) else document


def _only_prose(document: Document) -> str:
    """The text with line ends for what is already known not to be prose, such as a chat's tool results."""
    if document.prose is None:
        return document.text
    pieces: list[str] = []
    done = 0
    for start, end in document.prose:
        pieces += "\n" * (start - done), document.text[start:end]
        done = end
    return "".join(pieces)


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
