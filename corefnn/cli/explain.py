"""Show why a mention was linked: a tuned model's options, or a linear model's strongest features and members' votes."""

from argparse import ArgumentParser, Namespace

from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options
from corefnn.cli.outputs import open_output
from corefnn.cli.running import add_model_options, loader, positive
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", metavar="INPUT", help="a file, or - (the default)")
    parser.add_argument(
        "--at", type=int, required=True, metavar="N", help="a character of the mention, counting from 0"
    )
    parser.add_argument("--id", help="which document, if the input has several")
    parser.add_argument("--features", type=positive, default=8, metavar="N", help="how many to show (default: 8)")
    add_model_options(parser)
    add_input_options(parser)


def run(args: Namespace) -> None:
    documents = [document for document in read_inputs([args.input], args) if args.id in (None, document.id)]
    if len(documents) != 1:
        raise CorefnnError(f"{args.input}: {len(documents)} documents match; choose one with --id")
    explanation = loader(args)().explain(documents[0], args.at, mentions=args.mentions)
    with open_output(None) as stream:
        stream.write(explanation.render(args.features))
