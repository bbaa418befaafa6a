"""Subtitles as prose: sentences run over cues, and times, tags and labels are markup between their words."""

import html
import re
from itertools import pairwise

from corefnn.document import Document, Span
from corefnn.formats.dialogue.cues import Cue, read_cues
from corefnn.formats.prose_builder import ProseBuilder
from corefnn.text.speaker_labels import find_labels

_PAUSE = 3.0
"""The seconds between two cues that end a turn and a sentence. Captions may have no punctuation to do so."""
_FLASH = 0.1
"""A cue of fewer seconds only holds a line on the screen while rolling captions move up."""
_MOST_ROWS = 8

_TAG = r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}"
_NEW_SPEAKER = r"[-–—](?![-\d])|>>|&gt;&gt;"
_LINE_START = re.compile(rf"(?:\s|{_TAG})*+(?P<dash>{_NEW_SPEAKER})?(?:\s|{_TAG})*+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]{1,200})>")
# Ruby text; a tag; a sound such as [laughs]; an escape such as &amp;
_NOT_SPEECH = re.compile(rf"<rt\b[^<>]{{0,200}}>[^<]*|{_TAG}|\[[^\[\]]{{0,200}}\]|[♪♫]|(?P<escape>&#?\w{{1,10}};)")
_STYLING = re.compile(rf"(?!<v[ .])(?:{_TAG})")


def as_vtt(document: Document) -> Document:
    return _as_subtitles(document, is_vtt=True)


def as_srt(document: Document) -> Document:
    return _as_subtitles(document, is_vtt=False)


def _as_subtitles(document: Document, is_vtt: bool) -> Document:
    text = document.text
    cues = _without_repeats(text, read_cues(document, is_vtt))
    openings = {start: _LINE_START.match(text, start, end) for cue in cues for start, end in cue.lines}
    bodies = {start: opening.end() for start, opening in openings.items() if opening}
    labels = find_labels(text, ((bodies[start], end) for cue in cues for start, end in cue.lines), are_rare=True)
    speech, last_end = _CaptionBuilder(text), 0.0
    for cue in cues:
        if cue.begins - last_end >= _PAUSE:
            speech.voice = None
            speech.end_turn()
        last_end = cue.ends
        for start, end in cue.lines:
            opening, label = openings[start], labels.get(bodies[start])
            if voice := _VOICE.search(text, start, bodies[start]):
                speech.voice = _voice_name(voice)
            elif label:
                speech.voice = label.speaker
            elif opening and opening["dash"]:
                speech.voice = None
                speech.end_turn()
            if text.rfind("</v>", start, bodies[start]) > (voice.start() if voice else -1):
                speech.voice = None
            # After a voice tag, words and a colon are speech, unless they repeat the name.
            speech.add_line(label.end if label and label.speaker == speech.voice else bodies[start], end)
    return speech.fill(document)


def _without_repeats(text: str, cues: list[Cue]) -> list[Cue]:
    """Rolling captions show a line in several cues, and may show it word by word. It is read once, and whole."""

    def words(line: Span) -> str:
        return " ".join(_STYLING.sub("", text[slice(*line)]).split())

    repeats: set[Span] = set()
    for before, cue in pairwise(cue for cue in cues if cue.lines):
        if cue.begins - before.ends > _FLASH:
            continue
        old, new = list(map(words, before.lines[-_MOST_ROWS:])), list(map(words, cue.lines[:_MOST_ROWS]))
        if len(old) == len(new) == 1 and old == new and min(each.ends - each.begins for each in (before, cue)) > _FLASH:
            continue  # It was said twice.
        for count in range(min(len(old), len(new)), 0, -1):
            last, same_row = old[-1], new[count - 1]
            has_grown = same_row.startswith(f"{last} ") and last[-1:].isalnum()
            if old[-count:-1] == new[: count - 1] and (has_grown or last == same_row):
                repeats.update(cue.lines[: count - 1], [before.lines[-1] if has_grown else cue.lines[count - 1]])
                break
    return [cue._replace(lines=[line for line in cue.lines if line not in repeats]) for cue in cues]


def _voice_name(voice: re.Match[str]) -> str:
    return " ".join(html.unescape(voice[1]).split())


class _CaptionBuilder(ProseBuilder):
    voice: str | None = None
    """Who says the next words. Only those start a turn, so a voice may close and open again within a sentence."""

    def add_line(self, start: int, end: int) -> None:
        self.add_space()
        for match in _NOT_SPEECH.finditer(self.text, start, end):
            self._say(start, match.start())
            start = match.end()
            if voice := _VOICE.fullmatch(match[0]):
                self.voice = _voice_name(voice)
            elif match[0] == "</v>":
                self.voice = None
            elif match["escape"]:
                self.change_speaker(self.voice)
                self.add_markup(*match.span(), html.unescape(match[0]))
        self._say(start, end)

    def _say(self, start: int, end: int) -> None:
        if self.text[start:end].strip():
            self.change_speaker(self.voice)
        self.add_words(start, end)
