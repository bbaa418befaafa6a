"""Find the entities in text."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from corefnn.cli.options import add_input_options, add_output_option, output_format, read_inputs, write_output
from corefnn.cli.running import add_model_options, add_workers_option, results
from corefnn.document import Document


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
        choices=("text", "jsonl", "conll", "conllu", "html", "characters", "network", "rewritten"),
        help="the output's format (default: by its extension, or else text, which is for reading)",
    )
    add_output_option(parser)
    add_singletons_option(parser)
    parser.add_argument(
        "--rewrite",
        type=str.lower,
        choices=("pronouns", "all"),
        default="pronouns",
        help="which mentions --to rewritten replaces",
    )
    parser.add_argument(
        "--min-confidence",
        type=_probability,
        default=0.0,
        metavar="P",
        help="how sure a link must be for --to rewritten to use it",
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
    resolved = results(args, read_inputs(args.inputs, args), singletons=keeps_singletons(args))
    if format == "rewritten":
        texts = (
            Document(result.id, result.rewrite(all_mentions=args.rewrite == "all", min_confidence=args.min_confidence))
            for result in resolved
        )
        write_output(texts, args.output, "text")
    else:
        write_output((result.document for result in resolved), args.output, "marked" if format == "text" else format)


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)
