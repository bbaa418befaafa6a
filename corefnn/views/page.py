"""One self-contained HTML page, or a piece of a notebook, where choosing a mention lights up its entity."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TextIO

from corefnn.document import Document, HasDocument, document_of
from corefnn.views.characters import Cast
from corefnn.views.display import label
from corefnn.views.entity_list import listed_entities, summary
from corefnn.views.layout import blocks, contents, templates
from corefnn.views.marks import Marked, marked_mentions
from corefnn.views.paragraphs import as_shown, chapters, labelled_turns, paragraphs
from corefnn.views.people import people

PARAGRAPH_SIZE = 1000
"""Few authors write paragraphs of twice this length, which are cut; a corpus may have a whole text on one line."""
MOST_WORDINGS = 4


def write_html(documents: Iterable[Document | HasDocument], stream: TextIO) -> None:
    """Write one page that shows all the documents, holding at most two at a time.

    Args:
        documents: A resolver's results, or annotated documents. Several get a list of contents.
        stream: Gets the HTML, which says that it is UTF-8.
    """
    rest = map(document_of, documents)
    first = list(islice(rest, 2))
    page = templates().get_template("page.html")
    title = label(first[0].id) if len(first) == 1 else "Entities"
    stream.writelines(page.generate(title=title, has_contents=len(first) != 1, views=map(view_of, chain(first, rest))))


def html_fragment(document: Document | HasDocument) -> str:
    """One document with its style and script, to put in another page. Any number can share a page.

    Args:
        document: A resolver's result, or an annotated document.
    """
    return templates().get_template("fragment.html").render(view=view_of(document_of(document)))


def view_of(document: Document) -> dict[str, Any]:
    """What the macro ``viewer`` in templates/viewer.html takes."""
    document = as_shown(document)
    persons = people(document)
    entities = listed_entities(document, MOST_WORDINGS, first=persons)
    numbers: dict[int | None, int] = {entity.position: entity.number for entity in entities}
    mentions = [mention for entity in entities for mention in entity.mentions]
    found = paragraphs(document, PARAGRAPH_SIZE, mentions)
    turns = labelled_turns(document)
    cast = Cast(replace(document, turns=tuple(turn for turn, _ in turns))) if turns else None
    speakers = {turn.speaker: numbers.get(cast.entity_of(turn.speaker), 0) for turn, _ in turns if cast}
    # Of two marks on the same words, the one that comes first here is outside.
    marks = [Marked(speakers[turn.speaker], own) for turn, own in turns if own]
    marks += [Marked(numbers.get(quotation.speaker, 0), quotation) for quotation in document.quotations or ()]
    return {
        "document": document,
        "summary": summary(entities),
        "entities": entities,
        "speakers": speakers,  # each one's entity number, or 0
        "sections": {"People": entities[: len(persons)], "Other entities": entities[len(persons) :]},
        "has_people": bool(persons),
        "has_confidence": any(mention.confidence is not None for mention in mentions),
        "chapters": chapters(found),
        "blocks": blocks(found),
        "contents": contents(document.text, found, marks + marked_mentions(entities)),
    }
