"""`multilingual` in each language, the choice of its default scheme, and how few documents adapt it to a new one.

All are CoNLL F1 from given words, with exact spans and no singletons. The last two use the first stage of training,
which saw no Indonesian.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from common import options, run_corefnn, table

from corefnn import formats

FIRST_STAGE = Path(__file__).parents[1] / "stages/multilingual-first"
CORPORA = ("es-ancora", "de-gerdracor", "fr-democrat", "fr-litbank", "nl-openboek", "id-coin", "ko-koconovel", "ja-wac")
FULL_SCHEMES = ("ontonotes", "gum", "es-ancora", "de-gerdracor", "fr-litbank", "fr-democrat", "nl-openboek")
"""Those with whole phrases for mentions."""
UNSEEN = ("id-coin", "fr-democrat")
"""A language that was left out, and a dev set whose genres were."""
DEFAULT_SCHEME = "nl-openboek"


def f1(corpus: Path, model: object, scheme: str | None = None) -> str:
    flags = ("--scheme", scheme) if scheme else ()
    scores = json.loads(run_corefnn("evaluate", corpus, "--model", model, "--singletons", "drop", "--json", *flags))
    return f"{scores['conll']:.1f}"


def scores(args) -> str:
    rows = [["ontogum", *[f1(args.data / f"ontogum/{args.split}.conllu.gz", args.model)] * 2]]
    for name in CORPORA:
        corpus = args.data / f"{name}/{args.split}.jsonl.gz"
        rows.append([name, f1(corpus, args.model, name), f1(corpus, args.model)])
    return table(("Corpus", "Its own scheme", "No scheme"), rows)


def schemes(args) -> str:
    corpora = [args.data / f"{name}/dev.jsonl.gz" for name in UNSEEN]
    rows = [[scheme, *(f1(corpus, FIRST_STAGE, scheme) for corpus in corpora)] for scheme in FULL_SCHEMES]
    return table(("Scheme", *UNSEEN), rows)


def curve(args) -> str:
    """The manual's recipe, on the first documents of train as CoNLL-U."""
    corpus = args.data / f"id-coin/{args.split}.jsonl.gz"
    documents = list(formats.read(args.data / "id-coin/train.jsonl.gz"))
    rows = [[0, 0, f1(corpus, FIRST_STAGE, DEFAULT_SCHEME)]]
    with TemporaryDirectory() as folder:
        few, model = Path(folder, "few.conllu"), Path(folder, "model")
        with few.open("w", encoding="utf-8") as stream:
            formats.write(documents, stream, "conllu")
        for count in args.documents:
            stage = ("--init", FIRST_STAGE, "--foreign-scheme", DEFAULT_SCHEME)
            given = ("--train.path", few, "--train.limit", count)
            run_corefnn("train", "new-language", *stage, *given, "--output", model)
            rows.append([count, sum(len(own.tokens) for own in documents[:count]), f1(corpus, model)])
    return table(("Documents", "Words", "CoNLL F1"), rows)


def main() -> None:
    checks = {check.__name__: check for check in (scores, schemes, curve)}
    parser = options(__doc__)
    parser.add_argument("--model", default="multilingual", help="for the scores")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="schemes are always compared on dev")
    parser.add_argument("--documents", nargs="+", type=int, default=[1, 5, 20], help="the points of the curve")
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    args = parser.parse_args()
    for name in args.only:
        print(checks[name](args), flush=True)


if __name__ == "__main__":
    main()
