"""How many third-person pronouns each checkpoint names rightly or wrongly, and how many the default rewrite replaces.

Only pronouns whose annotated entity has a name or a description are judged, as `corefnn.metrics.naming` defines.
The columns after the first are percentages:

  right, wrong        of those pronouns, by their entity's name; the rest have none
  plain: wrong        of the replacements that careful=False makes
  replaced            of those pronouns, by the default, careful rewrite
  wrong, expected     of its replacements; and what their confidences predict
  unjudged            of all its replacements: the annotation leaves the pronoun out, or gives it no name
"""

import json
import random
from argparse import Namespace, RawDescriptionHelpFormatter
from collections import Counter
from dataclasses import replace
from itertools import accumulate

from common import options, table

import corefnn
from corefnn import Document, formats
from corefnn.metrics.naming import judge_edits, judge_pronouns

CORPORA = {
    "everyday": ("mmc/{split}.jsonl.gz", "np4e/test.jsonl.gz", "mudoco/{split}.jsonl.gz"),
    "annotated": ("ontogum/{split}.conllu.gz", "litbank/{split}.conll.gz"),
}
HEADER = ("Corpus", "pronouns", "right", "wrong", "plain: wrong", "replaced", "wrong", "expected", "unjudged")


def sample(name: str, args: Namespace) -> list[Document]:
    """The same documents in every run."""
    keys = [key for key in formats.read(args.data / name) if not args.genres or key.genre in args.genres]
    random.Random(0).shuffle(keys)
    before = accumulate((len(key.text.split()) for key in keys), initial=0)
    return [key for key, words in zip(keys, before, strict=False) if not args.words or words < args.words]


def count(key: Document, result: corefnn.Result, min_confidence: float) -> Counter[str]:
    tally: Counter[str] = Counter(judge_pronouns(key, result.document).values())
    tally["pronouns"] = tally.total()
    plain = judge_edits(key, result.edits(careful=False))
    edits = result.edits(min_confidence=min_confidence)
    careful = judge_edits(key, edits)
    tally.update(plain=len(plain), plain_wrong=len(plain) - sum(plain.values()), edits=len(edits))
    tally.update(replaced=len(careful), replaced_wrong=len(careful) - sum(careful.values()))
    tally.update(doubt=sum(1 - edit.confidence for edit in careful))
    return tally


def row(name: str, tally: Counter[str]) -> list[object]:
    shares = [
        (tally["right"], tally["pronouns"]),
        (tally["wrong"], tally["pronouns"]),
        (tally["plain_wrong"], tally["plain"]),
        (tally["replaced"], tally["pronouns"]),
        (tally["replaced_wrong"], tally["replaced"]),
        (tally["doubt"], tally["replaced"]),
        (tally["edits"] - tally["replaced"], tally["edits"]),
    ]
    return [name, tally["pronouns"], *(f"{100 * part / whole:.1f}" if whole else "–" for part, whole in shares)]


def main() -> None:
    parser = options(__doc__)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("--models", nargs="+", default=["default"], help="packaged checkpoints or folders")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="np4e has only one, used for both")
    parser.add_argument(
        "--corpora",
        nargs="+",
        default=["everyday"],
        help="annotated files under the data folder; everyday (dialogue, news, chat); annotated (OntoGUM, LitBank)",
    )
    parser.add_argument("--genres", nargs="+", help="keep only these")
    parser.add_argument("--words", type=int, help="read about this many of each corpus, in whole documents")
    parser.add_argument("--min-confidence", nargs="+", type=float, default=[0], help="a table for each")
    parser.add_argument("--raw-text", action="store_true", help="give the model no tokens, sentences or speakers")
    parser.add_argument("--fit", action="store_true", help="also print the replacement weights that these corpora give")
    args = parser.parse_args()

    names = [name.format(split=args.split) for given in args.corpora for name in CORPORA.get(given, [given])]
    corpora = {name: sample(name, args) for name in names}
    everything = []
    for model in args.models:
        resolver, answered = corefnn.load(model), {}
        for name, keys in corpora.items():
            questions = (replace(key, tokens=None, sentences=None, turns=()) if args.raw_text else key for key in keys)
            answered[name] = list(zip(keys, resolver.pipe(questions), strict=True))
        everything += answered.values()
        for least in args.min_confidence:
            tallies = {name: sum((count(*pair, least) for pair in own), Counter()) for name, own in answered.items()}
            tallies["all"] = sum(tallies.values(), Counter())
            print(f"`{model}`" + f", min_confidence {least:g}" * bool(least), end="\n\n")
            print(table(HEADER, [row(*item) for item in tallies.items()]), flush=True)
    if args.fit:
        from corefnn.trainers.replacements import fit_replacement_weights

        print(json.dumps(fit_replacement_weights(everything)))


if __name__ == "__main__":
    main()
