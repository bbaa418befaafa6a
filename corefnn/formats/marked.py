"""Reads texts whose mentions are marked in line, as in ``[1:person Ida] lost [1 her] hat``.

docs/labelling.md has the format.
"""

import re
from collections.abc import Iterator
from typing import Any

from corefnn.errors import CorefnnError

_HEADER = "==="
_SPEAKER = re.compile(r"@([^:\n]+): ?")
_MARK = re.compile(r"\\(?P<literal>[\[\]])|\[(?P<entity>\d+)(?::(?P<type>\w+))? |[\[\]]")

_Lines = list[tuple[str, str]]
"""Each line's place, as ``file:line``, and its content."""


def parse(text: str, place: str) -> Iterator[dict[str, Any]]:
    """A record for each text, whose ``genre`` is the rest of its ``===`` line.

    Args:
        text: a whole file.
        place: the file's name, for errors.
    """
    texts: list[tuple[str, _Lines]] = []
    for number, line in enumerate(re.split(r"\r?\n", text), start=1):
        if line.startswith(f"{_HEADER} "):
            texts.append((line.removeprefix(_HEADER).strip(), []))
        elif texts:
            texts[-1][1].append((f"{place}:{number}", line))
        elif line.strip():
            raise CorefnnError(f"{place}:{number}: text before the first line of the form '{_HEADER} genre'")
    for genre, lines in texts:
        while lines and not lines[-1][1].strip():
            lines.pop()
        yield {"genre": genre} | _record(lines)


def _record(lines: _Lines) -> dict[str, Any]:
    """A line with no speaker continues the turn before it."""
    turns: list[dict[str, str]] = []
    entities: dict[str, dict[str, Any]] = {}
    offset = 0
    for place, line in lines:
        label = _SPEAKER.match(line)
        plain = _unmarked(line[label.end() if label else 0 :], offset, entities, place)
        if label or not turns:
            turns.append({"speaker": label[1] if label else "", "text": plain})
        else:
            turns[-1]["text"] += f"\n{plain}"
        offset += len(plain) + 1
    has_speakers = any(turn["speaker"] for turn in turns)
    content = {"turns": turns} if has_speakers else {"text": "".join(turn["text"] for turn in turns)}
    return content | {"entities": list(entities.values())}


def _unmarked(line: str, offset: int, entities: dict[str, dict[str, Any]], place: str) -> str:
    """The line without its marks, whose mentions join ``entities``. ``offset`` is where it starts in its text."""
    plain, done, opened = "", 0, []
    for mark in _MARK.finditer(line):
        plain, done = plain + line[done : mark.start()] + (mark["literal"] or ""), mark.end()
        if mark["entity"]:
            entity = entities.setdefault(mark["entity"], {"mentions": []})
            entity |= {"type": mark["type"]} if mark["type"] else {}
            opened.append({"start": offset + len(plain)})
            entity["mentions"].append(opened[-1])
        elif mark[0] == "]" and opened:
            opened.pop()["end"] = offset + len(plain)
        elif not mark["literal"]:
            raise CorefnnError(f"{place}: {mark[0]} is part of no mark; write \\{mark[0]} for a bracket in the text")
    if opened:
        raise CorefnnError(f"{place}: a mark is still open at the end of the line")
    return plain + line[done:]
