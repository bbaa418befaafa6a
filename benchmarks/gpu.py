"""The Bell tree, Gibbs sampling, training and inference on a GPU against one CPU thread.

`save FOLDER` needs spaCy and OntoGUM. `run FOLDER` needs neither, so the folder can go to any GPU host.
"""

import os
import time
from functools import partial
from pathlib import Path

from common import options, table

from corefnn.parsed import storage

# isort: split
import torch

from corefnn import formats
from corefnn.parsed.syntax import PIPELINE
from corefnn.support.devices import choose_device
from corefnn.support.files import atomic_file
from corefnn.trainers import load_config, train
from corefnn.trainers.data.sources import Source, read_source
from corefnn.trainers.parsed.examples import in_batches, load_examples
from corefnn.trainers.parsed.unsupervised import batches
from corefnn.trainers.run import quiet_lightning


def tasks(corpus: Path, examples: list, device: str) -> dict:
    em, sampler, neural = (storage.load(name).to(device) for name in ("em", "haghighi-klein", "neural"))
    packed = list(batches(em, examples))
    settings = {
        "train": str(corpus),
        "dev": [],
        "method.epochs": 1,
        "method.raw_text": False,
        "method.batch_tokens": 4000,
    }
    config = load_config("neural", settings | {"device": device, "output": corpus.with_name("model")})
    return {
        "Bell tree (one E-step)": lambda: [em.model.expected_counts(em.model.evidence(batch)) for batch in packed],
        "Gibbs (20 sweeps)": lambda: [sampler.model(batch) for batch in packed],
        "training `neural` (one epoch)": partial(train, config),
        "inference with `neural`": torch.no_grad()(
            lambda: [
                neural([example.parse for example in some])
                for some in in_batches(examples, 8000 if device == "cpu" else 128_000)
            ]
        ),
    }


def seconds(work, device: str) -> float:
    if device != "cpu":
        work()  # kernels load at first use
    start = time.perf_counter()
    work()
    if device != "cpu":
        torch.accelerator.synchronize()
    return time.perf_counter() - start


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("step", choices=("save", "run"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--documents", type=int, help="how many to save (default: all)")
    args = parser.parse_args()
    corpus = args.folder / "corpus.jsonl"
    os.environ["COREFNN_CACHE"] = str(args.folder)
    if args.step == "save":
        args.folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(corpus) as stream:
            source = Source(path="$data/ontogum/train.conllu.gz", limit=args.documents)
            formats.write(read_source(source, str(args.data)), stream, "jsonl")
    examples = load_examples([Source(path=str(corpus))], "", PIPELINE)
    if args.step == "run":
        quiet_lightning()
        cpu, gpu = (
            {name: seconds(work, device) for name, work in tasks(corpus, examples, device).items()}
            for device in ("cpu", str(choose_device(args.device)))
        )
        rows = ([name, f"{cpu[name]:.2f}", f"{gpu[name]:.2f}", f"{cpu[name] / gpu[name]:.1f}"] for name in cpu)
        print(table(["", "CPU, s", f"{args.device}, s", "ratio"], rows))


if __name__ == "__main__":
    main()
