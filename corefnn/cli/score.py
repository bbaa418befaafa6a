"""Score a response against its key."""

import json
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from corefnn import formats
from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options
from corefnn.cli.outputs import open_output
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.records import RecordSource
from corefnn.formats.records.dialects import unread_predictions

if TYPE_CHECKING:
    from corefnn.metrics import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the right answers: a file, a folder, or -")
    parser.add_argument("response", metavar="RESPONSE", help="a system's answers, in any readable format")
    add_input_options(parser)
    add_scoring_options(parser)


def add_scoring_options(parser: ArgumentParser) -> None:
    add_matching_options(parser)
    parser.add_argument("--json", action="store_true", help="print unrounded scores as JSON")


def add_matching_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--match",
        type=str.lower,
        choices=("exact", "head", "partial"),
        default="exact",
        help="when two mentions count as the same (default: exact)",
    )
    parser.add_argument(
        "--singletons",
        type=str.lower,
        choices=("keep", "drop"),
        default="keep",
        help="whether entities of one mention count, on both sides (default: keep)",
    )
    parser.add_argument(
        "--convention",
        type=str.lower,
        choices=("conll", "corefud"),
        help="the official scorer to follow in the rare cases where the two disagree "
        "(default: corefud for a CoNLL-U key, otherwise conll)",
    )


def scoring_settings(args: Namespace, key_path: str | Path) -> "Settings":
    from corefnn.metrics import Settings

    is_file = str(key_path) != "-" and Path(key_path).is_file()
    format = args.input_format or (formats.format_of(Path(key_path)) if is_file else None)
    convention = args.convention or ("corefud" if format == "conllu" else "conll")
    return Settings(args.match, args.singletons, convention=convention)


def scorable_pairs(
    keys: Iterable[Document], responses: Iterable[Document], settings: "Settings"
) -> list[tuple[Document, Document]]:
    """Each key with its aligned response, and with the heads that the settings need, parsing if it must."""
    from corefnn.metrics import align, pair_documents
    from corefnn.metrics.matching import borrow_heads

    pairs, paired = [], pair_documents(keys, responses)
    if bare := next((response for _, response in paired if response.entities is None), None):
        message = f"{bare.place} has no entities or clusters, and is scored as if nothing had been found"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    _warn_of_unread_predictions(response for _, response in paired)
    for key, response in paired:
        response = align(key, response)
        if settings.match != "exact":
            key = _with_parsed_heads(borrow_heads(key, response))
        if settings.match == "head":
            response = _with_parsed_heads(borrow_heads(response, key))
        pairs.append((key, response))
    return pairs


def _warn_of_unread_predictions(responses: Iterable[Document]) -> None:
    """Such a response would be scored by its copy of the key."""
    for response in responses:
        if isinstance(response.source, RecordSource) and (field := unread_predictions(response.source.record)):
            advice = "if those are a copy of the key, put the system's clusters in 'predicted_clusters', as a list"
            message = f"{response.place} is scored by its annotated clusters, and not by {field!r}; {advice}"
            warnings.warn(message, CorefnnWarning, stacklevel=3)
            return


def print_scores(scores: dict, args: Namespace) -> None:
    from corefnn.views.scores import score_table

    with open_output(None) as stream:
        stream.write(json.dumps(scores) + "\n" if args.json else score_table(scores))


def run(args: Namespace) -> None:
    from corefnn.metrics import score

    if args.key == args.response == "-":
        raise CorefnnError("standard input can be the key or the response, but not both")
    keys = list(read_inputs([args.key], args, as_key=True))
    if not keys:
        raise CorefnnError(f"{args.key}: the key has no documents")
    responses = list(read_inputs([args.response], args))
    settings = scoring_settings(args, args.key)
    paired_keys, paired_responses = zip(*scorable_pairs(keys, responses, settings), strict=True)
    print_scores(score(paired_keys, paired_responses, settings), args)


def _with_parsed_heads(document: Document) -> Document:
    from corefnn.metrics.matching import borrow_heads, first_headless

    if first_headless(document) is None:
        return document
    from corefnn.linguistics import with_heads

    [parsed] = with_heads([document])
    return borrow_heads(document, parsed)
