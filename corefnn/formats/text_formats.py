"""The kinds of text that aren't all prose, by the names that ``--text-format`` takes."""

from collections.abc import Callable
from dataclasses import replace

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source
from corefnn.formats.dialogue import as_srt, as_transcript, as_vtt
from corefnn.formats.markdown import as_markdown


def _plain(document: Document) -> Document:
    return document


TEXT_FORMATS: dict[str, Callable[[Document], Document]] = {
    "text": _plain,
    "markdown": as_markdown,
    "transcript": as_transcript,
    "vtt": as_vtt,
    "srt": as_srt,
}
"""Each function keeps the document's text as it is, and fills in its prose and its turns."""


def with_text_format(document: Document, format: str) -> Document:
    """The document with the prose and the turns that its text has when it is read in this format."""
    if format not in TEXT_FORMATS:
        raise CorefnnError(f"format is {format!r}: choose from {', '.join(TEXT_FORMATS)}")
    document = TEXT_FORMATS[format](document)
    # The writers note the format, so that their output is read the same way again.
    source = document.source or Source()
    if format != "text" and isinstance(source, Source):
        return replace(document, source=replace(source, text_format=format))
    return document
