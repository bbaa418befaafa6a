"""Find the entities in text."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from corefnn.cli.file_by_file import process_files
from corefnn.cli.options import add_error_options, add_input_options, add_output_option
from corefnn.cli.outputs import RECORD_FORMATS, chosen_format
from corefnn.cli.result_writers import WRITERS
from corefnn.cli.running import add_model_options, add_workers_option, positive, results
from corefnn.document import Document
from corefnn.formats.dialogue import hinting_at_transcripts

if TYPE_CHECKING:
    from corefnn.result import Result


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
        help="the output's format (default: by its extension, jsonl in a folder, or else text, which is for reading)",
    )
    add_output_option(parser, takes_folder=True)
    add_error_options(parser)
    add_singletons_option(parser)
    parser.add_argument(
        "--rewrite",
        type=str.lower,
        choices=("pronouns", "careful", "all"),
        help="which mentions to replace by names (default: careful); it adds the rewrite to records and tables",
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
    def resolve(documents: Iterator[Document]) -> Iterator["Result"]:
        if args.input_format != "text" and args.text_format is None:
            documents = hinting_at_transcripts(documents)
        return results(args, documents, singletons=keeps_singletons(args))

    process_files(args, chosen_format(args) or (None if args.output_is_folder else "text"), resolve, _write)


def _write(resolved: Iterable["Result"], args: Namespace, format: str) -> None:
    if args.to == "rewritten" and format in RECORD_FORMATS:
        args = Namespace(**vars(args) | {"rewrite": args.rewrite or "careful"})
    WRITERS[format](resolved, args, format)


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)
