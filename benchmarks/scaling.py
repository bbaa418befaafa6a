"""How `corefnn resolve` scales: from a cold start, with a document's length, with a stream's, and with workers."""

import json
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from common import NOVEL, Cost, cost, options

RESOLVE = [sys.executable, "-m", "corefnn", "resolve", "--device", "cpu"]


def resolve(folder: Path, texts, *flags: str) -> Cost:
    with (folder / "in.jsonl").open("w") as stream:
        stream.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return cost([*RESOLVE, folder / "in.jsonl", "-o", folder / "out.jsonl", *flags])


def cold(args, folder: Path) -> None:
    """The first start has no merged encoder in its cache. A download isn't counted."""
    baseline, texts = [sys.executable, "-c", "import torch, spacy"], ["Ingrid said that she was late."]
    script = f"import corefnn, sys; corefnn.load({args.model!r}, device='cpu')('Go.'); print('torch' in sys.modules)"
    print(f"imports torch: {subprocess.check_output([sys.executable, '-c', script], text=True).strip()}")
    with patch.dict(os.environ, COREFNN_CACHE=str(folder / "cache")):
        first = resolve(folder, texts)
        runs = [(resolve(folder, texts), cost(baseline)) for _ in range(args.starts)]
    later, theirs = (Cost(*map(min, zip(*own, strict=True))) for own in zip(*runs, strict=True))
    for title, ours in {"first start": first, "later starts": later}.items():
        print(
            f"{title}: {ours.seconds / theirs.seconds:.2f} times importing torch and spaCy by the clock, "
            f"{ours.cpu_seconds / theirs.cpu_seconds:.2f} in CPU time, and {ours.megabytes:,.0f} MB"
        )


def length(args, folder: Path) -> None:
    words = args.novel.split(" ")
    loading, short, long = (
        resolve(folder, [" ".join(islice(cycle(words), count))]) for count in (5, args.words // 10, args.words)
    )
    ratio = (long.cpu_seconds - loading.cpu_seconds) / (short.cpu_seconds - loading.cpu_seconds)
    count = len(json.loads((folder / "in.jsonl").read_text())["text"].split())
    print(f"length: {count:,} words take {ratio:.1f} times as long as a tenth of them, and {long.megabytes:,.0f} MB")


def stream(args, folder: Path) -> None:
    # Every record has a new word, which a parser that remembers words would pay for.
    few, many = (
        resolve(folder, (f"Lot{n} broke. It fell." for n in range(count)))
        for count in (args.records // 2, args.records)
    )
    print(f"stream: {many.megabytes:,.0f} MB for {args.records:,} records, {few.megabytes:,.0f} MB for half as many")


def workers(args, folder: Path) -> None:
    texts = [args.novel[start : start + 3000] for start in range(0, len(args.novel), 3000)] * 2
    outputs, seconds = [], []
    for count in "12":
        seconds.append(resolve(folder, texts, "--workers", count).seconds)
        outputs.append((folder / "out.jsonl").read_bytes())
    same = "the same" if outputs[0] == outputs[1] else "DIFFERENT"
    print(f"workers: two are {seconds[0] / seconds[1]:.2f} times as fast as one, loading included, with {same} output")


def main() -> None:
    checks = {check.__name__: check for check in (cold, length, stream, workers)}
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    parser.add_argument("--model", default="default")
    parser.add_argument("--words", type=int, default=300_000)
    parser.add_argument("--records", type=int, default=2000)
    parser.add_argument("--starts", type=int, default=5)
    args = parser.parse_args()
    args.novel = (args.data / NOVEL).read_text(encoding="utf-8-sig")
    RESOLVE.extend(["--model", args.model])
    with TemporaryDirectory() as folder:
        for name in args.only:
            checks[name](args, Path(folder))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
