"""`multilingual` in each language, its dropped subjects, its default scheme, and its adaptation to a new language.

Scores are CoNLL F1 from given words, with exact spans and no singletons. The last two checks use the first stage of
training, which saw no Indonesian.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from common import options, run_corefnn, table

import corefnn
from corefnn import formats

FIRST_STAGE = Path("runs/multilingual-first")
"""Make it with: corefnn train multilingual-first"""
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


def zeros(args) -> str:
    """A dropped subject is found by its verb, and linked rightly if its entity's nearest overt mention is the key's."""
    keys = list(formats.read(args.data / f"es-ancora/{args.split}.jsonl.gz"))
    annotated = predicted = found = right = 0
    for key, result in zip(keys, corefnn.load(args.model, scheme="es-ancora").pipe(keys), strict=True):
        record = key.source.record
        spans_by_verb = {verb: [] if own is None else record["clusters"][own] for _, verb, own in record["zeros"]}
        annotated += len(record["zeros"])
        for entity in result.entities:
            overt = [[mention.token_start, mention.token_end - 1] for mention in entity.mentions if mention.text]
            for verb in (mention.token_start for mention in entity.mentions if not mention.text):
                nearest = [span for span in overt if span[0] < verb][-1:] or overt[:1]
                predicted += 1
                found += verb in spans_by_verb
                right += any(span in spans_by_verb.get(verb, ()) for span in nearest)
    shares = (f"{100 * part / whole:.1f}" for part, whole in ((found, predicted), (found, annotated), (right, found)))
    return table(("Dropped subjects", "Precision", "Recall", "Linked rightly, of those found"), [[annotated, *shares]])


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
    checks = {check.__name__: check for check in (scores, zeros, schemes, curve)}
    parser = options(__doc__)
    parser.add_argument("--model", default="multilingual", help="for the scores and zeros")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="schemes are always compared on dev")
    parser.add_argument("--documents", nargs="+", type=int, default=[1, 5, 20], help="the points of the curve")
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    args = parser.parse_args()
    for name in args.only:
        print(checks[name](args), flush=True)


if __name__ == "__main__":
    main()
