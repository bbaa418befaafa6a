"""Search or export a store that `corefnn index` made."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefnn.cli.options import add_output_option
from corefnn.cli.outputs import open_output
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.paths import extension

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".graphml": "network", ".txt": "text"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("store", type=Path, metavar="FILE", help="the store")
    parser.add_argument("--find", metavar="NAME", help="only the entities with this name, part of a name, or id")
    parser.add_argument("--type", type=str.lower, help="only those of this type, such as person, organization or place")
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=sorted(set(_FORMATS.values())),
        help="the output's format (default: by its extension, or else text on a terminal and jsonl in a pipe)",
    )
    add_output_option(parser)


def run(args: Namespace) -> None:
    from corefnn.index import Index, export

    if not args.store.is_file() or not args.store.stat().st_size:
        raise CorefnnError(f"{args.store}: is no store of entities; `corefnn index` makes one")
    format = _format(args)
    with Index(args.store) as index, open_output(args.output) as stream:
        entities = index.entities() if args.find is None else index.find(args.find)
        if not entities:
            warnings.warn(f"{args.store}: no entity is called {args.find!r}", CorefnnWarning, stacklevel=1)
        chosen = (entity for entity in entities if args.type in (None, entity.type))
        format = format or ("text" if stream.isatty() else "jsonl")
        if format == "network":
            export.write_network(index, chosen, stream, with_neighbours=args.find is not None)
        else:
            export.WRITERS[format](chosen, stream)


def _format(args: Namespace) -> str | None:
    if args.output is None:
        return args.to
    if args.output.exists() and args.output.samefile(args.store):
        raise CorefnnError(f"{args.output}: is the store, and the output would replace it; name another output")
    suffix = extension(args.output)
    told = _FORMATS.get(suffix)
    if args.to and told not in (None, "text", args.to):
        raise CorefnnError(f"{args.output}: --to {args.to} doesn't write {told}; choose another extension")
    if suffix and not (args.to or told):
        raise CorefnnError(f"{args.output}: can't write {suffix} files; choose another extension, or pass --to")
    return args.to or told
