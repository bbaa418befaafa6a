"""Write a tuned checkpoint as ONNX in int8, which resolves on a CPU without torch."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefnn import checkpoint
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a checkpoint of the tuned engine")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="FILE", help="a Python file that registers the model's scorer"
    )


def run(args: Namespace) -> None:
    folder = checkpoint.locate(args.model)
    if checkpoint.engine_of(checkpoint.read_config(folder)) != "tuned":
        raise CorefnnError(f"{args.model}: only a checkpoint of the tuned engine can be exported; this one needs spaCy")
    if args.output.resolve() == folder.resolve():
        raise CorefnnError(
            f"{args.output}: is the checkpoint itself, and exporting rounds its weights; name a new folder"
        )
    checkpoint.check_replaceable(args.output)

    from corefnn.support.plugins import import_plugins
    from corefnn.tuned.engine import fitted_keys
    from corefnn.tuned.network import export, saving
    from corefnn.tuned.storage import Stored

    import_plugins(args.plugin)
    stored = Stored.open(folder)
    contents = export.completed(stored) if stored.is_exported else export.exported(saving.load(stored))
    card = stored.read(checkpoint.CARD).decode() if (folder / checkpoint.CARD).exists() else ""
    contents.write(args.output, card, about=stored.config.get("about", {}), **fitted_keys(stored))
    print(f"Wrote {args.output}", file=sys.stderr)
