"""Transcripts: ``Name: text`` lines, with or without timestamps."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefnn.document import Document, Span
from corefnn.errors import CorefnnWarning
from corefnn.formats.building import brief, some_of
from corefnn.text.speaker_labels import Label, doubtful_label, find_labels, line_spans
from corefnn.text.turns import detect_turns, read_turns


def as_transcript(document: Document) -> Document:
    """The document with a turn for each label. Labels and timestamps aren't prose."""
    text, lines = document.text, line_spans(document.text)
    labels = find_labels(text, lines)
    _warn_of_unread_labels(document, lines, labels)
    turns, prose, markup = read_turns(text, lines, labels)
    return replace(document, turns=turns, prose=prose, markup=markup)


def _warn_of_unread_labels(document: Document, lines: list[Span], labels: dict[int, Label]) -> None:
    first_label = min(labels, default=len(document.text))
    doubtful: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if line[0] not in labels and (words := doubtful_label(document.text, line, is_in_turn=line[0] > first_label)):
            doubtful.setdefault(words, number)
    if doubtful:
        named = some_of([f"{brief(words)} on line {number}" for words, number in doubtful.items()], most=40)
        message = f"{document.place}: read as speech, and not as a speaker's label: {named}"
    elif not labels and document.text.strip():
        message = f"{document.place}: has no speakers' labels, such as 'Ann:', so it is read as plain text"
    else:
        return
    warnings.warn(message, CorefnnWarning, stacklevel=2)


def hinting_at_transcripts(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass the documents on, with one warning at the first plain text that looks like a transcript."""
    documents = iter(documents)
    for document in documents:
        is_plain = document.tokens is None and document.prose is None and not document.turns
        is_transcript = is_plain and bool(detect_turns(document.text))
        if is_transcript:
            option = "--from" if document.source is None else "--text-format"
            message = f"{document.place} looks like a transcript: pass {option} transcript to read it by speaker"
            warnings.warn(message, CorefnnWarning, stacklevel=2)
        yield document
        if is_transcript:
            break
    yield from documents
