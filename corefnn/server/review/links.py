"""The links to review, the least sure first, and what has been decided of them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.server.review.labels import Action, Labels, spans_pronoun


class Link(NamedTuple):
    document: int
    mention: Span
    antecedent: Span
    confidence: float | None


class Review:
    """A position is an index into `links`, which are the model's and then those that were added."""

    def __init__(self, documents: Iterable[Document], labels: Labels) -> None:
        """The documents are resolved ones. A text that comes twice is shown once."""
        self.documents, self.labels = list({document.text: document for document in documents}.values()), labels
        self._numbers = {document.text: number for number, document in enumerate(self.documents)}
        found = (link for number, document in enumerate(self.documents) for link in _links(number, document))
        self._predicted = sorted(found, key=lambda link: link.confidence or 0)
        self._gather()

    def is_decided(self, link: Link) -> bool:
        return (link.document, link.mention) in self._decided

    @property
    def decided(self) -> int:
        return len(self._decided)

    @property
    def can_undo(self) -> bool:
        return self.labels.latest(self._numbers) is not None

    def next_undecided(self, start: int) -> int | None:
        """From a position on, and then from the top."""
        positions = (*range(start, len(self.links)), *range(min(start, len(self.links))))
        return next((position for position in positions if not self.is_decided(self.links[position])), None)

    def decide(self, number: int, mention: Span, antecedent: Span | None) -> None:
        """Save what a mention of a document refers to; None removes its link."""
        document, position = self.document(number), self.position(number, mention)
        for start, end in (mention, antecedent or mention):
            if not (0 <= start < end <= len(document.text) and document.text[start:end].strip()):
                raise CorefnnError(f"the characters from {start} to {end} are no phrase of this text")
        if antecedent == mention:
            raise CorefnnError("a phrase can't refer to itself: choose another")
        shown = None if position is None else self.links[position].antecedent
        if antecedent is not None:
            is_added = position is None or position >= len(self._predicted)
            action: Action = "add" if is_added else "accept" if antecedent == shown else "move"
            self.labels.add(document, action, mention, antecedent)
        elif shown is not None:
            self.labels.add(document, "remove", mention, shown)
        else:
            raise CorefnnError("that phrase has no link to remove")
        self._gather()

    def undo(self) -> tuple[int, int | None]:
        """Take back the last decision, and give its document and its link's position, if it still has a link."""
        if (latest := self.labels.latest(self._numbers)) is None:
            raise CorefnnError("there is nothing to undo")
        text, decision = latest
        self.labels.undo(text)
        self._gather()
        return self._numbers[text], self.position(self._numbers[text], decision.mention)

    def document(self, number: int) -> Document:
        if not 0 <= number < len(self.documents):
            raise CorefnnError(f"there is no text {number}: reload the page")
        return self.documents[number]

    def position(self, number: int, mention: Span) -> int | None:
        return self._positions.get((number, mention))

    def _gather(self) -> None:
        self._decided = {
            (number, mention): decision
            for text, number in self._numbers.items()
            for mention, decision in self.labels.of(text).items()
        }
        predicted = {link[:2] for link in self._predicted}
        added = (Link(*key, decision.other, None) for key, decision in self._decided.items() if key not in predicted)
        self.links = [*self._predicted, *added]
        self._positions = {link[:2]: position for position, link in enumerate(self.links)}


def _links(number: int, document: Document) -> Iterator[Link]:
    """Each mention's link is shown to the nearest name or description: one between two pronouns is hard to judge."""
    for entity in document.entities or ():
        phrase: Span | None = None
        previous: Span | None = None
        for mention in entity.mentions:
            span = (mention.start, mention.end)
            if mention.start == mention.end:  # a dropped subject
                continue
            if antecedent := phrase or previous:
                yield Link(number, span, antecedent, mention.confidence)
            phrase, previous = phrase if spans_pronoun(document.text, span) else span, span
