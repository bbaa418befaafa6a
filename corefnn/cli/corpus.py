"""Resolve sharded JSON Lines or Parquet on Ray, on this machine or on a cluster.

Bad records go to OUTPUT/_errors with their reasons. Run the same command again to finish an interrupted job.
"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from corefnn import checkpoint
from corefnn.cli.resolve import add_singletons_option, keeps_singletons
from corefnn.cli.running import add_model_options, loader, positive
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a file, or a folder of them")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="a folder that all workers can write"
    )
    parser.add_argument("--to", type=str.lower, choices=("jsonl", "parquet"), help="default: the input's format")
    parser.add_argument("--encoding", default="utf-8", help="of JSON Lines input (default: utf-8)")
    add_model_options(parser)
    add_singletons_option(parser)
    parser.add_argument("--address", help="of a running Ray cluster (default: start one on this machine's loopback)")
    parser.add_argument("--workers", type=positive, metavar="N", help="default: as many as the CPUs and GPUs allow")
    parser.add_argument("--gpus", type=_gpu_share, default=0.0, metavar="N", help="per worker; 0.25 puts four on a GPU")
    parser.add_argument("--shard-lines", type=positive, default=10_000, metavar="N", help="default: 10000")


def _gpu_share(text: str) -> float:
    try:
        if 0 <= (share := float(text)) <= 1 or (share > 1 and share.is_integer()):
            return share
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is neither a fraction of one GPU nor a whole number of them")


def run(args: Namespace) -> None:
    from corefnn.parallel import shards
    from corefnn.parallel.job import ERRORS, CorpusJob

    try:
        if "{\n".encode(args.encoding)[-2:] != b"{\n":
            raise CorefnnError(f"{args.encoding} can't be cut at line ends: convert the input to UTF-8")
    except LookupError as error:
        raise CorefnnError(str(error)) from None
    if args.output.resolve().is_relative_to(args.input.resolve()):
        raise CorefnnError(f"{args.output}: is inside the input; name a folder outside it")
    planned = shards.plan(args.input, args.shard_lines)
    folder = checkpoint.locate(args.model)
    if folder not in checkpoint.packaged().values():
        args.model = str(folder.resolve())
    args.device, args.plugin = (
        args.device or ("cuda" if args.gpus else "cpu"),
        [str(Path(p).resolve()) if Path(p).is_file() else p for p in args.plugin],
    )
    options = {"mentions": args.mentions, "singletons": keeps_singletons(args)}
    job = CorpusJob(loader(args), options, args.output.resolve(), args.to, args.encoding)
    model = [checkpoint.read_config(folder), args.names and args.names.read_bytes().hex()]
    model += [args.scheme] if args.scheme else []
    if todo := job.remaining(planned, model):
        job.run(todo, address=args.address, workers=args.workers, gpus=args.gpus)
    bad = sum(len(path.read_bytes().splitlines()) for path in (args.output / ERRORS).glob("*.jsonl"))
    summary = f"Resolved {len(todo)} of {len(planned)} shards" + (
        ", the rest earlier" if len(todo) < len(planned) else ""
    )
    print(summary + (f"; {bad} bad records are in {args.output / ERRORS}" if bad else ""), file=sys.stderr)
