"""The kinds of text that aren't all prose, by the names that ``--text-format`` takes."""

from collections.abc import Callable
from dataclasses import replace

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.dialogue import as_srt, as_thread, as_transcript, as_vtt, is_thread
from corefnn.formats.html import as_html
from corefnn.formats.markdown import as_markdown


def _plain(document: Document) -> Document:
    return document


TEXT_FORMATS: dict[str, Callable[[Document], Document]] = {
    "text": _plain,
    "markdown": as_markdown,
    "html": as_html,
    "eml": as_thread,
    "transcript": as_transcript,
    "vtt": as_vtt,
    "srt": as_srt,
}
"""Each function keeps the document's text as it is, and fills in its prose and its turns."""


def with_text_format(document: Document, format: str) -> Document:
    """The document with the prose and the turns that its text has when it is read in this format."""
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
    pieces, done = [], 0
    for start, end in document.prose:
        pieces += "\n" * (start - done), document.text[start:end]
        done = end
    return "".join(pieces)
