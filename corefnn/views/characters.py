"""The people of each document as a CSV table."""

import csv
import warnings
from collections.abc import Iterable, Iterator
from typing import TextIO

from corefnn.document import Document
from corefnn.errors import CorefnnWarning
from corefnn.formats.writing import spreadsheet_text
from corefnn.views.cast import Cast, Character
from corefnn.views.roster import label

COLUMNS = ("name", "aliases", "pronouns", "mentions", "quotations", "words_spoken", "first_appearance", "document")


def write_characters(documents: Iterable[Document], stream: TextIO) -> None:
    """Write a row for each person of each document, as it comes."""
    table = csv.DictWriter(stream, COLUMNS, lineterminator="\n")
    table.writeheader()
    for document, cast in casts(documents):
        for character in cast.characters:
            table.writerow({column: _as_text(cell) for column, cell in facts(character, document).items()})


def casts(documents: Iterable[Document]) -> Iterator[tuple[Document, Cast]]:
    """Each document with its cast, and a warning at the end if all were empty."""
    has_people = has_entities = False
    for document in documents:
        cast = Cast(document)
        has_people |= bool(cast.characters)
        has_entities |= document.entities is not None
        yield document, cast
    if not has_people:
        cause = "no entity has the type person, or he, she or I among its mentions"
        cause = cause if has_entities else "the input has no entities; `corefnn resolve` finds them"
        warnings.warn(f"found no people: {cause}", CorefnnWarning, stacklevel=3)


def facts(character: Character, document: Document) -> dict[str, str | int]:
    """A row of the table, and the attributes of a node in the network."""
    speech = {"quotations": len(character.speeches), "words_spoken": character.words_spoken}
    # Where nothing looked for speech, a count of 0 would say that everyone is silent.
    is_speech_known = document.quotations is not None or bool(document.turns)
    return {
        "name": character.name,
        "aliases": "; ".join(character.aliases),
        "pronouns": label(character.pronouns or ""),
        "mentions": len(character.mentions),
        **(speech if is_speech_known else {}),
        "first_appearance": min(character.places),
        "document": label(document.id),
    }


def _as_text(cell: str | int) -> str | int:
    return spreadsheet_text(cell) if isinstance(cell, str) else cell
