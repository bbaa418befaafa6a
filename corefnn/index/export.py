"""A store's entities as JSON Lines, a table, lines to read, or a network."""

import csv
from collections.abc import Callable, Iterable
from typing import TextIO

from corefnn.formats.jsonl import record_line
from corefnn.formats.writing import spreadsheet_text
from corefnn.index.collection import Index, IndexedEntity
from corefnn.index.profiles import ORGANIZATION, PERSON, PLACE
from corefnn.views.characters import is_new_utf8_file
from corefnn.views.display import label
from corefnn.views.network import write_graph

_COLUMNS = ("id", "name", "type", "aliases", "documents", "mentions")


def _row(entity: IndexedEntity) -> dict[str, str | int]:
    texts = entity.id, entity.name, entity.type or "", "; ".join(entity.aliases)
    return dict(zip(_COLUMNS, (*map(label, texts), len(entity.documents), len(entity.mentions)), strict=True))


def write_jsonl(entities: Iterable[IndexedEntity], stream: TextIO) -> None:
    stream.writelines(record_line(entity.to_record()) for entity in entities)


def write_csv(entities: Iterable[IndexedEntity], stream: TextIO) -> None:
    if is_new_utf8_file(stream):
        stream.write("\ufeff")  # or Excel misreads accents
    table = csv.writer(stream, lineterminator="\n")
    table.writerow(_COLUMNS)
    table.writerows([spreadsheet_text(str(cell)) for cell in _row(entity).values()] for entity in entities)


def write_text(entities: Iterable[IndexedEntity], stream: TextIO) -> None:
    for entity in entities:
        row, others = _row(entity), [label(alias) for alias in entity.aliases if alias != entity.name]
        sizes = ", ".join(f"{row[unit]:,} {unit[:-1] if row[unit] == 1 else unit}" for unit in _COLUMNS[-2:])
        also = f"; also {', '.join(others)}" if others else ""
        stream.write(f"{entity.id:<7} {row['name']} ({row['type'] or 'no type'}; {sizes}{also})\n")


def write_network(index: Index, entities: Iterable[IndexedEntity], stream: TextIO, *, with_neighbours: bool) -> None:
    """The people, organizations and places among the entities, as GraphML. An edge's weight counts documents."""
    import networkx  # slow to import

    graph = networkx.Graph()

    def add(entity: IndexedEntity | None) -> None:
        if entity and entity.type in (PERSON, ORGANIZATION, PLACE):
            row = _row(entity)
            graph.add_node(row.pop("id"), label=row["name"], **row)

    for entity in entities:
        add(entity)
    pairs = index.cooccurrences()
    if with_neighbours:
        for id in sorted({id for pair in pairs if any(end in graph for end in pair) for id in pair}):
            add(index.get(id))
    graph.add_weighted_edges_from((a, b, float(count)) for (a, b), count in pairs.items() if a in graph and b in graph)
    write_graph(graph, stream)


WRITERS: dict[str, Callable[[Iterable[IndexedEntity], TextIO], None]] = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "text": write_text,
}
