"""Find the entities in text."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from corefnn.cli.options import add_error_options, add_input_options, add_output_option
from corefnn.cli.outputs import output_format
from corefnn.cli.result_writers import WRITERS
from corefnn.cli.running import add_model_options, add_workers_option, positive, results
from corefnn.cli.skipping import good_documents
from corefnn.formats.dialogue import hinting_at_transcripts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", default=["-"], metavar="INPUT", help="a file, a folder, or - (the default)"
    )
    add_model_options(parser)
    add_workers_option(parser)
    add_input_options(parser)
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=WRITERS,
        help="the output's format (default: by its extension, or else text, which is for reading)",
    )
    add_output_option(parser)
    add_error_options(parser)
    add_singletons_option(parser)
    parser.add_argument(
        "--rewrite",
        type=str.lower,
        choices=("pronouns", "careful", "all"),
        help="which mentions to replace by names (default: pronouns); it adds the rewrite to records and tables",
    )
    parser.add_argument(
        "--min-confidence",
        type=_probability,
        default=0.0,
        metavar="P",
        help="how sure a link must be for a rewrite to use it",
    )
    parser.add_argument(
        "--chunk-size",
        type=positive,
        default=1000,
        metavar="N",
        help="the most characters of the original in each piece of --to chunks (default: 1000)",
    )


def add_singletons_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--singletons",
        type=str.lower,
        choices=("keep", "drop"),
        help="entities of one mention (default: drop, unless the mentions are given)",
    )


def keeps_singletons(args: Namespace) -> bool | None:
    return args.singletons and args.singletons == "keep"


def run(args: Namespace) -> None:
    format = args.to or output_format(args.output) or "text"
    documents = good_documents(args)
    if args.input_format != "text" and args.text_format is None:
        documents = hinting_at_transcripts(documents)
    WRITERS[format](results(args, documents, singletons=keeps_singletons(args)), args, format)


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)
