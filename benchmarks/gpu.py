"""The packaged checkpoints, the Bell tree, Gibbs sampling and training on a GPU against one CPU thread."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from common import options, table, table_row

import corefnn

# isort: split
import torch

from corefnn import checkpoint, metrics
from corefnn.document import Document
from corefnn.parsed import storage
from corefnn.parsed.syntax import PIPELINE
from corefnn.support.devices import choose_device
from corefnn.trainers import load_config, train
from corefnn.trainers.data.sources import Source, read_source
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.parsed.unsupervised import batches
from corefnn.trainers.run import quiet_lightning
from corefnn.trainers.tuned.replay import word_count

TRAIN, DEV = "$data/ontogum/train.conllu.gz", "$data/ontogum/dev.conllu.gz"
TRAININGS = {
    "training `neural`": (
        "neural",
        {"copies": 1, "method.epochs": 3, "method.batch_tokens": 4000, "method.teacher": None},
    ),
    "fine-tuning `small`": (
        "finetune",
        {"init": "small", "method.epochs": 1, "method.batch_words": 8000, "replay": 0, "compare": False},
    ),
}


def timed(work: Callable[[], Any], device: str) -> tuple[float, Any]:
    """The second of two runs, since the first loads kernels and fills caches."""
    for _ in range(2):
        start = time.perf_counter()
        outcome = work()
        if device != "cpu":
            torch.accelerator.synchronize()
    return time.perf_counter() - start, outcome


def responses(resolver: corefnn.Resolver, keys: Sequence[Document]) -> list[Document]:
    return [result.document for result in resolver.pipe(key.question(given=False) for key in keys)]


def conll(keys: Sequence[Document], found: Sequence[Document]) -> str:
    return f"{metrics.score(keys, found, metrics.Settings(singletons='drop'))['conll']:.1f}"


def rates(words: int, cpu: float, gpu: float) -> list[str]:
    return [f"{words / cpu:,.0f}", f"{words / gpu:,.0f}", f"{cpu / gpu:.1f}"]


def resolving(models: Sequence[str], keys: Sequence[Document], devices: Sequence[str]) -> Iterator[list[str]]:
    def measure(model: str, device: str) -> tuple[float, list[Document]]:
        return timed(partial(responses, corefnn.load(model, device=device), keys), device)

    for model in models:
        seconds, found = zip(*(measure(model, device) for device in devices), strict=True)
        yield [
            f"resolving with `{model}`",
            *rates(word_count(keys), *seconds),
            *(conll(keys, own) for own in found),
            conll(*found),
        ]


def algorithms(source: Source, data: str, devices: Sequence[str]) -> Iterator[list[str]]:
    examples = load_examples([source], data, PIPELINE)
    words = word_count([example.document for example in examples])

    def measure(name: str, step: Callable[[Any, Any], Any], device: str) -> float:
        system = storage.load(name).to(device)
        packed = list(batches(system, examples))
        return timed(lambda: [step(system.model, batch) for batch in packed], device)[0]

    for title, name, step in (
        ("Bell tree, one E-step", "em", lambda model, batch: model.expected_counts(model.evidence(batch))),
        ("Gibbs, 20 sweeps", "haghighi-klein", lambda model, batch: model(batch)),
    ):
        yield [title, *rates(words, *(measure(name, step, device) for device in devices)), "", "", ""]


def training(source: Source, data: str, keys: Sequence[Document], devices: Sequence[str]) -> Iterator[list[str]]:
    """Both results are scored on the CPU, so that only the training differs."""

    def measure(name: str, settings: dict[str, Any], device: str) -> tuple[float, str]:
        with TemporaryDirectory() as folder:
            output = Path(folder, "model")
            shared = {"train": [source.model_dump()], "dev": [], "data": data, "device": device, "output": output}
            seconds, _ = timed(partial(train, load_config(name, settings | shared)), device)
            return seconds, conll(keys, responses(corefnn.load(output, device="cpu"), keys))

    for title, (name, settings) in TRAININGS.items():
        seconds, scores = zip(*(measure(name, settings, device) for device in devices), strict=True)
        words = settings["method.epochs"] * word_count(read_source(source, data))
        yield [title, *rates(words, *seconds), *scores, ""]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--documents", type=int, default=30, help="of OntoGUM dev, and of train (default: 30)")
    parser.add_argument("--models", nargs="+", default=list(checkpoint.packaged()), help="to resolve with")
    args = parser.parse_args()
    try:
        devices = ("cpu", str(choose_device(args.device)))
    except corefnn.CorefnnError as error:
        parser.error(str(error))
    quiet_lightning()
    data, source = str(args.data), Source(path=TRAIN, limit=args.documents)
    keys = read_source(Source(path=DEV, limit=args.documents), data)
    print(table(["", "CPU, words/s", "GPU, words/s", "ratio", "F1, CPU", "F1, GPU", "agreement"], []), end="")
    for rows in (
        resolving(args.models, keys, devices),
        algorithms(source, data, devices),
        training(source, data, keys, devices),
    ):
        for row in rows:
            print(table_row(row), flush=True)


if __name__ == "__main__":
    main()
