"""Fetch open corpora from their publishers."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefnn.corpora import CORPORA, PUBLISHERS, data_folder, download


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", type=str.lower, choices=CORPORA, metavar="NAME", help=", ".join(CORPORA))
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the folder to fill (default: $COREFNN_DATA, or else ./data)"
    )
    parser.add_argument(
        "--mirror",
        default=PUBLISHERS,
        metavar="URL",
        help="a server that has the files at OWNER/REPOSITORY/COMMIT/PATH (default: %(default)s)",
    )


def run(args: Namespace) -> None:
    for name in args.names:
        print(f"{name}: {CORPORA[name].terms}", file=sys.stderr)
        for path in download(name, args.data or data_folder(), args.mirror):
            print(path, flush=True)
