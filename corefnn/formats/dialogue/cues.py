"""The cues of WebVTT and SRT. Subtitle libraries don't say where in the file a cue's text lies, which we need."""

import re
from typing import NamedTuple

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.formats.building import brief
from corefnn.text.speaker_labels import line_spans

_TIME = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,3}))?"
_TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_WITH_ARROW = re.compile(r"\d+:[\d:.,]*+\s*+-->\s*+(?:\d+:\d\d[:.,]|$)")
_WITH_WRONG_ARROW = re.compile(r"\d+:\d\d[\d:.,]*+\s*+[-–—=>→]++\s*+(?:\d+:[\d:.,]+)?$")
_VTT_BLOCK = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")


class Cue(NamedTuple):
    begins: float
    ends: float
    """Both in seconds."""
    lines: list[Span]


def read_cues(document: Document, is_vtt: bool) -> list[Cue]:
    spans = line_spans(document.text)
    lines = [document.text[start:end].strip() for start, end in spans]
    filled = [index for index, line in enumerate(lines) if line]
    example = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
    cues: list[Cue] = []
    in_other_block = False
    for index, following in zip(filled, [*filled[1:], None], strict=False):
        line = lines[index]
        follows_blank = index == 0 or not lines[index - 1]
        # In WebVTT, a line of spaces is a part of its cue.
        starts_block = follows_blank and not (is_vtt and _follows_only_spaces(spans, lines, index))
        if starts_block:
            in_other_block = is_vtt and bool(_VTT_BLOCK.match(line))
        before_times = following is not None and _is_meant_as_times(lines, following)
        is_id = before_times and (line.isdecimal() or (follows_blank and following == index + 1))
        if times := _TIMES.fullmatch(line):
            cues.append(Cue(_seconds(*times.groups()[:4]), _seconds(*times.groups()[4:]), []))
            in_other_block = False
            if cues[-1].ends < cues[-1].begins:
                raise CorefnnError(f"{_place(document, index)}: the cue ends before it begins: {brief(line)}")
        elif in_other_block:
            continue
        elif _is_meant_as_times(lines, index):
            raise CorefnnError(f"{_place(document, index)}: expected times such as {example}, not {brief(line)}")
        elif is_id:
            continue
        elif not cues or (starts_block and cues[-1].lines and (is_vtt or line.isdecimal())):
            raise CorefnnError(f"{_place(document, index)}: the cue at {brief(line)} has no times such as {example}")
        else:
            cues[-1].lines.append(spans[index])
    return cues


def _is_meant_as_times(lines: list[str], index: int) -> bool:
    """Whether the line is a cue's times, well formed or not. A cue's id or text may have hours or an arrow too."""
    line = lines[index]
    if _TIMES.fullmatch(line) or _WITH_ARROW.match(line):
        return True
    is_early = index < 2 or not lines[index - 1] or not lines[index - 2] or lines[index - 1].isdecimal()
    is_beside_times = any(_TIMES.fullmatch(other) for other in lines[max(index - 1, 0) : index + 2])
    has_arrow = "-->" in line and any(map(str.isdigit, line))
    return is_early and not is_beside_times and (has_arrow or bool(_WITH_WRONG_ARROW.match(line)))


def _follows_only_spaces(spans: list[Span], lines: list[str], index: int) -> bool:
    """Whether no empty line comes between this one and the last that has words, unless a comment starts here."""
    above = index - 1
    while above >= 0 and not lines[above] and spans[above][0] < spans[above][1]:
        above -= 1
    return above >= 0 and bool(lines[above]) and not _VTT_BLOCK.match(lines[index])


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")


def _place(document: Document, index: int) -> str:
    """A file and its line, or else the line of a record's text."""
    if document.origin and document.source is None:
        return f"{document.origin}:{index + 1}"
    return f"{document.place}, line {index + 1} of its text"
