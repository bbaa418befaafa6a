"""Hides markup from engines: they get only the prose, in one Unicode form, and what they find is moved back."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import regex

from corefnn.document import Document, Group, Mention, Quotation, Span
from corefnn.engine import Analysis
from corefnn.errors import CorefnnError
from corefnn.text.prose import markup_in

if TYPE_CHECKING:
    from corefnn.explanation import Explanation

_BETWEEN_STRETCHES = "\n\n"
_NOT_ASCII = regex.compile(r"(?=.?[^\x00-\x7f])\X")
"""A letter with its accents, or any other character beyond ASCII."""
_Spanned = TypeVar("_Spanned", Quotation, Group)


class _Piece(NamedTuple):
    """Characters of the view, and those of the original that they stand for."""

    start: int
    end: int
    original_start: int
    original_end: int


class ProseView:
    """One document as an engine reads it. One that is all prose in NFC, or has its own tokens, is read as it is."""

    def __init__(self, original: Document) -> None:
        self.original = self.document = original
        self._pieces: list[_Piece] = []
        is_plain = original.prose is None and not original.markup and unicodedata.is_normalized("NFC", original.text)
        if original.tokens is None and not is_plain:
            text = self._read()
            spans = ((self._from_original(turn.start, turn.end), turn) for turn in original.turns)
            turns = tuple(replace(turn, start=start, end=end) for (start, end), turn in spans if start < end)
            self.document = replace(original, text=text, turns=turns, prose=None, markup=(), headings=())
            if original.mentions is not None:
                self.document = replace(self.document, mentions=tuple(map(self._given, original.mentions)))

    @property
    def is_original(self) -> bool:
        return self.document is self.original

    def restore(self, analysis: Analysis) -> Analysis:
        """The analysis in the original's characters."""
        if self.is_original:
            return analysis
        mentions = (linked._replace(mention=self.restore_mention(linked.mention)) for linked in analysis.mentions)
        tokens = tuple(self.to_original(*token) for token in analysis.tokens)
        quotations = analysis.quotations and tuple(map(self._moved, analysis.quotations))
        groups = analysis.groups and tuple(
            replace(self._moved(group), members=tuple(self.to_original(*member) for member in group.members))
            for group in analysis.groups
        )
        return replace(analysis, tokens=tokens, mentions=tuple(mentions), quotations=quotations, groups=groups)

    def restore_explanation(self, explanation: "Explanation") -> "Explanation":
        def restored(mention: Mention | None) -> Mention | None:
            return mention and self.restore_mention(mention)

        votes = tuple(vote._replace(antecedent=restored(vote.antecedent)) for vote in explanation.votes)
        options = tuple(option._replace(antecedent=restored(option.antecedent)) for option in explanation.options)
        mention = self.restore_mention(explanation.mention)
        return replace(
            explanation, mention=mention, antecedent=restored(explanation.antecedent), votes=votes, options=options
        )

    def restore_mention(self, mention: Mention) -> Mention:
        if self.is_original:
            return mention
        start, end = self.to_original(mention.start, mention.end)
        head = mention.head and self.to_original(*mention.head)
        gaps = tuple(self.to_original(*gap) for gap in mention.gaps)
        return replace(mention, start=start, end=end, text=self.original.text[start:end], head=head, gaps=gaps)

    def to_original(self, start: int, end: int) -> Span:
        """The original's characters for some of the view's, without the markers on either side of them."""
        if self.is_original:
            return start, end
        first = self._pieces[bisect_right(self._pieces, start, key=attrgetter("start")) - 1]
        last = self._pieces[bisect_left(self._pieces, end, key=attrgetter("start")) - 1] if end > start else first
        original_start = min(first.original_start + start - first.start, first.original_end)
        if end >= last.end:
            return original_start, last.original_end
        return original_start, min(last.original_start + end - last.start, last.original_end)

    def position(self, character: int) -> int:
        """Where one of the original's characters is in the view."""
        if self.is_original:
            return character
        start, end = self._from_original(character, character + 1)
        if start >= end:
            raise CorefnnError(f"{self.original.place}: character {character} is not in its prose")
        return start

    def _moved(self, stretch: _Spanned) -> _Spanned:
        start, end = self.to_original(stretch.start, stretch.end)
        return replace(stretch, start=start, end=end)

    def _read(self) -> str:
        text, parts, length = self.original.text, [], 0
        for start, end in ((0, len(text)),) if self.original.prose is None else self.original.prose:
            stretch, done = [], start
            for markup in markup_in(self.original, start, end):
                stretch += [*_composed(text, done, markup.start), (markup.reads_as, markup.start, markup.end)]
                done = markup.end
            for words, original_start, original_end in [*stretch, *_composed(text, done, end)]:
                if words:
                    self._pieces.append(_Piece(length, length + len(words), original_start, original_end))
                    parts.append(words)
                    length += len(words)
            parts.append(_BETWEEN_STRETCHES)
            length += len(_BETWEEN_STRETCHES)
        return "".join(parts[:-1])

    def _from_original(self, start: int, end: int) -> Span:
        first = bisect_right(self._pieces, start, key=attrgetter("original_end"))
        last = bisect_left(self._pieces, end, key=attrgetter("original_start")) - 1
        if first > last:
            return 0, 0
        opening, closing = self._pieces[first], self._pieces[last]
        new_start = min(opening.start + max(start - opening.original_start, 0), opening.end - 1)
        if end >= closing.original_end:
            return new_start, closing.end
        return new_start, min(closing.start + end - closing.original_start, closing.end)

    def _given(self, mention: Mention) -> Mention:
        start, end = self._from_original(mention.start, mention.end)
        if start >= end:
            raise CorefnnError(f"{self.original.place}: the mention at character {mention.start} is not in its prose")
        head = mention.head and self._from_original(*mention.head)
        gaps = tuple(self._from_original(*gap) for gap in mention.gaps)
        return replace(mention, start=start, end=end, text=self.document.text[start:end], head=head, gaps=gaps)


def _composed(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """These characters in NFC, in pieces, each with its place in the text. A letter that changes is a piece alone."""
    if not unicodedata.is_normalized("NFC", text[start:end]):
        for letter in _NOT_ASCII.finditer(text, start, end):
            if (composed := unicodedata.normalize("NFC", letter[0])) != letter[0]:
                yield text[start : letter.start()], start, letter.start()
                yield composed, letter.start(), letter.end()
                start = letter.end()
    yield text[start:end], start, end
