"""Run a model on annotated files and score it, in total and per genre.

The model gets the words, sentences and speakers, and never the annotation or its syntax. GAP files are scored
by GAP's own F1.
"""

import json
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import asdict, replace

from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options
from corefnn.cli.outputs import open_output
from corefnn.cli.running import add_model_options, add_workers_option, results
from corefnn.cli.score import add_scoring_options, scorable_pairs, scoring_settings
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.gap import GapExample


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="an annotated file or a folder of them")
    add_model_options(parser)
    add_workers_option(parser)
    add_input_options(parser)
    add_scoring_options(parser)
    parser.add_argument(
        "--raw-text", action="store_true", help="give the model the text alone: no tokens, sentences or speakers"
    )
    parser.add_argument(
        "--entity-types",
        type=lambda text: text.split(","),
        metavar="A,B",
        help="keep only the key's entities of these types",
    )


def run(args: Namespace) -> None:
    keys = list(read_inputs(args.corpora, args, as_key=True))
    if not keys:
        raise CorefnnError(f"{args.corpora[0]}: has no documents")
    for key in keys:
        if key.entities is None:
            raise CorefnnError(f"{key.place} has no annotated entities to score against")
        if isinstance(key.source, GapExample) != isinstance(keys[0].source, GapExample):
            raise CorefnnError(f"{key.place}: GAP has a score of its own, so evaluate it apart from other corpora")
    keys = [key.of_types(args.entity_types) for key in keys] if args.entity_types else keys
    questions = (replace(key, entities=None, source=None) for key in keys)
    if args.raw_text:
        questions = (replace(question, tokens=None, sentences=None, turns=()) for question in questions)
    responses = [result.document for result in results(args, questions, singletons=True)]
    report = _gap_report if isinstance(keys[0].source, GapExample) else _report
    scores, table = report(keys, responses, args)
    with open_output(None) as stream:
        stream.write(json.dumps(scores) + "\n" if args.json else table)


def _report(keys: list[Document], responses: list[Document], args: Namespace) -> tuple[dict, str]:
    from corefnn.metrics import Counts, count, report
    from corefnn.metrics.confidence import calibration_error, judged_links
    from corefnn.views.scores import f1_table, score_table

    settings = scoring_settings(args, args.corpora[0])
    by_genre: dict[str, Counts] = defaultdict(Counts)
    links = []
    for pair in zip(keys, responses, strict=True):
        ((key, response),) = scorable_pairs(pair[:1], pair[1:], settings)
        by_genre[key.genre or "other"] += count(key, response, settings)
        links += judged_links(*pair)
    genres = {genre: report(by_genre[genre], settings) for genre in sorted(by_genre)}
    scores = report(sum(by_genre.values(), Counts()), settings) | {
        "settings": _run_settings(args) | asdict(settings),
        "genres": genres,
        "calibration_error": 100 * calibration_error(links),
    }
    table = score_table(scores) + f"calibration error of the confidences: {scores['calibration_error']:.2f}%\n"
    return scores, (f1_table(genres, "F1") + "\n" if len(genres) > 1 else "") + table


def _gap_report(keys: list[Document], responses: list[Document], args: Namespace) -> tuple[dict, str]:
    from corefnn.metrics.gap import score_gap
    from corefnn.views.scores import gap_table

    examples = [key.source for key in keys if isinstance(key.source, GapExample)]
    scores = {"gap": score_gap(zip(examples, responses, strict=True)), "settings": _run_settings(args)}
    return scores, gap_table(scores["gap"])


def _run_settings(args: Namespace) -> dict:
    return {"model": args.model, "decoder": args.decoder, "mentions": args.mentions, "raw_text": args.raw_text}
