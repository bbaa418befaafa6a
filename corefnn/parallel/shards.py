"""Cuts JSON Lines and Parquet files into shards, and reads and writes one shard's records."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from corefnn.errors import CorefnnError
from corefnn.formats.jsonl import parse_line, record_line
from corefnn.support.files import atomic_file, atomic_path

Record = dict[str, Any]
_EXTENSIONS = {".jsonl": "jsonl", ".jsonlines": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".parquet": "parquet"}


@dataclass(frozen=True)
class Shard:
    path: str
    format: str
    name: str
    """What its output files are called."""
    start: int
    """The byte of a JSON Lines file, or the row group of a Parquet file, at which it starts."""
    first: int
    """The number of its first line or row, from 1."""
    count: int


def plan(source: Path, lines: int) -> list[Shard]:
    """Cut a file or a folder into shards, each of ``lines`` lines or of one Parquet row group."""
    if not source.exists():
        raise CorefnnError(f"{source}: no such file or folder")
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    # Spark and its like leave files such as _SUCCESS and .crc beside their shards.
    files = [path for path in found if path.is_file() and (path == source or not path.name.startswith((".", "_")))]
    shards = []
    for number, path in enumerate(files):
        format = _EXTENSIONS.get(Path(path.name.lower().removesuffix(".gz")).suffix)
        if format is None:
            raise CorefnnError(f"{path}: is neither JSON Lines (.jsonl) nor Parquet (.parquet)")
        try:
            cuts = list(_line_cuts(path, lines) if format == "jsonl" else _row_groups(path))
        except (OSError, EOFError, ValueError) as error:
            raise CorefnnError(f"{path}: can't be read: {error}") from error
        shards += [
            Shard(str(path.resolve()), format, f"part-{number:05d}-{index:05d}", *cut) for index, cut in enumerate(cuts)
        ]
    if not files:
        raise CorefnnError(f"{source}: has no files")
    return shards


def _open(path: str | Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if str(path).lower().endswith(".gz") else Path(path).open("rb")


def _line_cuts(path: Path, lines: int) -> Iterator[tuple[int, int, int]]:
    with _open(path) as stream:
        start, first = 0, 1
        while lengths := [len(line) for line in islice(stream, lines)]:
            yield start, first, len(lengths)
            start, first = start + sum(lengths), first + len(lengths)


def _row_groups(path: Path) -> Iterator[tuple[int, int, int]]:
    from pyarrow import parquet

    metadata, first = parquet.read_metadata(path), 1
    for group in range(metadata.num_row_groups):
        yield group, first, (count := metadata.row_group(group).num_rows)
        first += count


def read(shard: Shard) -> Iterator[tuple[int, bytes | Record]]:
    """Each line or row with its number. A line stays bytes, so that a bad one spoils only itself."""
    if shard.format == "jsonl":
        with _open(shard.path) as stream:
            stream.seek(shard.start)
            yield from (
                (number, line) for number, line in enumerate(islice(stream, shard.count), shard.first) if line.strip()
            )
    else:
        from pyarrow import parquet

        yield from enumerate(parquet.ParquetFile(shard.path).read_row_group(shard.start).to_pylist(), shard.first)


def decode(item: bytes | Record, place: str, encoding: str) -> Record:
    if not isinstance(item, bytes):
        return item
    try:
        return parse_line(item.decode(encoding).removeprefix("\ufeff"), place)
    except UnicodeError as error:
        raise CorefnnError(f"{place}: is not {encoding}: name its encoding with --encoding") from error


def write(records: Iterable[Record], path: Path, shard: Shard) -> None:
    if path.suffix == ".jsonl":
        with atomic_file(path) as stream:
            stream.writelines(map(record_line, records))
        return
    import pyarrow as pa
    from pyarrow import parquet

    integers = [(name, pa.int64()) for name in ("start", "end", "token_start", "token_end")]
    mention = pa.struct(
        [("text", pa.string()), *integers, ("confidence", pa.float64()), ("head", pa.list_(pa.int64()))]
    )
    own = {
        "id": pa.string(),
        "text": pa.string(),
        "entities": pa.list_(pa.struct([("name", pa.string()), ("mentions", pa.list_(mention))])),
    }
    rows = list(records)
    # Every shard gets the same columns: the input's own types, or else JSON for fields that could hold anything.
    if shard.format == "parquet":
        given = {field.name: field.type for field in parquet.read_schema(shard.path) if field.name != "entities"}
        columns = own | given
        if pa.types.is_integer(columns["id"]):
            rows = [row | {"id": row["id"] if isinstance(row["id"], int) else None} for row in rows]
    else:
        columns = own | {"fields": pa.string()}
        rows = [
            row | {"id": str(row["id"]), "fields": json.dumps({k: v for k, v in row.items() if k not in own})}
            for row in rows
        ]
    with atomic_path(path) as draft:
        parquet.write_table(pa.Table.from_pylist(rows, pa.schema(columns.items())), draft)
