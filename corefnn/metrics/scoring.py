"""From documents or label arrays to counts and scores."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import ArrayLike

from corefnn.document import Document, Mention, document_of
from corefnn.errors import CorefnnError
from corefnn.metrics.alignment import Scorable, align, pair_documents
from corefnn.metrics.counts import DEFAULT, Counts, Settings, count_tables, report
from corefnn.metrics.matching import match_mentions
from corefnn.metrics.overlap import Overlap


def score(keys: Iterable[Scorable], responses: Iterable[Scorable], settings: Settings = DEFAULT) -> dict:
    """The report of a whole corpus, with its settings.

    Args:
        keys: Annotated documents.
        responses: Documents or results of the same texts. `pair_documents` finds each one's key.
        settings: How mentions are matched, and which are scored.
    """
    total = sum((count(*pair, settings) for pair in pair_documents(keys, responses)), Counts())
    return report(total, settings) | {"settings": asdict(settings)}


def count(key: Scorable, response: Scorable, settings: Settings = DEFAULT) -> Counts:
    """One document's counts.

    Args:
        key: An annotated document.
        response: A document or a `Result` of the same text.
        settings: How mentions are matched, and which are scored.
    """
    key, response = document_of(key), document_of(response)
    if key.entities is None:
        raise CorefnnError(f"{key.place} has no annotated entities, so it can't be a key")
    key, response = scored_part(key, settings), scored_part(align(key, response), settings)
    twins = match_mentions(key, response, settings.match)
    wanted = [entity.mentions for entity in key.entities or ()]
    given = [entity.mentions for entity in response.entities or ()]
    if settings.drop_twinless_singletons:
        given = [mentions for mentions in given if len(mentions) > 1 or mentions[0] in twins]

    rows_of, columns_of = _owners(wanted), _owners(given)
    shared = [(rows_of[twin], columns_of[mention]) for mention, twin in twins.items()]
    row_sizes, column_sizes = (np.fromiter(map(len, side), np.int64) for side in (wanted, given))

    def table(cells: list[tuple[int, int]]) -> Overlap:
        return Overlap.tally(row_sizes, column_sizes, *np.array(cells, dtype=np.int64).reshape(-1, 2).T)

    cells = [(row, column) for rows, columns in shared for row in rows for column in columns]
    if len(cells) == len(shared):
        return count_tables(table(cells))
    # The CorefUD scorer counts a span in each of its entities, but finds its twin in the last one only.
    return count_tables(
        table(cells),
        recall=table([(row, columns[-1]) for rows, columns in shared for row in rows]),
        precision=table([(rows[-1], column) for rows, columns in shared for column in columns]),
    )


def count_partitions(key_labels: ArrayLike, response_labels: ArrayLike) -> Counts:
    """The counts of two labellings of the same mentions.

    Args:
        key_labels: ``[M]``: each mention's entity, as any number from 0, or -1 if the key lacks the mention.
        response_labels: ``[M]``: the same for the response.

    Examples:
        >>> round(report(count_partitions([0, 0, 0, -1], [5, 5, 7, 7]))["muc"]["recall"])
        50
    """
    key, response = np.asarray(key_labels), np.asarray(response_labels)
    if key.ndim != 1 or key.shape != response.shape:
        raise CorefnnError(f"labels must be two flat arrays of one length, not {key.shape} and {response.shape}")
    in_key, in_response = key >= 0, response >= 0
    _, rows, row_sizes = np.unique(key[in_key], return_inverse=True, return_counts=True)
    _, columns, column_sizes = np.unique(response[in_response], return_inverse=True, return_counts=True)
    table = Overlap.tally(row_sizes, column_sizes, rows[in_response[in_key]], columns[in_key[in_response]])
    return count_tables(table)


def scored_part(document: Document, settings: Settings) -> Document:
    """The document less repeated mentions, and less singletons if they are dropped."""
    fewest = 2 if settings.singletons == "drop" else 1
    taken: set[Mention] = set()
    entities = []
    for entity in document.entities or ():
        mentions = tuple(mention for mention in dict.fromkeys(entity.mentions) if mention not in taken)
        if settings.convention == "conll":  # a span stays in the first entity that has it
            taken.update(mentions)
        if len(mentions) >= fewest:
            entities.append(entity if len(mentions) == len(entity.mentions) else replace(entity, mentions=mentions))
    return replace(document, entities=tuple(entities))


def _owners(entities: list[tuple[Mention, ...]]) -> dict[Mention, list[int]]:
    owners = defaultdict(list)
    for number, mentions in enumerate(entities):
        for mention in mentions:
            owners[mention].append(number)
    return owners
