"""Transcripts: ``Name: text`` lines, with or without timestamps."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefnn.document import Document, Markup, Span, Turn
from corefnn.errors import CorefnnWarning
from corefnn.formats.building import brief, some_of
from corefnn.formats.dialogue.labels import (
    LEADING_TIME,
    NOTICE,
    Label,
    doubtful_label,
    find_labels,
    line_spans,
    trimmed,
)

_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Yy]our?)\b")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"[.!?…。！？]")


def as_transcript(document: Document) -> Document:
    """The document with a turn for each label. Labels and timestamps aren't prose."""
    text, lines = document.text, line_spans(document.text)
    labels = find_labels(text, lines)
    _warn_of_unread_labels(document, lines, labels)
    turns, prose, markup = _read(text, lines, labels)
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


def detect_turns(text: str) -> tuple[Turn, ...]:
    """The turns of a text that looks like a transcript, and none for any other text. A turn leaves out its label."""
    if ":" not in text and "：" not in text:
        return ()
    lines = line_spans(text)
    labels = find_labels(text, lines)
    turns, _, _ = _read(text, lines, labels)
    return turns if _is_conversation(text, turns) else ()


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


def _is_conversation(text: str, turns: tuple[Turn, ...]) -> bool:
    """Forms, glossaries and prose have labelled lines too, but their labels don't take turns at saying sentences."""
    counts = Counter(turn.speaker for turn in turns)
    if len(counts) < 2:
        return False
    speeches = [text[turn.start : turn.end] for turn in turns]
    # A last label would otherwise claim all the prose that follows it.
    in_short_turns = sum(len(speech) for speech in speeches if _is_short(speech))
    outside_turns = turns[0].start + sum(map(len, speeches)) - in_short_turns
    in_sentences = sum(bool(_SENTENCE_END.search(speech) or _PERSONAL.search(speech)) for speech in speeches)
    if outside_turns > max(2 * in_short_turns, 200) or 3 * in_sentences < len(turns):
        return False
    personal = sum(bool(_PERSONAL.search(speech)) for speech in speeches)
    if 2 * sum(count for count in counts.values() if count > 1) > len(turns):
        return len(turns) >= 10 or personal > 0 or outside_turns < 200
    # Too short for anyone to speak twice: every turn is one line, and most are about I or you.
    return 2 * personal > len(turns) and not any("\n" in speech for speech in speeches)


def _is_short(speech: str) -> bool:
    return len(speech) < 5000 and len(_PARAGRAPH_BREAK.findall(speech)) < 5


def _read(
    text: str, lines: list[Span], labels: dict[int, Label]
) -> tuple[tuple[Turn, ...], tuple[Span, ...], tuple[Markup, ...]]:
    """The turns, the prose and the timestamps inside it. A line without a label continues the one before."""
    turns: list[Turn] = []
    prose: list[Span] = []
    markup: list[Markup] = []
    speaker, addressee, continues, after_time = None, None, False, False
    for start, end in lines:
        if label := labels.get(start):
            speaker, addressee, continues, start = label.speaker, label.addressee, False, label.end
        elif (notice := NOTICE.match(text, start, end)) and text[notice.end() : end].strip():
            speaker, continues, start = None, False, notice.end()
        elif time := LEADING_TIME.match(text, start, end):
            after_time, start = True, time.end()
        start, end = trimmed(text, start, end)
        if start == end:
            continue
        if continues:
            if after_time:
                markup.append(Markup(prose[-1][1], start, " "))
            start = prose.pop()[0]
            if speaker:
                turns.pop()
        prose.append((start, end))
        if speaker:
            turns.append(Turn(start, end, speaker, addressee))
        continues, after_time = True, False
    return tuple(turns), tuple(prose), tuple(markup)
