"""The timestamps and speakers' labels that begin lines, such as ``[00:12] Dr. Lee (host):``."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from corefnn.document import Span
from corefnn.text.names import folded, is_name_part

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,:]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_MOMENT = rf"(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}},?[ T])?{_CLOCK}"
_SECONDS = r"\d{1,5}\.\d{1,3}s?"
_UNTIL = r"\s?(?:-{1,2}>?|–)\s?"
_BARE_TIME = rf"{_MOMENT}(?:{_UNTIL}{_MOMENT})?"
_BRACKETED_TIME = rf"[\[(](?:{_BARE_TIME}|{_SECONDS}(?:{_UNTIL}{_SECONDS})?)[\])]"
_TIME = rf"(?:{_BRACKETED_TIME}|{_BARE_TIME})"
_NAME = r"""(?P<name>[^\W_][^\t:：()\[\]<>*"“”!?;/=|]{0,49}?)"""

# A bare time that starts a line of speech may be part of it: "10:30 suits me".
LEADING_TIME = re.compile(rf"\s*+(?:{_BRACKETED_TIME}|{_BARE_TIME}\s*+$|\d\d:\d\d:\d\d(?:[.,]\d+)?(?=\s))")
_LABEL = re.compile(
    rf"""\s*+ (?:(?:>>|[-–•]|\*(?!\*))\s*+)?
    (?:(?P<before>{_TIME}) \s*+ (?:[-–|]\s*+)?)?
    (?:\*\*|\[|@)? {_NAME} (?:\*\*|\])? \s*+
    (?:(?P<after>{_TIME}) | \([^()]{{1,40}}\))? \s*+ (?:\*\*)?
    (?P<colon>：|:(?![\d/\\:])|(?<=[\d\])Mm])\s*+$) (?:\*\*)?
    (?:\s*+{_BRACKETED_TIME})?""",
    re.VERBOSE,
)
_BLANK = re.compile(r"\s*+")
_HEADING = re.compile(
    r"([ap] m|note|nb|ps|update|warning|caution|tip|hint|example|usage|summary|title|subject|topic|agenda|date|time|"
    r"duration|location|from|to|cc|re|source|attendees|participants|present|step|figure|table|"
    r"chapter|part|section)s?( \w+)?"
)


class Label(NamedTuple):
    """The characters from a line's start to the end of its label, with any time and colon."""

    start: int
    end: int
    speaker: str


def speaker_labels(text: str) -> list[Label]:
    """The labels that the transcript reader finds in a text, in order."""
    return list(find_labels(text, line_spans(text)).values())


def find_labels(text: str, lines: Iterable[Span]) -> dict[int, Label]:
    """The labels of those lines that have one, by the line's start. One speaker has one spelling throughout."""
    matches = {start: match for start, end in lines if (match := _LABEL.match(text, start, end))}
    # Without a colon, a label is a name and a time on a line of their own.
    matches = {start: match for start, match in matches.items() if match["colon"].strip() or match["after"]}
    counts = Counter(folded(match["name"]) for match in matches.values())
    are_handles = all(match["name"].islower() for match in matches.values())
    spellings: dict[str, str] = {}
    labels = {}
    speech_start = None  # after the last label
    for start, match in matches.items():
        name, key = " ".join(match["name"].split()), folded(match["name"])
        is_supported = counts[key] > 1 or bool(match["before"] or match["after"])
        if not is_supported and speech_start is not None and _BLANK.fullmatch(text, speech_start, start):
            continue  # The last label stood alone on its line, so this is what was said: "Yes: I did."
        if not _HEADING.fullmatch(key) and _is_speaker(name, is_supported, are_handles and len(counts) > 1):
            labels[start] = Label(start, match.end(), spellings.setdefault(key, name))
            speech_start = match.end()
    return labels


def _is_speaker(name: str, is_supported: bool, are_handles: bool) -> bool:
    """Whether the words before a colon are a name. A time, or the same label elsewhere, supports a doubtful one."""
    words = name.split()
    if len(words) > 6 or not any(character.isalpha() for character in name):
        return False
    if all(is_name_part(word) or not word.islower() for word in words):
        return is_supported or "," not in name
    if len(words) == 1 or (len(words) == 2 and not words[1].islower()):  # a handle, or "speaker 2"
        return is_supported or are_handles
    return False


def line_spans(text: str) -> list[Span]:
    """Every line's characters, without its line end."""
    return [match.span(1) for match in re.finditer(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)", text)]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
