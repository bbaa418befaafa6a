"""What bounds the tuned engine on a GPU, counted without one: tensor operations, waits, and the host's own work."""

import gc
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from unittest.mock import patch

from common import options, table

import corefnn

# isort: split
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from corefnn.engine import Request
from corefnn.pipeline import analysis, decode
from corefnn.trainers import CorefDataModule, CorefModule
from corefnn.trainers.data.written import written
from corefnn.tuned import scoring
from corefnn.tuned.batch import Batch, Task
from corefnn.tuned.passage import passage_of, with_tokens
from corefnn.tuned.torch_runtime import TorchRuntime

_SHORT_WORDS = (15, 40)
_READ_BACK = ("_local_scalar_dense", "nonzero", "masked_select", "_unique2", "unique_dim", "equal", "is_nonzero")


class Counting(TorchDispatchMode):
    """A wait is an operation whose result, or its size, the host must read from the device."""

    def __init__(self, counts: Counter) -> None:
        super().__init__()
        self.counts = counts

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = operation.overloadpacket.__name__
        has_mask = name in ("index", "index_put", "index_put_") and any(
            index is not None and index.dtype == torch.bool for index in args[1]
        )
        self.counts.update(operations=1, waits=name in _READ_BACK or has_mask)
        return operation(*args, **kwargs or {})


@contextmanager
def counted() -> Iterator[Counter]:
    counts: Counter = Counter()

    def waiting(name: str) -> Any:
        method = getattr(torch.Tensor, name)
        return patch.object(torch.Tensor, name, lambda *args: counts.update(waits=1) or method(*args))

    with waiting("numpy"), waiting("tolist"), Counting(counts):
        yield counts


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    gc.freeze()  # or a collection that walks all of torch lands in one short measurement
    start = time.process_time()
    outcome = work()
    return time.process_time() - start, outcome


def training(model: str) -> Iterator[list[object]]:
    """A step is the forward and backward pass."""
    module, steps = CorefModule(model), CorefDataModule(model, "$written/dev", replay=0).steps
    pieces = steps.groups[0]
    parts = (piece.part(start, start + 40) for piece in pieces for start in range(0, len(piece.passage), 200))
    short = [part for part in parts if _SHORT_WORDS[0] <= len(part.passage) <= _SHORT_WORDS[1]]
    longest = max(pieces, key=lambda piece: len(piece.passage))
    operations = []
    for title, own in {"4 short texts": short[:4], "64 short texts": short[:64], "one long text": [longest]}.items():
        batch = steps.batch(own)
        with counted() as counts:
            module.losses(batch)["loss"].backward()
        operations.append(counts["operations"])
        yield [title, len(batch.text), operations[-1], f"{operations[-1] / operations[0]:.2f}", counts["waits"]]


def resolving(model: str, count: int) -> Iterator[list[object]]:
    """Each step's share of the time that the exported model takes on one thread."""
    resolver = corefnn.load(model, device="cpu")
    engine, documents = resolver._engine, [own.question(given=False) for own in islice(written("dev"), count)]
    runtime, words = engine.runtime, sum(len(document.text.split()) for document in documents)
    list(resolver.pipe(documents[:3]))
    whole, results = cpu_seconds(lambda: list(resolver.pipe(documents)))

    def prepare() -> Batch:
        passages = (passage_of(with_tokens(document), own_spacing=True) for document in documents)
        return Batch([Task(own, runtime.design.schemes[0]) for own in passages], runtime.design, runtime.vocabulary)

    preparing, batch = cpu_seconds(prepare)
    recorded = Recorded(TorchRuntime(CorefModule(model).network.eval()))
    scoring.score_batch(recorded, batch)
    recorded.replay()
    driving, _ = cpu_seconds(lambda: scoring.score_batch(recorded, batch))
    scored = list(engine.score([Request(document) for document in documents]))
    decoding, _ = cpu_seconds(lambda: [analysis(decode(own, engine.decoder), singletons=False) for own in scored])
    sent = pickle.dumps(results)
    passing, _ = cpu_seconds(lambda: (pickle.dumps(documents), pickle.loads(sent)))
    for title, seconds in {
        f"all of `{model}` on a CPU": whole,
        "making the batch": preparing,
        "between the network's stages": driving,
        "decoding": decoding,
        "those three, as one process does them": preparing + driving + decoding,
        "the main process beside workers": passing,
    }.items():
        yield [title, f"{words / seconds:,.0f}", f"{whole / seconds:.1f}"]


class Recorded:
    """A runtime that gives its recorded results again at no cost, as if its device were infinitely fast."""

    def __init__(self, runtime: TorchRuntime) -> None:
        self.runtime, self.results, self.is_replaying = runtime, [], False

    def replay(self) -> None:
        self.results.reverse()
        self.is_replaying = True

    def __getattr__(self, name: str) -> Any:
        def recording(*arguments: Any) -> Any:
            if self.is_replaying:
                return self.results.pop()
            self.results.append(member(*arguments))
            return self.results[-1]

        member = getattr(self.runtime, name)
        return recording if name in ("encode", "run", "score_coarse", "take", "fetch") else member


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--documents", type=int, default=60, help="of the written dev texts, to resolve (default: 60)")
    args = parser.parse_args()
    print(table(["A training step of", "words", "tensor operations", "× 4 texts", "waits"], training(args.model)))
    print(table(["Resolving", "words/s", f"× `{args.model}`"], resolving(args.model, args.documents)), end="")


if __name__ == "__main__":
    main()
