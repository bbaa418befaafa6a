"""Gathers the prose of a text that isn't all prose, piece by piece."""

import re
from dataclasses import replace

from corefnn.document import Document, Markup, Span, Turn
from corefnn.text import english

_CODE_TAG = re.compile(r"</?(?:code|kbd|samp|tt|var)\b[^<>]*>")
_LETTERS = re.compile(r"[^\W\d_]")
_LONGEST_WORD = 20
_LONGEST_FUNCTION_WORD = 5


class ProseBuilder:
    """Pieces come in text order. Whatever lies between two pieces of one stretch becomes markup."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.speaker: str | None = None
        self.prose: list[Span] = []
        self.markup: list[Markup] = []
        self._addressee: str | None = None
        self._turns: list[Turn] = []
        self._in_stretch = self._in_turn = False
        self._space = ""

    def fill(self, document: Document) -> Document:
        """The document with the prose and turns that were gathered."""
        return replace(document, turns=tuple(self._turns), prose=tuple(self.prose), markup=tuple(self.markup))

    def end_stretch(self) -> None:
        self._in_stretch = False

    def end_turn(self) -> None:
        self._in_stretch = self._in_turn = False

    def change_speaker(self, speaker: str | None, addressee: str | None = None) -> None:
        if (speaker, addressee) != (self.speaker, self._addressee):
            self.speaker, self._addressee = speaker, addressee
            self.end_turn()

    def add_space(self, space: str = " ") -> None:
        """What the gap before the next piece reads as. A line end outranks a blank."""
        self._space = self._space if self._space == "\n" else space

    def add_words(self, start: int, end: int) -> None:
        """Characters that are read as they are, less the white space at their ends."""
        piece = self.text[start:end]
        first, last = end - len(piece.lstrip()), start + len(piece.rstrip())
        if first > start:
            self.add_space()
        if first < last:
            self._add(first, last)
            self._space = " " * (last < end)

    def add_markup(self, start: int, end: int, reads_as: str) -> None:
        """Characters that are read as others, such as an escape or inline code."""
        if reads_as.strip(" \xa0\t\r\n\xad\u200b\u200e\u200f"):
            self._add(start, end)
            self.markup.append(Markup(start, end, reads_as))
            self._space = ""
        elif reads_as.isspace():
            self.add_space()

    def _add(self, start: int, end: int) -> None:
        first = start
        if self._in_stretch:
            first, previous = self.prose.pop()
            if self.text[previous:start] != self._space and previous < start:
                self.markup.append(Markup(previous, start, self._space))
        self.prose.append((first, end))
        if self.speaker:
            turn_start = self._turns.pop().start if self._in_turn else start
            self._turns.append(Turn(turn_start, end, self.speaker, self._addressee))
        self._in_stretch = self._in_turn = True


def name_for_code(code: str) -> str:
    """A name for an engine to read in place of code. The same code always gives the same name."""
    word = "".join(_LETTERS.findall(_CODE_TAG.sub("", code)))[:_LONGEST_WORD]
    may_mislead = (
        len(word) < 2 or word.lower() in english.PRONOUNS or (word.islower() and len(word) <= _LONGEST_FUNCTION_WORD)
    )
    return (word + "ix" * may_mislead).capitalize()
