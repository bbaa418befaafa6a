"""What the writers share: tokens for raw text, brackets for spans, and an account of what is dropped."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from corefnn.document import Document, Mention, Span
from corefnn.errors import CorefnnWarning
from corefnn.formats.building import Source

_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")


class Losses:
    """What a format couldn't hold, reported once for a whole file."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._first_document: dict[str, str] = {}

    def add(self, what: str, document: Document) -> None:
        self._first_document.setdefault(what, document.id)

    def add_extras(self, document: Document) -> None:
        if isinstance(document.source, Source) and document.source.extras:
            self.add(document.source.extras, document)

    def add_speech(self, document: Document, *, holds_groups: bool = False) -> None:
        """For a format that has no place for quotations, or for split antecedents."""
        if document.quotations:
            self.add("quotations", document)
        if document.groups and not holds_groups:
            self.add("split antecedents", document)

    def add_markup(self, document: Document) -> None:
        """For a format of tokens alone. An engine makes none of labels, cue times or Markdown's markers."""
        if document.prose is not None and document.tokens is not None:
            self.add("whatever isn't prose", document)

    def warn(self) -> None:
        for what, id in self._first_document.items():
            warnings.warn(f"{self._format} output drops {what} (first in {id!r})", CorefnnWarning, stacklevel=3)


@dataclass(frozen=True)
class Bracket:
    """A mention, or one part of a discontinuous one, over the rows from ``first`` to ``last``."""

    first: int
    last: int
    label: str
    attributes: str = ""


def bracket_cells(brackets: Iterable[Bracket], document: Document, losses: Losses) -> dict[int, list[str]]:
    """Each row's brackets, in an order that reads back from left to right as the same spans."""
    closing, opening = defaultdict(list), defaultdict(list)
    open_until: dict[str, list[int]] = defaultdict(list)
    for bracket in sorted(brackets, key=lambda bracket: (bracket.first, -bracket.last)):
        ends = open_until[bracket.label]
        while ends and ends[-1] <= bracket.first:
            ends.pop()
        if ends and ends[-1] < bracket.last:
            losses.add("mentions that cross another of their own entity", document)
        elif bracket.first == bracket.last:
            opening[bracket.first].append(f"({bracket.label}{bracket.attributes})")
        else:
            opening[bracket.first].append(f"({bracket.label}{bracket.attributes}")
            closing[bracket.last].append(f"{bracket.label})")
            ends.append(bracket.last)
    cells = {}
    for row in opening.keys() | closing.keys():
        opens, closes = opening[row], closing[row][::-1]
        # CorefUD's order: one-word mentions come before closing brackets unless a longer mention opens here.
        cells[row] = opens + closes if all(cell.endswith(")") for cell in opens) else closes + opens
    return cells


def stretches(mention: Mention) -> list[Span]:
    """The characters that a mention covers, part by part."""
    edges = [mention.start, *(edge for gap in mention.gaps for edge in gap), mention.end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def note_ungrouped(document: Document, losses: Losses) -> None:
    if document.mentions and document.entities is None:
        losses.add("mentions that are in no entity", document)


def tokenized(document: Document) -> Document:
    """The document with tokens and sentences whose edges suit its mentions, keeping those that it has."""
    text = document.text
    mentions = [mention for entity in document.entities or () for mention in entity.mentions]
    cuts = sorted({edge for mention in mentions for part in stretches(mention) for edge in part})
    given = document.tokens
    tokens = [
        piece
        for start, end in ((match.span() for match in _TOKEN.finditer(text)) if given is None else given)
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
        if text[piece[0] : piece[1]].strip()
    ]
    result = replace(document, tokens=tuple(tokens))
    if given is None or document.sentences is None:
        starts = [b for (a, end), (b, _) in pairwise(tokens) if text[a:end] in ".!?" and end < b]
    else:
        starts = [given[first][0] for first in document.sentences]
    starts += [edge for turn in document.turns for edge in (turn.start, turn.end)]

    entering = [0] * (len(tokens) + 2)
    for mention in mentions:
        first, end = result.token_span(mention.start, mention.end)
        if end > first:
            entering[first + 1] += 1
            entering[end] -= 1
    inside_mention = list(accumulate(entering))
    firsts = {0} | {result.token_span(start, start)[0] for start in starts}
    return replace(result, sentences=tuple(sorted(i for i in firsts if i < len(tokens) and not inside_mention[i])))


def sentence_ranges(document: Document) -> list[range]:
    """Each sentence's token indices."""
    edges = [*(document.sentences or (0,)), len(document.tokens or ())]
    return [range(first, end) for first, end in pairwise(edges) if end > first]


def token_speakers(document: Document) -> list[str | None]:
    speakers: list[str | None] = [None] * len(document.tokens or ())
    for turn in document.turns:
        for index in range(*document.token_span(turn.start, turn.end)):
            speakers[index] = turn.speaker
    return speakers


def has_labels(document: Document) -> bool:
    """Whether the text itself says who speaks, as transcripts, e-mail and subtitles do."""
    return document.text_format in ("transcript", "eml", "vtt", "srt")


def spreadsheet_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def one_line(text: str) -> str:
    return " ".join(text.split())
