"""Heads, which inexact matching needs and some formats don't hold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corefnn.document import Document, Mention

WORD = re.compile(r"\w+|\S")
"""What counts as a word in a text that has no tokens."""


def first_headless(document: Document) -> Mention | None:
    """The first mention that needs a head and has none. A single word is its own head."""

    def is_one_word(mention: Mention) -> bool:
        if document.tokens is None:
            return len(WORD.findall(document.text, mention.start, mention.end)) <= 1
        first, last = document.token_span(mention.start, mention.end)
        return last - first <= 1

    return next((m for m in mentions_of(document) if m.head is None and not is_one_word(m)), None)


def borrow_heads(document: Document, lender: Document) -> Document:
    """The document, with each missing head taken from the same mention in another of the same text."""
    heads = {mention: mention.head for mention in mentions_of(lender) if mention.head}

    def headed(mention: Mention) -> Mention:
        return replace(mention, head=heads[mention]) if not mention.head and mention in heads else mention

    if not heads or all(mention.head for mention in mentions_of(document)):
        return document
    entities = (replace(each, mentions=tuple(map(headed, each.mentions))) for each in document.entities or ())
    return replace(document, entities=tuple(entities))


def mentions_of(document: Document) -> Iterator[Mention]:
    return (mention for entity in document.entities or () for mention in entity.mentions)
