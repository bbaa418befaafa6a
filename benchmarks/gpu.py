"""Every packaged checkpoint, the Bell tree, Gibbs sampling and training on a GPU against one CPU thread."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from common import options, table

import corefnn

# isort: split
import torch

from corefnn import checkpoint, metrics
from corefnn.parsed import storage
from corefnn.parsed.syntax import PIPELINE
from corefnn.support.devices import choose_device
from corefnn.trainers import load_config, train
from corefnn.trainers.data.sources import Source, read_source
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.parsed.unsupervised import batches
from corefnn.trainers.run import quiet_lightning

Tasks = Iterator[tuple[str, Callable[[], Any]]]


def resolving(source: Source, data: str, device: str) -> Tasks:
    documents = read_source(source, data)
    for name in checkpoint.packaged():
        resolver = corefnn.load(name, device=device)
        yield f"resolving with `{name}`", lambda own=resolver: [result.document for result in own.pipe(documents)]


def learning(source: Source, data: str, device: str) -> Tasks:
    em, sampler = (storage.load(name).to(device) for name in ("em", "haghighi-klein"))
    packed = list(batches(em, load_examples([source], data, PIPELINE)))
    yield "Bell tree (one E-step)", lambda: [em.model.expected_counts(em.model.evidence(batch)) for batch in packed]
    yield "Gibbs (20 sweeps)", lambda: [sampler.model(batch) for batch in packed]
    settings = {"train": [source.model_dump()], "dev": [], "data": data, "device": device, "copies": 1}
    settings |= {"method.epochs": 1, "method.batch_tokens": 4000, "method.teacher": None}
    with TemporaryDirectory() as folder:
        config = load_config("neural", settings | {"output": Path(folder, "model")})
        yield "training `neural` (one copy, one epoch, no teacher)", partial(train, config)


def timed(work: Callable[[], Any], device: str) -> tuple[float, Any]:
    """The second of two runs, since the first loads kernels and fills caches."""
    for _ in range(2):
        start = time.perf_counter()
        outcome = work()
        if device != "cpu":
            torch.accelerator.synchronize()
    return time.perf_counter() - start, outcome


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--documents", type=int, default=30, help="of OntoGUM train (default: 30)")
    args = parser.parse_args()
    try:
        devices = ("cpu", str(choose_device(args.device)))
    except corefnn.CorefnnError as error:
        parser.error(str(error))
    quiet_lightning()
    source, rows = Source(path="$data/ontogum/train.conllu.gz", limit=args.documents), []
    for tasks in (resolving, learning):
        cpu, gpu = (
            {name: timed(work, device) for name, work in tasks(source, str(args.data), device)} for device in devices
        )
        for name, (cpu_seconds, expected) in cpu.items():
            gpu_seconds, found = gpu[name]
            agreement = f"{metrics.score(expected, found)['conll']:.1f}" if tasks is resolving else ""
            rows.append(
                [name, f"{cpu_seconds:.2f}", f"{gpu_seconds:.2f}", f"{cpu_seconds / gpu_seconds:.1f}", agreement]
            )
    print(table(["", "CPU, s", f"{args.device}, s", "ratio", "CoNLL F1 against the CPU's entities"], rows))


if __name__ == "__main__":
    main()
