"""Add documents to a store of the entities across them.

Documents are resolved first, unless they are the records of `resolve` or `corpus`. One with a known id replaces the
old one. Run the same command again to finish an interrupted run.
"""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from corefnn import checkpoint
from corefnn.cli.file_by_file import progress
from corefnn.cli.inputs import good_documents
from corefnn.cli.options import add_error_options, add_input_options
from corefnn.cli.running import add_model_options, add_workers_option, results
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import listing
from corefnn.formats.inputs import Input
from corefnn.formats.name_table import read_names
from corefnn.formats.records import RecordSource
from corefnn.formats.records.fields import nested_fields
from corefnn.formats.tables import ENTITIES
from corefnn.formats.tables.rows import RowSource

if TYPE_CHECKING:
    from corefnn.index.adding import Adder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, or - for standard input")
    parser.add_argument("--store", type=Path, required=True, metavar="FILE", help="the SQLite file to make or add to")
    parser.add_argument("--remove", action="append", default=[], metavar="ID", help="a document to take out first")
    add_model_options(parser)
    add_workers_option(parser)
    add_input_options(parser)
    add_error_options(parser)
    parser.set_defaults(output=None)


def run(args: Namespace) -> None:
    from corefnn.index import Index

    if not args.inputs:
        if not (args.remove or args.names):
            raise CorefnnError("name an input, or - for standard input")
        if not args.store.exists():
            raise CorefnnError(f"{args.store}: no such file")
    if args.error_file and args.error_file.resolve() == args.store.resolve():
        raise CorefnnError(f"{args.store}: can't be both the store and the error file")
    names = read_names(args.names, args.encoding) if args.names else None
    model = checkpoint.read_config(checkpoint.locate(args.model))
    settings = repr((model, args.scheme, args.decoder, args.mentions, names))
    args.inputs = [path for given in args.inputs for path in _parquet_shards(Path(given)) or [given]]
    documents = good_documents(args, partial(_with_progress, args=args))
    with Index(args.store, names=names) as index:
        removed = [id for id in dict.fromkeys(args.remove) if id in index]
        for id in removed:
            index.remove(id)
        # No error, or the same command couldn't go on after a kill.
        if missing := [id for id in args.remove if id not in removed]:
            warnings.warn(f"{args.store}: has no document to remove: {listing(missing)}", CorefnnWarning, stacklevel=1)
        with index.adding(settings) as adder:
            unresolved = _unresolved(documents, adder)
            if first := list(islice(unresolved, 1)):  # or else no model is loaded
                for result in results(args, chain(first, unresolved), singletons=True):
                    adder.add_result(result)
        done = [f"{count:,} {what}" for what, count in {**adder.counts, "removed": len(removed)}.items() if count]
        stored, entities = index.sizes()
    print(
        f"{args.store}: {stored:,} documents ({', '.join(done) or 'none new'}), {entities:,} entities", file=sys.stderr
    )


def _parquet_shards(folder: Path) -> list[str]:
    """Those that `corefnn corpus` wrote. In any other folder, tables are read only when asked for."""
    from corefnn.parallel.job import MANIFEST

    return sorted(map(str, folder.glob("part-*.parquet"))) if (folder / MANIFEST).is_file() else []


def _with_progress(files: list[Input], args: Namespace) -> Iterator[Input]:
    with progress(len(files), Namespace(output=args.store)) as advance:
        for file in files:
            yield file
            advance()


def _unresolved(documents: Iterable[Document], adder: "Adder") -> Iterator[Document]:
    """Those that need the model. Results are added on the way."""
    for document in documents:
        if _is_result(document):
            adder.add(document)
        elif not adder.is_stored(document := adder.identified(document)):
            yield document


def _is_result(document: Document) -> bool:
    """A corpus's annotation is none: it has no names or types, and may be partial."""
    if document.entities is None or not isinstance(source := document.source, RecordSource):
        return False
    if isinstance(source, RowSource) and source.row and source.row.cells.get(ENTITIES):
        # That column has no place for `named_singletons`, so without --singletons keep it lacks the names used once.
        return any(len(entity.mentions) == 1 for entity in document.entities)
    is_ours = source.record.get("entities") is not None and "entities" not in source.users
    return is_ours or "entities" in nested_fields(source.record)
