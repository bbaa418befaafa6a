"""Write documents in another format."""

from argparse import ArgumentParser, Namespace

from corefnn import formats, views
from corefnn.cli.file_by_file import process_files
from corefnn.cli.options import add_error_options, add_input_options, add_output_option
from corefnn.cli.outputs import chosen_format, write_output
from corefnn.errors import CorefnnError

_FORMATS = (*formats.WRITERS, *views.WRITERS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    add_input_options(parser)
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=_FORMATS,
        help="the output's format (default: by its extension); text is the bare text, and marked shows its entities",
    )
    add_output_option(parser, takes_folder=True)
    add_error_options(parser)


def run(args: Namespace) -> None:
    if not (format := chosen_format(args)):
        raise CorefnnError(f"{args.output or 'standard output'}: name the format with --to {'|'.join(_FORMATS)}")
    process_files(args, format, iter, write_output)
