"""Correct a model's least sure links on a local page, and save them as labels for corefnn train finetune."""

import logging
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options
from corefnn.cli.running import add_model_options, add_workers_option, results
from corefnn.cli.serve import add_port_option, import_server_libraries
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or -")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="JSONL", help="the labels; an earlier review's is continued"
    )
    add_port_option(parser, 8001)
    add_model_options(parser)
    add_workers_option(parser)
    add_input_options(parser)


def run(args: Namespace) -> None:
    import_server_libraries()
    from corefnn.server import web
    from corefnn.server.review.labels import Labels
    from corefnn.server.review.links import Review
    from corefnn.server.review.routes import create_app

    if args.output.suffix.lower() != ".jsonl":
        raise CorefnnError(f"{args.output}: the labels are JSON Lines: give -o a name that ends in .jsonl")
    if not os.access(args.output.resolve().parent, os.W_OK):
        raise CorefnnError(f"{args.output}: its folder is missing, or can't be written to")
    labels = Labels(args.output)
    # The labels may lie in an input folder, so they aren't given as an output, which would be refused for that.
    inputs = read_inputs(args.inputs, Namespace(**vars(args) | {"output": None}))
    documents = (document for document in inputs if not _is_from(document.origin, args.output))
    with web.listen("127.0.0.1", args.port) as listener:
        review = Review((result.document for result in results(args, documents, singletons=True)), labels)
        if not review.documents:
            raise CorefnnError(f"{', '.join(args.inputs)}: no text to review, other than that of {args.output}")
        logging.getLogger(__name__).info("each decision is saved in %s at once; Ctrl-C stops", args.output)
        web.run(create_app(review), listener)


def _is_from(origin: str, path: Path) -> bool:
    return Path(origin.rpartition(":")[0]).resolve() == path.resolve()
