"""One self-contained HTML page, or a piece of a notebook, where choosing a mention lights up its entity."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

from corefnn.document import Document
from corefnn.views.markup import Mark, Speaker, markup
from corefnn.views.roster import Listed, displayable, phrase, roster, summary

if TYPE_CHECKING:
    from jinja2 import Environment

BLOCK_CHARACTERS = 2000
"""The browser lays out only the blocks in sight, which is what keeps a novel responsive."""
LINE_END, SENTENCE_END, SPACE = re.compile(r"\n"), re.compile(r"[.!?]\s"), re.compile(r"\s")
MOST_WORDINGS = 4


@dataclass
class Block:
    speaker: str | None = None
    events: list[str | Mark] = field(default_factory=list)
    characters: int = 0

    def add(self, text: str) -> None:
        self.events.append(displayable(text))
        self.characters += len(text)


def write_html(documents: Iterable[Document], stream: TextIO) -> None:
    """Write one page that shows all the documents, holding at most two at a time."""
    rest = iter(documents)
    first = list(islice(rest, 2))
    stream.writelines(
        templates()
        .get_template("page.html")
        .generate(
            title=phrase(first[0].id) if len(first) == 1 else "Entities",
            is_alone=len(first) == 1,
            views=map(view, chain(first, rest)),
        )
    )


def html_fragment(document: Document) -> str:
    """One document with its style and script, to put in another page. Any number can share a page."""
    return templates().get_template("fragment.html").render(views=[view(document)])


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("corefnn.views", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def view(document: Document) -> dict[str, Any]:
    entities = roster(document, MOST_WORDINGS)
    return {
        "title": phrase(document.id),
        "summary": summary(entities),
        "entities": entities,
        "has_confidence": any(m.confidence is not None for entity in entities for m in entity.mentions),
        "blocks": (block for block in _blocks(document, entities) if not _is_blank(block)),
    }


def _is_blank(block: Block) -> bool:
    return block.speaker is None and all(isinstance(each, str) and not each.strip() for each in block.events)


def _blocks(document: Document, entities: list[Listed]) -> Iterator[Block]:
    """A block per turn, and another every so often between mentions."""
    block, depth = Block(), 0
    for event in markup(document, entities):
        if isinstance(event, Speaker):
            yield block
            block = Block(event.name and phrase(event.name))
        elif isinstance(event, Mark):
            depth += 1 if event.opens else -1
            block.events.append(event)
        else:
            done = 0
            while not depth and (cut := _next_cut(event, done, block.characters)):
                block.add(event[done:cut])
                yield block
                block, done = Block("" if block.speaker is not None else None), cut
            block.add(event[done:])
    yield block


def _next_cut(text: str, start: int, filled: int) -> int | None:
    """A line's end if one comes soon enough, as a cut there doesn't show; or a sentence's; or a word's."""
    for patience, pattern in enumerate((LINE_END, SENTENCE_END, SPACE), 1):
        due = start + patience * BLOCK_CHARACTERS - filled
        if found := pattern.search(text, max(due, start), max(due, start) + BLOCK_CHARACTERS):
            return found.end()
    return None
