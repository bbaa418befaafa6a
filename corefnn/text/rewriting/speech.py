"""Tells whose words the characters of a document are: a quotation's, or a speaker's."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property
from operator import itemgetter

from corefnn.document import Document, Span
from corefnn.text import english
from corefnn.text.paragraphs import paragraph_starts
from corefnn.text.prose import speaker_at, unmarked
from corefnn.text.quotations import find_quotations
from corefnn.text.turns import detect_turns


class Speech:
    def __init__(self, document: Document) -> None:
        self._document = document

    def quotation_at(self, character: int) -> Span | None:
        index = bisect_right(self._quotations, character, key=itemgetter(0)) - 1
        return self._quotations[index] if index >= 0 and character < self._quotations[index][1] else None

    def is_one_voice(self, first: int, second: int) -> bool:
        """Whether "I" and "you" mean the same at both characters."""
        same_speaker = speaker_at(self._with_turns, first) == speaker_at(self._with_turns, second)
        return same_speaker and self.quotation_at(first) == self.quotation_at(second)

    @cached_property
    def _with_turns(self) -> Document:
        """A plain text may have speakers' labels too."""
        return (
            self._document if self._document.turns else replace(self._document, turns=detect_turns(self._document.text))
        )

    @cached_property
    def _quotations(self) -> list[Span]:
        """The outermost of the engine's, or else of those that the quotation marks show."""
        if self._document.quotations is None:
            return _between_marks(self._document)
        outermost: list[Span] = []
        for quotation in self._document.quotations:
            if not outermost or quotation.end > outermost[-1][1]:
                outermost.append((quotation.start, quotation.end))
        return outermost


def _between_marks(document: Document) -> list[Span]:
    tokens = document.tokens or ()
    gaps = zip((0, *(end for _, end in tokens)), (start for start, _ in tokens), strict=False)
    spaced = [bool(unmarked(document, start, end)) for start, end in gaps]
    words = document.words
    if all(spaced[1:]):  # a text made of its tokens, whose spaces don't show which way a straight mark faces
        spaced = [True, *english.natural_spacing(words)]
    starts = paragraph_starts(document.text) if document.prose is None else [start for start, _ in document.prose]
    starts += [turn.start for turn in document.turns]
    paragraphs = sorted({0, *(bisect_left(tokens, start, key=itemgetter(0)) for start in starts)} - {len(tokens)})
    return [(tokens[start][0], tokens[end - 1][1]) for start, end in find_quotations(words, spaced, paragraphs)]
