"""Chooses where a command resolves its documents: in this process, or in workers."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from corefnn.document import Document
from corefnn.support.batching import document_batches

if TYPE_CHECKING:
    from corefnn.parallel.workers import Load
    from corefnn.resolver import Resolver
    from corefnn.result import Result

Runs = Iterable[Iterable[Document]]
_CHARACTERS_ALONE = 1_500_000
"""Less is done before workers would have loaded the model."""
_MOST_GPU_WORKERS = 6
_HEADROOM = 1.5
_CONTEXT_BYTES = 1e9
"""For what CUDA itself holds in each process, which torch doesn't count."""


def resolve_stream(load: "Load", runs: Runs, workers: int | None, **options: Any) -> Iterator["Result"]:
    """The results in order, and all those of one run of documents before the next run is asked for.

    With no number of ``workers``, a CPU gets none, and a GPU gets some once the input proves long.
    """
    if workers and workers > 1:
        from corefnn.parallel.workers import resolve_in_processes

        return resolve_in_processes(load, runs, workers, **options)
    resolver = load()
    if resolver.on_gpu and not workers:
        return _alone_then_shared(resolver, load, iter(runs), options)
    return _alone(resolver, runs, options)


def _alone(resolver: "Resolver", runs: Runs, options: dict[str, Any]) -> Iterator["Result"]:
    return (result for run in runs for result in resolver.pipe_quietly(run, **options))


def _alone_then_shared(
    resolver: "Resolver", load: "Load", runs: Iterator[Iterable[Document]], options: dict[str, Any]
) -> Iterator["Result"]:
    """One process can't tokenize and decode as fast as a GPU scores."""
    characters = 0
    for run in runs:
        for batch in (batches := document_batches(run, lambda document: document, on_gpu=True)):
            if characters >= _CHARACTERS_ALONE:
                yield from _shared(resolver, load, chain([chain(batch, chain.from_iterable(batches))], runs), options)
                return
            yield from resolver.pipe_quietly(batch, **options)
            characters += sum(len(document.text) for document in batch)


def _shared(resolver: "Resolver", load: "Load", runs: Runs, options: dict[str, Any]) -> Iterator["Result"]:
    from corefnn.parallel.workers import WorkersCannotLoad, resolve_in_processes

    if (workers := _gpu_workers()) > 1:
        try:
            yield from resolve_in_processes(load, runs, workers, **options)
            return
        except WorkersCannotLoad:  # a GPU may be set to serve one process only
            pass
    yield from _alone(resolver, runs, options)


def _gpu_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, room_for_copies(), _MOST_GPU_WORKERS)


def room_for_copies() -> int:
    """How many more processes like this one fit on the CUDA device that it has used most."""
    torch = sys.modules.get("torch")  # an engine on a GPU has imported it, and no other needs it
    if not (torch and torch.cuda.is_available()):
        return 0
    device = max(range(torch.cuda.device_count()), key=torch.cuda.max_memory_reserved)
    needed = _HEADROOM * torch.cuda.max_memory_reserved(device) + _CONTEXT_BYTES
    torch.cuda.empty_cache()
    return int(torch.cuda.mem_get_info(device)[0] / needed)
