"""Which mention of a response is the twin of which mention of its key, by the CorefUD scorer's rules."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefnn.document import Document, Mention, Span
from corefnn.errors import CorefnnError
from corefnn.metrics.alignment import Unspaced
from corefnn.metrics.assignment import best_matching

TIE_BREAK = 1e-7
WORD = re.compile(r"\w+|\S")
"""What counts as a word in a text that has no tokens."""


class Extent(NamedTuple):
    """What a mention covers, in `Unspaced` offsets."""

    pieces: tuple[Span, ...]
    empty_nodes: tuple[str, ...]
    head: Span


def match_mentions(key: Document, response: Document, match: str = "exact") -> dict[Mention, Mention]:
    """The key's twin of each response mention that has one.

    Identical mentions pair first. The rest pair one to one, so as to cover the most of the key's mentions:
    by ``head``, those with the same head; by ``partial``, a key mention with a part that has its head.

    Args:
        key: An annotated document.
        response: What `align` gives for that key.
        match: ``exact``, ``head`` or ``partial``.
    """
    if match != "exact":
        key, response = borrow_heads(key, response), borrow_heads(response, key)
    for document in {"exact": (), "partial": (key,), "head": (key, response)}[match]:
        if mention := first_headless(document):
            raise CorefnnError(
                f"{document.place}: {match} matching needs heads, and the mention at character "
                f"{mention.start} has none: add them with corefnn.linguistics.with_heads"
            )
    unspaced = Unspaced(key.text)
    wanted, given = _extents(key, unspaced), _extents(response, unspaced)

    def identity(extent: Extent) -> tuple:
        return extent if match == "head" else extent[:2]

    unmatched = {identity(extent): mention for mention, extent in wanted.items()}
    twins = {}
    for mention, extent in given.items():
        if twin := unmatched.pop(identity(extent), None):
            twins[mention] = twin
    if match == "exact":
        return twins

    keys = list(unmatched.values())
    responses = [mention for mention in given if mention not in twins]
    chosen = _match_inexactly([wanted[m] for m in keys], [given[m] for m in responses], match, key, unspaced)
    return twins | {responses[column]: keys[row] for row, column in chosen}


def _extents(document: Document, unspaced: Unspaced) -> dict[Mention, Extent]:
    extents = {}
    for mention in sorted(mentions_of(document), key=lambda m: (m.start, m.end, m.gaps, m.empty_nodes)):
        whole = unspaced.from_text(mention.start, mention.end)
        pieces = [whole]
        for gap in mention.gaps:
            stop, resume = unspaced.from_text(*gap)
            if stop < resume:
                pieces[-1:] = (pieces[-1][0], stop), (resume, whole[1])
        head = unspaced.from_text(*mention.head) if mention.head else whole
        extents[mention] = Extent(tuple(pieces), mention.empty_nodes, head)
    return extents


def _match_inexactly(
    keys: list[Extent], responses: list[Extent], match: str, document: Document, unspaced: Unspaced
) -> list[tuple[int, int]]:
    if document.tokens is None:
        document = replace(document, tokens=tuple(word.span() for word in WORD.finditer(document.text)))

    def shared_words(a: Extent, b: Extent) -> int:
        tokens = (document.token_span(*unspaced.to_text(*piece)) for piece in _intersection(a.pieces, b.pieces))
        return sum(last - first for first, last in tokens) + len({*a.empty_nodes} & {*b.empty_nodes})

    candidates = _same_head(keys, responses) if match == "head" else _part_with_head(keys, responses)
    edges, weights = [], []
    seen_rows, seen_columns = Counter[int](), Counter[int]()
    for row, column in sorted(candidates):
        if shared := shared_words(keys[row], responses[column]):
            seen_rows[row] += 1
            seen_columns[column] += 1
            # Among equals, earlier mentions win, and pair in their order.
            earliness = TIE_BREAK / (seen_rows[row] * seen_columns[column])
            edges.append((row, column))
            weights.append(shared / shared_words(keys[row], keys[row]) + earliness)
    rows, columns = np.array(edges, dtype=np.intp).reshape(-1, 2).T
    return [edges[index] for index in best_matching(rows, columns, np.array(weights))]


def _same_head(keys: list[Extent], responses: list[Extent]) -> set[tuple[int, int]]:
    """Heads are the same if they share a character, as two tokenizations may cut a word differently."""

    def places(extent: Extent) -> Iterator[float]:
        start, end = extent.head
        yield from range(start, end) or [start - 0.5]  # an empty node lies between characters

    rows_at = defaultdict(list)
    for row, key in enumerate(keys):
        for place in places(key):
            rows_at[place].append(row)
    return {
        (row, column)
        for column, response in enumerate(responses)
        for place in places(response)
        for row in rows_at.get(place, ())
    }


def _part_with_head(keys: list[Extent], responses: list[Extent]) -> set[tuple[int, int]]:
    heads = sorted((key.head[0], row) for row, key in enumerate(keys))
    found = set()
    for column, response in enumerate(responses):
        start, end = response.pieces[0][0], response.pieces[-1][1]
        for _, row in heads[bisect_left(heads, (start,)) : bisect_left(heads, (end + 1,))]:
            key = keys[row]
            is_part = all(_covers(key, piece) for piece in response.pieces)
            if is_part and _covers(response, key.head) and {*response.empty_nodes} <= {*key.empty_nodes}:
                found.add((row, column))
    return found


def _covers(extent: Extent, span: Span) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in extent.pieces)


def _intersection(a: tuple[Span, ...], b: tuple[Span, ...]) -> list[Span]:
    pieces = ((max(x[0], y[0]), min(x[1], y[1])) for x in a for y in b)
    return [(start, end) for start, end in pieces if start < end]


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
