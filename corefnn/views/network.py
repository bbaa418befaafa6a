"""Who appears with whom and who talks with whom, as GraphML."""

import io
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, TextIO

from corefnn.document import Document, HasDocument
from corefnn.errors import needing_full_install
from corefnn.views.characters import Cast, Character, casts, facts, outermost
from corefnn.views.paragraphs import Paragraph, as_shown, paragraphs

if TYPE_CHECKING:
    import networkx

PARAGRAPH_SIZE = 500
"""Longer paragraphs are cut, which bounds the pairs in each and so keeps the cost linear."""
LONGEST_PAUSE = 500
"""More characters of narration than this between two speeches end a conversation."""

_NOT_IN_XML = re.compile("[\ufffe\uffff]")

Pair = frozenset[Character]


def write_network(documents: Iterable[Document | HasDocument], stream: TextIO) -> None:
    """Write one undirected graph, in which each document's people are nodes of their own.

    Args:
        documents: A resolver's results, or annotated documents.
        stream: Gets the GraphML, which says that it is UTF-8.
    """
    with needing_full_install():
        import networkx  # slow to import, and only this view needs it

    graph = networkx.Graph()
    namesakes: Counter[str] = Counter()
    for document, cast in casts(documents):
        nodes = {}
        for character in cast.characters:
            node = name = _NOT_IN_XML.sub("\ufffd", character.name) or "?"
            while node in graph:
                namesakes[name] += 1
                node = f"{name} ({namesakes[name] + 1})"
            nodes[character] = node
            graph.add_node(node, label=name, **facts(character, document))
        found = paragraphs(as_shown(document), PARAGRAPH_SIZE, (m for each in cast.characters for m in each.mentions))
        together, talking = Counter(_cooccurrences(cast, found)), Counter(_exchanges(cast, found))
        for pair, weight in (together + talking).items():
            ends = sorted(nodes[character] for character in pair)
            graph.add_edge(*ends, weight=float(weight), cooccurrence=together[pair], conversation=talking[pair])
    write_graph(graph, stream)


def write_graph(graph: "networkx.Graph", stream: TextIO) -> None:
    import networkx

    written = io.BytesIO()
    # Gephi looks for keys called "label" and "weight".
    networkx.write_graphml_xml(graph, written, named_key_ids=True)
    stream.write(_NOT_IN_XML.sub("\ufffd", written.getvalue().decode()))


def _cooccurrences(cast: Cast, found: list[Paragraph]) -> Iterator[Pair]:
    """Two people, once for each paragraph in which both are mentioned or start to speak."""
    starts = [paragraph.start for paragraph in found]
    present: dict[int, list[Character]] = defaultdict(list)
    for character in cast.characters:
        for paragraph in {bisect_right(starts, place) for place in character.places}:
            present[paragraph].append(character)
    for paragraph in sorted(present):
        yield from map(frozenset, combinations(present[paragraph], 2))


def _exchanges(cast: Cast, found: list[Paragraph]) -> Iterator[Pair]:
    """Two people, once for each time that one speaks next after the other."""
    headings = [paragraph.start for paragraph in found if paragraph.is_heading]
    for speech, reply in pairwise(outermost(cast.speeches)):
        is_near = reply.start - speech.end <= LONGEST_PAUSE
        is_same_chapter = bisect_right(headings, speech.start) == bisect_right(headings, reply.start)
        if is_near and is_same_chapter and speech.speaker and reply.speaker and speech.speaker is not reply.speaker:
            yield frozenset((speech.speaker, reply.speaker))
