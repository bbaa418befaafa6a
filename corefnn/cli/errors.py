"""List missed and wrong mentions and links, by kind, as a table or an HTML page.

The kinds come from a parse of the key, so the first run fetches a spaCy pipeline (15 MB) unless it is installed.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options, add_output_option
from corefnn.cli.outputs import open_output, output_format
from corefnn.cli.running import positive
from corefnn.cli.score import add_matching_options, scorable_pairs, scoring_settings
from corefnn.errors import CorefnnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the right answers")
    parser.add_argument("response", metavar="RESPONSE", help="a system's answers, in any readable format")
    add_input_options(parser)
    add_matching_options(parser)
    parser.add_argument(
        "--to", type=str.lower, choices=("text", "html"), help="default: by the output's extension, or text"
    )
    add_output_option(parser)
    parser.add_argument("--examples", type=positive, default=3, metavar="N", help="of each kind and type (default: 3)")


def run(args: Namespace) -> None:
    format = args.to or output_format(args.output) or "text"
    if format not in ("text", "html"):
        raise CorefnnError(
            f"{args.output}: errors are written as text or html, not {format}; name a .txt or .html file"
        )
    settings = scoring_settings(args, args.key)
    keys, responses = read_inputs([args.key], args, as_key=True), read_inputs([args.response], args)
    pairs = scorable_pairs(list(keys), list(responses), settings)

    from corefnn.parsed.error_analysis import find_errors
    from corefnn.parsed.syntax.parser import Parser
    from corefnn.views.comparison import Comparison
    from corefnn.views.error_report import write_page, write_table

    parser, errors = Parser(), []
    for key, response in pairs:
        if key.entities is None:
            raise CorefnnError(f"{key.place} has no annotated entities, so it can't be a key")
        (parse,) = parser([replace(key, entities=None)], vectors=False)
        errors += find_errors(key, response, parse, settings)
    comparisons = {key.id: Comparison(key, response, settings) for key, response in pairs}
    write = write_page if format == "html" else write_table
    with open_output(args.output) as stream:
        write(errors, comparisons, args.examples, stream)
