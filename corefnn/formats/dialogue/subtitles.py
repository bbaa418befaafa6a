"""Subtitles as prose: sentences run over cues, and times, tags and labels are markup between their words."""

import html
import re
from dataclasses import replace

from corefnn.document import Document, Markup, Span, Turn
from corefnn.formats.dialogue.cues import read_cues
from corefnn.formats.dialogue.labels import find_labels

_PAUSE = 3.0
"""The seconds between two cues that end a sentence, so that captions without punctuation have sentences too."""

_TAG = r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}"
_NEW_SPEAKER = r"[-–—](?![-\d])|>>|&gt;&gt;"
_LINE_START = re.compile(rf"(?:\s|{_TAG})*+(?P<dash>{_NEW_SPEAKER})?(?:\s|{_TAG})*+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]{1,200})>")
# A tag; a sound such as [laughs]; an escape such as &amp;
_NOT_SPEECH = re.compile(rf"{_TAG}|\[[^\[\]]{{0,200}}\]|[♪♫]|(?P<escape>&#?\w{{1,10}};)")


def as_vtt(document: Document) -> Document:
    return _as_subtitles(document, is_vtt=True)


def as_srt(document: Document) -> Document:
    return _as_subtitles(document, is_vtt=False)


def _as_subtitles(document: Document, is_vtt: bool) -> Document:
    text, cues = document.text, read_cues(document, is_vtt)
    openings = {start: _LINE_START.match(text, start, end) for cue in cues for start, end in cue.lines}
    bodies = {start: opening.end() for start, opening in openings.items() if opening}
    labels = find_labels(text, ((bodies[start], end) for cue in cues for start, end in cue.lines))
    speech, last_end = _Speech(text), 0.0
    for cue in cues:
        if cue.begins - last_end >= _PAUSE:
            speech.end_stretch()
        last_end = cue.ends
        for start, end in cue.lines:
            opening, label = openings[start], labels.get(bodies[start])
            voice = _VOICE.search(text, start, bodies[start])
            if voice or label:
                speech.change_speaker(_voice_name(voice) if voice else label and label.speaker)
            elif opening and opening["dash"]:
                speech.change_speaker(None)
                speech.end_stretch()
            # After a voice tag, words and a colon are speech, unless they repeat the name.
            is_labelled = label is not None and label.speaker == speech.speaker
            speech.add_line(label.end if label and is_labelled else bodies[start], end)
    return replace(document, turns=tuple(speech.turns), prose=tuple(speech.prose), markup=tuple(speech.markup))


def _voice_name(voice: re.Match[str]) -> str:
    return " ".join(html.unescape(voice[1]).split())


class _Speech:
    """Gathers what is said, piece by piece, and makes markup of whatever lies between the pieces of a stretch."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.speaker: str | None = None
        self.turns: list[Turn] = []
        self.prose: list[Span] = []
        self.markup: list[Markup] = []
        self._continues = self._after_space = False

    def end_stretch(self) -> None:
        self._continues = False

    def change_speaker(self, speaker: str | None) -> None:
        if speaker != self.speaker:
            self.speaker, self._continues = speaker, False

    def add_line(self, start: int, end: int) -> None:
        self._after_space = True
        for match in _NOT_SPEECH.finditer(self.text, start, end):
            self._add_words(start, match.start())
            start = match.end()
            if voice := _VOICE.fullmatch(match[0]):
                self.change_speaker(_voice_name(voice))
            elif match["escape"]:
                self._add_escape(*match.span())
        self._add_words(start, end)

    def _add_escape(self, start: int, end: int) -> None:
        character = html.unescape(self.text[start:end])
        if character.strip(" \xa0\u200e\u200f"):
            self._add_words(start, end)
            self.markup.append(Markup(start, end, character))
        else:
            self._after_space = self._after_space or character.isspace()

    def _add_words(self, start: int, end: int) -> None:
        piece = self.text[start:end]
        if not piece.strip():
            self._after_space = self._after_space or bool(piece)
            return
        first, last = end - len(piece.lstrip()), start + len(piece.rstrip())
        stretch_start = first
        if self._continues:
            stretch_start, previous = self.prose.pop()
            if self.text[previous:first] not in ("", " "):
                self.markup.append(Markup(previous, first, " " if self._after_space or first > start else ""))
        self.prose.append((stretch_start, last))
        if self.speaker:
            if self._continues:
                self.turns.pop()
            self.turns.append(Turn(stretch_start, last, self.speaker))
        self._continues, self._after_space = True, last < end
