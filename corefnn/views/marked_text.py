"""Marked text for reading: ``[Ingrid]#1 waved. [She]#1 left.``, then the entities by frequency."""

import os
from collections.abc import Iterable, Iterator
from typing import TextIO

from corefnn.document import Document, HasDocument, document_of
from corefnn.views.display import displayable, label, phrase
from corefnn.views.entity_list import ListedEntity, listed_entities, summary
from corefnn.views.marks import Mark, Speaker, marked_turns
from corefnn.views.paragraphs import as_shown

COLOURS = ("36", "35", "32", "33", "34", "31")
"""The terminal's own palette, which its user has made legible on its background."""
BOLD, FAINT = "1", "2"
MOST_ENTITIES = 100
MOST_WORDINGS = 6


def write_text(documents: Iterable[Document | HasDocument], stream: TextIO) -> None:
    """Write each document as it comes, with its mentions in brackets.

    Args:
        documents: A resolver's results, or annotated documents.
        stream: On a terminal the text is in colour, unless ``NO_COLOR`` is set.
    """
    is_coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for index, document in enumerate(map(as_shown, map(document_of, documents))):
        entities = listed_entities(document, MOST_WORDINGS)
        stream.write("\n" if index else "")
        for runs in (_heading(document), _marked(document, entities), _listing(entities)):
            stream.writelines(f"\x1b[{style}m{text}\x1b[0m" if is_coloured and style else text for text, style in runs)
        stream.flush()


Runs = Iterator[tuple[str, str]]
"""Stretches of text, each with its ANSI style or none."""


def _colour(entity: int) -> str:
    return COLOURS[(entity - 1) % len(COLOURS)]


def _heading(document: Document) -> Runs:
    yield f"== {label(document.id)} ==", BOLD
    yield "\n", ""


def _marked(document: Document, entities: list[ListedEntity]) -> Runs:
    styles = [""]
    held = ""  # white space, which a change of speaker or the end of the text replaces
    has_begun = False
    for event in marked_turns(document, entities):
        if isinstance(event, Speaker):
            held = "\n" if has_begun else ""
            if event.name is not None:
                yield held, ""
                yield f"{phrase(event.name)}:", BOLD
                held, has_begun = " ", True
            continue
        if isinstance(event, str) and event.isspace():
            held = event if held != "\n" else held
            continue
        yield displayable(held), styles[-1]
        has_begun = True
        if isinstance(event, Mark):
            held, dots = "", "..." * event.is_cut
            if event.opens:
                styles.append(_colour(event.entity))
                yield f"[{dots}", styles[-1]
            else:
                yield f"{dots}]#{event.entity}", styles.pop()
        else:
            words = event.rstrip()
            yield displayable(words.lstrip() if held else words), styles[-1]
            held = event[len(words) :]
    yield "\n\n" if has_begun else "", ""


def _listing(entities: list[ListedEntity]) -> Runs:
    yield summary(entities), BOLD
    yield "\n", ""
    shown = entities[:MOST_ENTITIES]
    for entity in shown:
        number = f"#{entity.number}".rjust(len(str(len(shown))) + 3)
        yield f"{number} {entity.name}", _colour(entity.number)
        kind = f"{entity.type}, " if entity.type else ""
        yield f" ({kind}{len(entity.mentions):,})", FAINT
        yield f": {entity.wordings}\n" if entity.wordings else "\n", ""
    if len(entities) > len(shown):
        yield f"  and {len(entities) - len(shown):,} more; --to html or --to jsonl lists them all\n", ""
