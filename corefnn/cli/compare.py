"""Compare two responses, with a paired bootstrap over documents.

Gives each metric's F1 for A and for B, their difference, its 95% interval and a two-sided p.
"""

import json
import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from corefnn.cli.inputs import read_inputs
from corefnn.cli.options import add_input_options
from corefnn.cli.outputs import open_output
from corefnn.cli.running import positive
from corefnn.cli.score import add_scoring_options, scorable_pairs, scoring_settings
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from corefnn.metrics import Settings

_FEW_DOCUMENTS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the right answers: a file, a folder, or -")
    parser.add_argument("a", metavar="A", help="one system's answers, in any readable format")
    parser.add_argument("b", metavar="B", help="another system's answers; differences are A less B")
    add_input_options(parser)
    add_scoring_options(parser)
    parser.add_argument(
        "--resamples", type=positive, default=10_000, metavar="N", help="test sets to draw (default: 10000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the draws (default: 0)")


def run(args: Namespace) -> None:
    from corefnn.metrics.bootstrap import paired_bootstrap

    if [args.key, args.a, args.b].count("-") > 1:
        raise CorefnnError("standard input can be only one of the key and the two responses")
    keys = list(read_inputs([args.key], args, as_key=True))
    if len(keys) < 2:
        raise CorefnnError(f"{args.key}: a bootstrap needs at least two documents, and the key has {len(keys)}")
    settings = scoring_settings(args, args.key)
    a, b = (_counts(keys, path, args, settings) for path in (args.a, args.b))
    if len(keys) < _FEW_DOCUMENTS:
        message = f"{args.key}: with only {len(keys)} documents, the intervals are too narrow and p is too small"
        warnings.warn(message, CorefnnWarning, stacklevel=1)

    differences = paired_bootstrap(a, b, settings, resamples=args.resamples, seed=args.seed)
    result = {metric: difference._asdict() for metric, difference in differences.items()}
    result["settings"] = asdict(settings) | {"documents": len(keys), "resamples": args.resamples, "seed": args.seed}
    with open_output(None) as stream:
        stream.write(json.dumps(result) + "\n" if args.json else _table(result))


def _counts(keys: list[Document], path: str, args: Namespace, settings: "Settings") -> list["NDArray"]:
    """A response's counts for each document, in the key's order."""
    from corefnn.metrics import count

    responses = list(read_inputs([path], args))
    return [count(key, response, settings).array for key, response in scorable_pairs(keys, responses, settings)]


def _table(result: dict[str, Any]) -> str:
    from corefnn.views.scores import METRICS, columns, settings_line

    rows = [["F1", "A", "B", "A - B", "95% interval", "p"]]
    for metric, label in (METRICS | {"conll": "CoNLL"}).items():
        own = result[metric]
        interval, p = f"{own['low']:+.2f} to {own['high']:+.2f}", f"{own['p']:.3f}" if own["p"] >= 0.001 else "<0.001"
        rows.append([label, f"{own['a']:.2f}", f"{own['b']:.2f}", f"{own['difference']:+.2f}", interval, p])
    return f"{columns(rows)}\n{settings_line(result['settings'])}\n"
