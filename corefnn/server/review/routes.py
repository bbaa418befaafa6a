"""The routes behind the review page. Each answers with all that the page is to show next."""

from typing import Any

from fastapi import FastAPI, Response
from pydantic import BaseModel

from corefnn.document import Document, Mention, Span
from corefnn.server.guard import Limits, json_response
from corefnn.server.review.links import Review
from corefnn.server.web import application, templates
from corefnn.views.display import label
from corefnn.views.layout import contents
from corefnn.views.marks import Marked
from corefnn.views.paragraphs import as_shown, paragraphs

_PARAGRAPH_SIZE = 1000
_REACH = 6000
"""The characters shown on each side of a link's two mentions."""


class Place(BaseModel):
    """A link by its position, or else a document, or else the least sure link that is still open."""

    position: int | None = None
    document: int | None = None


class Answer(BaseModel):
    document: int
    mention: Span
    antecedent: Span | None
    position: int | None = None
    """Of the link that the page was showing."""


def create_app(review: Review) -> FastAPI:
    app = application("review", Limits())

    # None of these awaits anything, so one request ends before the next begins.
    @app.post("/documents")
    async def documents() -> Response:
        return json_response([label(document.id) for document in review.documents])

    @app.post("/show")
    async def show(place: Place) -> Response:
        if place.position is not None and review.links:
            return _state(review, place.position % len(review.links))
        return _state(review, review.next_undecided(0) if place.document is None else None, place.document or 0)

    @app.post("/decide")
    async def decide(answer: Answer) -> Response:
        review.decide(answer.document, answer.mention, answer.antecedent)
        position = None if answer.position is None else review.next_undecided(max(answer.position, 0))
        return _state(review, position, answer.document)

    @app.post("/undo")
    async def undo() -> Response:
        document, position = review.undo()
        return _state(review, position, document)

    return app


def _state(review: Review, position: int | None, number: int = 0) -> Response:
    link = None if position is None else review.links[position]
    document = review.document(number := link.document if link else number)
    state: dict[str, Any] = {"document": number, "position": position, "link": None}
    around: list[int] = []
    if link:
        decision = review.labels.of(document.text).get(link.mention)
        antecedent = decision.other if decision else link.antecedent
        around = [link.mention[0], antecedent[0]]
        state["link"] = {
            "mention": link.mention,
            "antecedent": antecedent,
            "words": [label(document.text[start:end]) for start, end in (link.mention, antecedent)],
            "confidence": link.confidence,
            "action": decision and decision.action,
        }
    counts = {"links": len(review.links), "decided": review.decided, "canUndo": review.can_undo}
    return json_response(state | counts | {"html": _excerpt(document, around)})


def _excerpt(document: Document, around: list[int]) -> str:
    """The paragraphs near these characters, or all, with each mention and each word marked so that it can be chosen."""
    document = as_shown(document)
    mentions = [own for entity in document.entities or () for own in entity.mentions if own.end > own.start]
    found = paragraphs(document, _PARAGRAPH_SIZE, mentions)
    shown = [own for own in found if not around or any(own.start - _REACH < at < own.end + _REACH for at in around)]
    words = (span for own in shown for span in (document.tokens or ())[slice(*document.token_span(own.start, own.end))])
    # The template tells a phrase from a word by this number.
    spans = [*(Marked(1, own) for own in mentions), *(Marked(0, Mention(*span)) for span in dict.fromkeys(words))]
    marks = contents(document.text, found, spans)
    return templates().get_template("excerpt.html").render(document=document, paragraphs=shown, contents=marks)
