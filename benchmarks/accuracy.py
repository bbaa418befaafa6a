"""The packaged checkpoints' test figures: each is one `corefnn evaluate` command, printed before its result."""

import json
from pathlib import Path

from common import options, run_corefnn

_ONTOGUM = "ontogum/test.conllu.gz --singletons drop"
_ACE_LIKE = "gum/test.conllu.gz --entity-types person,organization,place"
_ONTONOTES_STYLE = {"ontogum": _ONTOGUM, "raw": f"{_ONTOGUM} --raw-text", "gap": "gap/gap-validation.tsv"}
_ACE_STYLE = {"given": f"{_ACE_LIKE} --mentions given", "predicted": _ACE_LIKE}
_OTHER_SCHEMES = {
    "head": f"{_ONTOGUM} --match head",
    "litbank": "litbank/test.conll.gz --scheme litbank",
    "gum": "gum/test.conllu.gz --scheme gum",
}
RUNS = {
    **dict.fromkeys(("mention-pair", "mention-ranking", "cluster-ranking"), _ONTONOTES_STYLE),
    **dict.fromkeys(("ensemble", "neural"), _ONTONOTES_STYLE),
    **dict.fromkeys(("heuristic", "em", "haghighi-klein", "rahman-ng"), _ACE_STYLE),
    **dict.fromkeys(("small", "base", "large"), _ONTONOTES_STYLE | _OTHER_SCHEMES),
}


def summary(scores: dict) -> str:
    if gap := scores.get("gap"):
        f1 = ", ".join(f"{group} {gap[group]['f1']:.1f}" for group in ("overall", "masculine", "feminine"))
        return f"F1 {f1}; precision {gap['overall']['precision']:.1f}"
    f1 = ", ".join(f"{metric} {scores[metric]['f1']:.1f}" for metric in ("muc", "bcub", "ceafe", "ceafm", "mentions"))
    return f"CoNLL {scores['conll']:.1f}; {f1}; calibration error {scores['calibration_error']:.1f}"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--models", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--json", type=Path, help="add the figures to this file, for charts.py")
    args = parser.parse_args()
    for model in args.models:
        results = {}
        for name, arguments in RUNS[model].items():
            corpus, *flags = arguments.split()
            print(f"corefnn evaluate {arguments} --model {model}", flush=True)
            results[name] = json.loads(run_corefnn("evaluate", args.data / corpus, *flags, "--model", model, "--json"))
            print(f"    {summary(results[name])}", flush=True)
        if args.json:
            earlier = json.loads(args.json.read_text()) if args.json.exists() else {}
            args.json.write_text(json.dumps(earlier | {model: results}))


if __name__ == "__main__":
    main()
