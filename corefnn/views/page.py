"""One self-contained HTML page, or a piece of a notebook, where choosing a mention lights up its entity."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, TextIO

from corefnn.document import Document, Quotation
from corefnn.views.layout import blocks, contents, templates
from corefnn.views.markup import Marked, marked_mentions
from corefnn.views.paragraphs import chapters, paragraphs
from corefnn.views.people import people
from corefnn.views.roster import Listed, label, roster, summary

PARAGRAPH_SIZE = 1000
"""Few authors write paragraphs of twice this length, which are cut; a corpus may have a whole text on one line."""
MOST_WORDINGS = 4


def write_html(documents: Iterable[Document], stream: TextIO) -> None:
    """Write one page that shows all the documents, holding at most two at a time."""
    rest = iter(documents)
    first = list(islice(rest, 2))
    page = templates().get_template("page.html")
    title = label(first[0].id) if len(first) == 1 else "Entities"
    stream.writelines(page.generate(title=title, has_contents=len(first) != 1, views=map(_view, chain(first, rest))))


def html_fragment(document: Document) -> str:
    """One document with its style and script, to put in another page. Any number can share a page."""
    return templates().get_template("fragment.html").render(view=_view(document))


def _view(document: Document) -> dict[str, Any]:
    persons = people(document)
    entities = roster(document, MOST_WORDINGS, first=persons)
    mentions = [mention for entity in entities for mention in entity.mentions]
    found = paragraphs(document, PARAGRAPH_SIZE, mentions)
    quotations = _marked_quotations(document.quotations or (), entities)
    return {
        "document": document,
        "summary": summary(entities),
        "entities": entities,
        "sections": {"People": entities[: len(persons)], "Other entities": entities[len(persons) :]},
        "has_people": bool(persons),
        "has_confidence": any(mention.confidence is not None for mention in mentions),
        "chapters": chapters(found),
        "blocks": blocks(found),
        # Quotations come first, so that one is outside a mention of the same words.
        "contents": contents(document.text, found, quotations + marked_mentions(entities)),
    }


def _marked_quotations(quotations: Iterable[Quotation], entities: list[Listed]) -> list[Marked]:
    numbers: dict[int | None, int] = {entity.position: entity.number for entity in entities}
    return [Marked(numbers.get(quotation.speaker, 0), quotation) for quotation in quotations]
