"""A document cut into paragraphs of a bounded length, for laying out a page and for counting who meets whom."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from corefnn.document import Document, Mention, Turn
from corefnn.text.paragraphs import paragraph_starts
from corefnn.text.prose import without_tags
from corefnn.text.speaker_labels import Label, speaker_labels
from corefnn.text.turns import detect_turns
from corefnn.views.display import FILLER, displayable, right_to_left_share

TAGGED_FORMATS = ("html", "vtt", "srt")
"""Their tags, scripts and cue times are for programs, so only their prose is shown."""
DOCUMENT_WEIGHT = 0.25
"""How much the whole document counts toward a paragraph's direction."""
LONGEST_VERSE = 50
LONGEST_HEADING = 80

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_FINISHED = re.compile(r"""[.!?。！？]["'”’»」』)\]]*\s*$""")
_DIVISION = "chapter|book|part|volume|act|scene|canto|letter|stave|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk"
_NUMBER_WORD = (
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven)ty(-\w+)?"
    r"|(the\s)?(first|second|third|last|\w+th)"
)
_HEADING = re.compile(
    rf"""(?i:({_DIVISION})\s+(\d+|[ivxlc]+|{_NUMBER_WORD}))
         (\s*$ | \s*[.:—–-] | \s+[A-Z])     # "Chapter 2: Rain", but not "Part two of the plan failed."
       | [IVXLC]+\.?$
       | \#{{1,6}}\s
       | 第\w+[章回]""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b[A-Z][rst])(?<!\bMrs)   # not an initial or a title
        [.!?؟] (\s?[”’»)] | ["'])* \s+ (?![\sa-z])
      | [。！？] [」』”]*""",
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[,;:،]\s+|[、，]")
_WORD_END = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int
    end: int
    speaker: str | None
    """Whose turn it lies in."""
    starts_turn: bool
    has_label: bool
    """Whether its turn starts with the speaker's label, so that the text itself says who speaks."""
    is_spaced: bool
    """Whether a gap sets it off from the one before, as against being the next line of a verse or a list."""
    is_heading: bool
    is_right_to_left: bool


def as_shown(document: Document) -> Document:
    """The document with the text that a person reads, at the same offsets: what is left out becomes `FILLER`."""
    if document.text_format not in TAGGED_FORMATS or document.prose is None:
        return document
    text = document.text
    edges = [0, *(edge for stretch in document.prose for edge in stretch), len(text)]
    changes = [(start, end, "\n\n" * (start > 0)) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for markup in document.markup:
        # An engine reads a made-up name in place of inline code.
        words = without_tags(text[markup.start : markup.end]) if markup.reads_as.strip() else markup.reads_as
        changes.append((markup.start, markup.end, words))
    pieces: list[str] = []
    done = 0
    for start, end, words in sorted(changes):
        pieces += text[done:start], words[: end - start].ljust(end - start, FILLER)
        done = end
    return replace(document, text="".join(pieces))


def labelled_turns(document: Document) -> list[tuple[Turn, Label | None]]:
    """The turns in order, each from the start of its label if the text has one.

    A transcript that was read as plain text has them too.
    """
    is_plain = document.text_format in (None, "text")
    turns = document.turns or (detect_turns(document.text) if is_plain else ())
    labels = speaker_labels(document.text) if turns and (is_plain or document.text_format == "transcript") else []
    found: list[tuple[Turn, Label | None]] = []
    for turn in sorted(turns, key=lambda turn: turn.start):
        latest = bisect_right(labels, turn.start, key=lambda label: label.end) - 1
        if latest >= 0 and labels[latest].start >= (found[-1][0].end if found else 0):
            found.append((replace(turn, start=labels[latest].start), labels[latest]))
        else:
            found.append((turn, None))
    return found


def paragraphs(document: Document, size: int, mentions: Iterable[Mention]) -> list[Paragraph]:
    """Together they are the whole text. Long ones are cut after ``size`` to ``3 * size`` characters.

    Those cuts fall between the given mentions wherever they can. The document is one that `as_shown` gave.
    """
    text, cutter = document.text, _Cutter(document.text, size, mentions)
    turns = labelled_turns(document)
    turn_starts = [turn.start for turn, _ in turns]
    # A label may stand on a line of its own, and belongs with the first words after it.
    after_labels = {_next_word(text, label.end) for _, label in turns if label}
    breaks = [start for start in _breaks(document) if _next_word(text, start) not in after_labels]
    edges = sorted({0, len(text), *breaks, *turn_starts, *(turn.end for turn, _ in turns)})
    # White space stays with the paragraph before it.
    starts = [0, *[start for start, end in pairwise(edges) if text[start:end].strip()][1:]]
    headings = [heading.start for heading in document.headings]
    overall_share = right_to_left_share(text) or 0

    found: list[Paragraph] = []
    previous_turn, follows_blank_line = None, True
    for line_start, line_end in pairwise([*starts, len(text)]):
        first_letter = _next_word(text, line_start)
        latest = bisect_right(turn_starts, first_letter) - 1
        turn, label = turns[latest] if latest >= 0 and first_letter < turns[latest][0].end else (None, None)
        heading = bisect_right(headings, first_letter) - 1
        is_marked_heading = heading >= 0 and first_letter < document.headings[heading].end
        for start, end in pairwise([line_start, *cutter.cuts(line_start, line_end), line_end]):
            words = text[start:end].rstrip()
            found.append(
                Paragraph(
                    start,
                    end,
                    speaker=turn.speaker if turn else None,
                    starts_turn=turn is not None and turn is not previous_turn,
                    has_label=label is not None,
                    is_spaced=follows_blank_line or start > line_start or turn is not previous_turn,
                    is_heading=turn is None and start == line_start and (is_marked_heading or is_heading(words)),
                    is_right_to_left=_is_right_to_left(words, overall_share),
                )
            )
            previous_turn = turn
            follows_blank_line = displayable(text[start + len(words) : end]).count("\n") > 1
    return found


def chapters(found: list[Paragraph]) -> list[Paragraph]:
    """The headings with text under them, which leaves out a table of contents."""
    return [paragraph for paragraph, following in pairwise(found) if paragraph.is_heading and not following.is_heading]


def is_heading(line: str) -> bool:
    return len(line.strip()) <= LONGEST_HEADING and bool(_HEADING.match(line.strip()))


def _breaks(document: Document) -> Iterator[int]:
    """Where paragraphs start, and the lines that aren't just wrapped: verse, and sentences set one to a line."""
    text = document.text
    if document.text_format in TAGGED_FORMATS and document.prose is not None:
        yield from (start for start, _ in document.prose)
        return
    for start, end in pairwise([*paragraph_starts(text), len(text)]):
        lines = [line for line in _LINE.finditer(text, start, end) if line[0].strip()]
        is_verse = all(len(line[0].strip()) < LONGEST_VERSE for line in lines)
        keeps_lines = is_verse or all(_FINISHED.search(line[0][-10:]) for line in lines[:-1])
        yield from (line.start() for line in lines) if keeps_lines else [start]


def _next_word(text: str, start: int) -> int:
    space = _WORD_END.match(text, start)
    return space.end() if space else start


def _is_right_to_left(words: str, overall_share: float) -> bool:
    share = right_to_left_share(words)
    share = overall_share if share is None else share
    return (1 - DOCUMENT_WEIGHT) * share + DOCUMENT_WEIGHT * overall_share >= 0.5


class _Cutter:
    """Finds where to cut a long line: at a sentence's end, or else a clause's, or else a word's."""

    def __init__(self, text: str, size: int, mentions: Iterable[Mention]) -> None:
        self._text, self._size = text, size
        spans = sorted((mention.start, mention.end) for mention in mentions)
        self._starts = [start for start, _ in spans]
        self._farthest_end = [0, *accumulate((end for _, end in spans), max)]

    def cuts(self, start: int, end: int) -> Iterator[int]:
        end = start + len(self._text[start:end].rstrip())
        while end - start > 2 * self._size and (cut := self._next_cut(start, end)):
            yield cut
            start = cut

    def _next_cut(self, start: int, end: int) -> int | None:
        earliest, latest = start + self._size, min(start + 3 * self._size, end)
        if cut := self._free_cut(_SENTENCE_END, earliest, latest):
            return cut
        if latest == end:
            return None
        cut = self._free_cut(_CLAUSE_END, earliest, latest) or self._free_cut(_WORD_END, earliest, latest)
        space = _WORD_END.search(self._text, earliest, latest)
        return cut or (space.end() if space else latest)

    def _free_cut(self, pattern: re.Pattern[str], earliest: int, latest: int) -> int | None:
        for match in pattern.finditer(self._text, earliest, latest):
            at = match.end()
            if at < latest and self._farthest_end[bisect_left(self._starts, at)] <= at:
                return at
        return None
