"""Gives annotated mentions the heads that head matching needs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from corefnn.document import Document, Mention
from corefnn.errors import needing_full_install

if TYPE_CHECKING:
    from corefnn.parsed.syntax.parse import Parse

__all__ = ["with_heads"]


def with_heads(documents: Iterable[Document]) -> Iterator[Document]:
    """Give the parser's head to each annotated mention that has none.

    Args:
        documents: Annotated documents, which head matching is to score.
    """
    with needing_full_install():
        from corefnn.parsed.syntax.parser import Parser

    parser = Parser()
    for document in documents:
        (parse,) = parser([document])
        yield _with_heads(document, parse)


def _with_heads(document: Document, parse: "Parse") -> Document:
    tokenized = replace(document, tokens=tuple(parse.offsets))

    def headed(mention: Mention) -> Mention:
        start, end = tokenized.token_span(mention.start, mention.end)
        if mention.head or start >= end:
            return mention
        return replace(mention, head=parse.offsets[parse.head_of(start, end)])

    entities = (replace(entity, mentions=tuple(map(headed, entity.mentions))) for entity in document.entities or ())
    return replace(document, entities=tuple(entities))
