"""The options that several commands share, for their inputs and their output."""

import os
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from corefnn import formats
from corefnn.formats.text import TEXT_FORMATS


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


def add_output_option(parser: ArgumentParser, *, takes_folder: bool = False) -> None:
    """It sets ``output``, and ``output_is_folder`` for a folder that exists or a name that ends in a slash."""

    class Output(Action):
        def __call__(self, _: ArgumentParser, args: Namespace, name: Any, option: str | None = None) -> None:
            args.output = Path(name)
            args.output_is_folder = name.endswith(("/", os.sep)) or (name != "-" and args.output.is_dir())
            if not name or (args.output_is_folder and not takes_folder):
                raise ArgumentError(self, f"{name!r} is a folder; name a file" if name else "the name is empty")

    folder = ", or DIR/ for one output for each input file" if takes_folder else ""
    parser.set_defaults(output_is_folder=False)
    parser.add_argument(
        "-o", "--output", action=Output, metavar="PATH", help=f"the file to write{folder} (default: standard output)"
    )
