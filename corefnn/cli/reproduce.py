"""Train and score every row of a paper's tables.

By default on open stand-ins for ACE, which corefnn download gum and corefnn download litbank fetch.
"""

import json
import os
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from corefnn.cli.options import open_output
from corefnn.cli.train import quiet_lightning
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paper", type=str.lower, choices=("ng-2008", "rahman-ng-2011"))
    parser.add_argument(
        "--data",
        metavar="DIR",
        default=os.environ.get("COREFNN_DATA", "data"),
        help="the folder of corpora (default: $COREFNN_DATA, or data)",
    )
    parser.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        default=[],
        type=str.lower,
        choices=("gum-news", "gum", "litbank"),
        help="the open corpora to use (default: all, or none with --ace)",
    )
    parser.add_argument(
        "--ace", action="append", default=[], type=Path, metavar="DIR", help="an ACE release or section"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="where results are kept (default: runs/PAPER)")
    parser.add_argument("--device", default="auto", help="cpu, cuda, ... (default: the GPU if there is one)")
    parser.add_argument("--seed", type=int, default=0, help="of every random choice (default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def run(args: Namespace) -> None:
    output = args.output or Path("runs", args.paper)
    for folder in args.ace:
        if not folder.is_dir():
            raise CorefnnError(f"{folder}: no such folder")

    from corefnn.trainers.reproduce import corpora

    quiet_lightning()
    paper = import_module(f"corefnn.trainers.reproduce.{args.paper.replace('-', '_')}")
    chosen = corpora.choose(args.corpus, args.ace)
    output.mkdir(parents=True, exist_ok=True)
    report = paper.reproduce(chosen, data=args.data, output=output, device=args.device, seed=args.seed)
    as_json, as_tables = json.dumps(report) + "\n", paper.render(report)
    for path, text in (
        (output / "results.json", as_json),
        (output / "results.md", as_tables),
        (None, as_json if args.json else as_tables),
    ):
        with open_output(path) as stream:
            stream.write(text)
