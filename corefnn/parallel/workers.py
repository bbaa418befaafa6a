"""Resolves a stream in several processes, in order and in bounded memory."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.support.batching import document_batches

if TYPE_CHECKING:
    from corefnn.resolver import Resolver
    from corefnn.result import Result

_loaded: list["Resolver"] = []


@contextmanager
def process_pool(workers: int, *, interruptible: bool = False) -> Iterator[ProcessPoolExecutor]:
    """A pool of fresh processes. At Ctrl-C, ``interruptible`` ones die at once, and others finish their task."""
    context = multiprocessing.get_context("spawn")  # a GPU, or a thread pool, doesn't survive a fork
    on_interrupt = signal.SIG_DFL if interruptible else signal.SIG_IGN
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, on_interrupt))
    try:
        yield pool
    except BrokenProcessPool as error:
        raise CorefnnError("a worker was killed, perhaps for lack of memory: try fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def resolve_in_processes(
    load: Callable[[], "Resolver"], documents: Iterable[Document], workers: int, **options: Any
) -> Iterator["Result"]:
    """Share the batches among workers. They are cut as in a single process, so the output is the same."""
    pending: deque[Future[list[Result]]] = deque()
    with process_pool(workers) as pool:
        for batch in document_batches(documents, lambda document: document):
            pending.append(pool.submit(_resolve, load, batch, options))
            if len(pending) > 2 * workers:
                yield from pending.popleft().result()
        if not pending:
            load()  # a bad model is an error even without input
        while pending:
            yield from pending.popleft().result()


def _resolve(load: Callable[[], "Resolver"], batch: list[Document], options: dict[str, Any]) -> list["Result"]:
    if not _loaded:
        _loaded.append(load())
    return list(_loaded[0].pipe(batch, **options))
