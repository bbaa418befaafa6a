"""What the pages share: their templates, and a text laid out as blocks of marked paragraphs."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from corefnn.views.display import counted, displayable_in_html, label, phrase, right_to_left_share
from corefnn.views.marks import Mark, Marked, nested
from corefnn.views.paragraphs import Paragraph

if TYPE_CHECKING:
    from jinja2 import Environment

BLOCK_CHARACTERS = 2000
"""The browser lays out only the blocks in sight, which is what keeps a novel responsive."""
LINE_CHARACTERS = 60

_SPACES = re.compile(r"(?<![\n \t])([ \t]{2,}+|\t)(?!\n)")


class Block(NamedTuple):
    paragraphs: list[Paragraph]

    @property
    def lines(self) -> int:
        """A guess at its height, which stands in until it is laid out."""
        return sum((paragraph.end - paragraph.start) // LINE_CHARACTERS + 1 for paragraph in self.paragraphs)


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("corefnn.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"phrase": phrase, "label": label, "counted": counted, "number": "{:,}".format}
    environment.filters |= {"split_at_spaces": _split_at_spaces}
    environment.tests["right_to_left"] = lambda text: (right_to_left_share(text) or 0) >= 0.5
    return environment


def blocks(found: list[Paragraph]) -> Iterator[Block]:
    block: list[Paragraph] = []
    for paragraph in found:
        block.append(paragraph)
        if paragraph.end - block[0].start >= BLOCK_CHARACTERS:
            yield Block(block)
            block = []
    if block:
        yield Block(block)


def contents(text: str, found: list[Paragraph], spans: Iterable[Marked]) -> dict[int, list[str | Mark]]:
    """Each paragraph's text and marks, by where it starts."""
    events: dict[int, list[str | Mark]] = {paragraph.start: [] for paragraph in found}
    current = events[0]
    for event in nested(text, spans, {paragraph.start: paragraph for paragraph in found}):
        if isinstance(event, Paragraph):
            current = events[event.start]
        else:
            current.append(event)
    return events


def _split_at_spaces(text: str) -> list[str]:
    """Every second piece is a run of spaces to keep. Those around a line end go with it, so that wrapped text flows."""
    return _SPACES.split(displayable_in_html(text))
