"""Cuts JSON Lines and Parquet files into shards, and reads and writes one shard's records."""

import gzip
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from corefnn.errors import CorefnnError
from corefnn.formats.folders import choose_files
from corefnn.formats.jsonl import parse_line, record_line
from corefnn.formats.paths import told_format
from corefnn.support.files import atomic_file

Record = dict[str, Any]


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
    advice = "convert them to JSON Lines or Parquet"
    files = choose_files(source, lambda path: bool(_format(path)), advice) if source.is_dir() else [source]
    shards = []
    for number, path in enumerate(files):
        if (format := _format(path)) is None:
            raise CorefnnError(f"{path}: is neither JSON Lines (.jsonl) nor Parquet (.parquet)")
        try:
            cuts = list(_line_cuts(path, lines) if format == "jsonl" else _row_groups(path))
        except (OSError, EOFError, ValueError) as error:
            raise CorefnnError(f"{path}: can't be read: {error}") from error
        shards += [
            Shard(str(path.resolve()), format, f"part-{number:05d}-{index:05d}", *cut) for index, cut in enumerate(cuts)
        ]
    return shards


def _format(path: Path) -> str | None:
    format = told_format(path)
    return "parquet" if format == "parquet" else "jsonl" if format in ("jsonl", "json") else None


def _open(path: str | Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if str(path).lower().endswith(".gz") else Path(path).open("rb")


def _line_cuts(path: Path, lines: int) -> Iterator[tuple[int, int, int]]:
    with _open(path) as stream:
        opening = stream.read(4096).removeprefix(BOM_UTF8).lstrip()
        if opening.startswith(b"[") or opening.partition(b"\n")[0].strip() == b"{":
            raise CorefnnError(f"{path}: is JSON, not JSON Lines: run corefnn convert {path} -o FILE.jsonl")
        stream.seek(0)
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


def write_lines(records: Iterable[Record], path: Path) -> None:
    with atomic_file(path) as stream:
        stream.writelines(map(record_line, records))
