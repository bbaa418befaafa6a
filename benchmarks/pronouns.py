"""How many third-person pronouns a rewrite names rightly, wrongly or not at all, by checkpoint and by confidence.

Only pronouns whose annotated entity has a name or a description are judged, as `corefnn.metrics.naming` defines.
The columns are percentages:

  right, wrong, open    of those pronouns; "open" ones are left as they are
  wrong if replaced     of those that are replaced
  first named           of those that careful rewriting may replace: outside quotations, and their annotated entity's
                        first mention in a sentence
  unjudged              of all replacements: the annotation gives the pronoun no name, or it is named after a group
"""

from argparse import RawDescriptionHelpFormatter
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from common import options, table

import corefnn
from corefnn import Document, Mention, formats
from corefnn.metrics.confidence import judged_links
from corefnn.metrics.naming import VERDICTS, judge_pronouns, score_naming
from corefnn.text.rewriting import rewriter
from corefnn.text.rewriting.speech import Speech

CORPORA = ("ontogum/{split}.conllu.gz", "litbank/{split}.conll.gz")
HEADER = ("Rewrite", "Confidence", *VERDICTS, "wrong if replaced", "first named", "unjudged")


@dataclass(frozen=True)
class Outcome:
    """What became of one pronoun with no threshold."""

    verdict: str | None
    """None if the annotation can't judge it."""
    confidence: float | None
    """None if it wasn't replaced."""
    is_first: bool = False


def firsts_outside_quotations(key: Document) -> Iterator[Mention]:
    speech = Speech(key)
    starts = [key.tokens[token][0] for token in key.sentences] if key.tokens and key.sentences else []
    for entity in key.entities:
        firsts = {bisect_right(starts, mention.start): mention for mention in reversed(entity.mentions)}
        yield from (mention for mention in firsts.values() if not speech.quotation_at(mention.start))


def outcomes(key: Document, result: corefnn.Result, careful: bool) -> Iterator[Outcome]:
    replaced = {edit.start: edit.confidence or 0.0 for edit in result.edits(careful=careful)}
    firsts = set(firsts_outside_quotations(key))
    for pronoun, verdict in judge_pronouns(key, result.document).items():
        is_judged = verdict != "open" and pronoun.start in replaced
        yield Outcome(verdict, replaced.pop(pronoun.start) if is_judged else None, pronoun in firsts)
    yield from (Outcome(None, confidence) for confidence in replaced.values())


def percentages(found: list[Outcome], threshold: float) -> list[str]:
    replaced = [each for each in found if each.confidence is not None and each.confidence >= threshold]
    tally, judged = Counter(each.verdict for each in replaced), sum(each.verdict is not None for each in found)
    right, wrong = tally["right"], tally["wrong"]
    shares = [
        (right, judged),
        (wrong, judged),
        (judged - right - wrong, judged),
        (wrong, right + wrong),
        (sum(each.is_first for each in replaced), sum(each.is_first for each in found)),
        (tally[None], len(replaced)),
    ]
    return [f"{100 * part / whole:.1f}" if whole else "–" for part, whole in shares]


def calibration(pairs: list[tuple[Document, corefnn.Result]]) -> str:
    links = [link for key, result in pairs for link in judged_links(key, result.document)]
    verdicts = [is_right for confidence, is_right in links if 0.85 <= confidence < 0.95]
    share = sum(verdicts) / max(len(verdicts), 1)
    return f"Of the {len(verdicts):,} links, of any mention, with a confidence of 0.85 to 0.95, {share:.1%} are right."


def main() -> None:
    parser = options(__doc__)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("--models", nargs="+", default=["default"], help="packaged checkpoints or folders")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--corpora", nargs="+", default=CORPORA, help="annotated files, under the data folder")
    parser.add_argument("--genres", nargs="+", help="keep only these")
    parser.add_argument("--thresholds", nargs="+", type=float, default=[0, 0.5, 0.6, 0.7, 0.8, 0.9])
    parser.add_argument("--raw-text", action="store_true", help="give the model no tokens, sentences or speakers")
    args = parser.parse_args()

    # Careful rewriting is shown at every threshold, so that its own can be chosen on dev.
    own_threshold, rewriter.CAREFUL_CONFIDENCE = rewriter.CAREFUL_CONFIDENCE, 0.0
    thresholds = sorted({*args.thresholds, own_threshold})
    for model in args.models:
        resolver = corefnn.load(model)
        for corpus in (name.format(split=args.split) for name in args.corpora):
            keys = [key for key in formats.read(args.data / corpus) if not args.genres or key.genre in args.genres]
            questions = (replace(key, tokens=None, sentences=None, turns=()) if args.raw_text else key for key in keys)
            pairs = list(zip(keys, resolver.pipe(questions), strict=True))
            rows = []
            for name, careful in (("plain", False), ("careful", True)):
                found = [outcome for key, result in pairs for outcome in outcomes(key, result, careful)]
                for threshold in thresholds:
                    is_default = threshold == (own_threshold if careful else 0)
                    rows.append([name, f"{threshold:g}" + " (default)" * is_default, *percentages(found, threshold)])
            naming = score_naming((key, result.document) for key, result in pairs)
            shares = ", ".join(f"{naming[verdict]:.1f}% {verdict}" for verdict in VERDICTS)
            print(f"`{model}` on {corpus}: {naming['pronouns']:,} pronouns, whose entities' names are {shares}.")
            print(calibration(pairs), end="\n\n")
            print(table(HEADER, rows), flush=True)


if __name__ == "__main__":
    main()
