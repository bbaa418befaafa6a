"""Throughput, time to the first result and peak memory, beside stock spaCy, on one thread.

Each system runs each workload in a process of its own. A word is what white space separates.
"""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

from common import NOVEL, options, table

from corefnn import checkpoint, formats

STAGES = ("parse", "encode", "detect", "features", "link", "assemble")


def workload(name: str, data: Path) -> list[str]:
    if name == "novel":
        return [document.text for document in formats.read(str(data / NOVEL))]
    if name == "ontogum":
        return [document.text for document in formats.read(str(data / "ontogum/test.conllu.gz"))]
    sentences = (
        d.text[d.tokens[first][0] : d.tokens[end - 1][1]]
        for d in formats.read(str(data / "ontogum/train.conllu.gz"))
        for first, end in zip(d.sentences, d.sentences[1:], strict=False)
        if 4 <= end - first <= 20
    )
    return list(islice(sentences, 5000))


def measure(system: str, texts: list[str], python: str) -> dict:
    command = [python, Path(__file__).with_name("speed_process.py"), system]
    output = subprocess.run(command, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True).stdout
    figures = json.loads(output.splitlines()[-1])
    return figures | {"words_per_second": sum(len(text.split()) for text in texts) / figures["cpu_seconds"]}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--models", nargs="+", default=list(checkpoint.packaged()))
    parser.add_argument("--workloads", nargs="+", default=["ontogum", "short", "novel"])
    parser.add_argument("--fastcoref", metavar="PYTHON", help="an interpreter that has fastcoref")
    parser.add_argument("--json", type=Path, help="also write the figures here, for charts.py")
    args = parser.parse_args()
    results = {}
    for name in args.workloads:
        texts = workload(name, args.data)
        runs = {system: measure(system, texts, sys.executable) for system in ("spacy", *args.models)}
        # fastcoref skips a text as long as the novel.
        if args.fastcoref and name != "novel":
            runs["fastcoref"] = measure("fastcoref", texts, args.fastcoref)
        rows = []
        for system, run in runs.items():
            run["share"] = run["words_per_second"] / runs["spacy"]["words_per_second"]
            stages = [f"{run['stages'][s] / run['cpu_seconds']:.0%}" if s in run["stages"] else "" for s in STAGES]
            rows.append(
                [
                    system,
                    f"{run['words_per_second']:,.0f}",
                    f"{run['share']:.2f}",
                    f"{run['words_per_second'] / runs['small']['words_per_second']:.2f}" if "small" in runs else "",
                    f"{run['first_result']:.1f}",
                    f"{run['megabytes']:,.0f}",
                    *stages,
                ]
            )
        print(table([name, "words/s", "× spaCy", "× `small`", "first result, s", "peak MB", *STAGES], rows), flush=True)
        results[name] = runs
    if args.json:
        args.json.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
