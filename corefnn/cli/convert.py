"""Write documents in another format."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from corefnn import formats
from corefnn.cli.options import add_input_options, add_output_option, open_output
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input"
    )
    add_input_options(parser)
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=formats.WRITERS,
        help="the output's format (default: by its extension)",
    )
    add_output_option(parser)


def run(args: Namespace) -> None:
    format = args.to or _output_format(args.output)
    documents = (
        document for path in args.inputs for document in formats.read(path, args.input_format, args.encoding)
    )
    with open_output(args.output) as stream:
        formats.write(documents, stream, format)


def _output_format(path: Path | None) -> str:
    with suppress(CorefnnError):
        if path and path.suffix and (format := formats.format_of(path)) in formats.WRITERS:
            return format
    raise CorefnnError(f"{path or 'standard output'}: name the format with --to {'|'.join(formats.WRITERS)}")
