"""The options that several commands share, for their inputs and their output."""

from argparse import ArgumentParser
from pathlib import Path

from corefnn import formats
from corefnn.formats.text_formats import TEXT_FORMATS


def add_input_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="input_format",
        type=str.lower,
        choices=formats.READERS,
        help="the input's format (default: by its extension; text for standard input)",
    )
    parser.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")
    parser.add_argument("--text-field", metavar="NAME", help="the column or field with the text (default: text)")
    parser.add_argument("--id-field", metavar="NAME", help="the column or field with the id (default: id)")
    parser.add_argument(
        "--text-format", type=str.lower, choices=TEXT_FORMATS, help="what each text, field or cell is written in"
    )


def add_error_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--on-error",
        type=str.lower,
        choices=("stop", "skip"),
        default="stop",
        help="what to do at a bad record, row or text file (default: stop)",
    )
    parser.add_argument(
        "--error-file",
        type=Path,
        metavar="PATH",
        help="where the skipped records go (default: OUTPUT.errors.jsonl, or corefnn.errors.jsonl)",
    )


def add_output_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="PATH", help="the file to write (default: standard output)"
    )
