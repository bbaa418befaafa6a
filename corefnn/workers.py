"""Resolves a stream in several processes, in order and in bounded memory."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING, Any

from corefnn.batching import document_batches
from corefnn.document import Document
from corefnn.errors import CorefnnError

if TYPE_CHECKING:
    from corefnn.resolver import Resolver
    from corefnn.result import Result

_loaded: list["Resolver"] = []


def resolve_in_processes(
    load: Callable[[], "Resolver"], documents: Iterable[Document], workers: int, **options: Any
) -> Iterator["Result"]:
    """The batches are those of a single process, and so is the output."""
    context = multiprocessing.get_context("spawn")  # a GPU, or a thread pool, doesn't survive a fork
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for batch in document_batches(documents, lambda document: document):
            pending.append(pool.submit(_resolve, load, batch, options))
            if len(pending) > 2 * workers:
                yield from pending.popleft().result()
        if not pending:
            load()  # a bad model is an error even without input
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise CorefnnError("a worker was killed, perhaps for lack of memory: try fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _resolve(load: Callable[[], "Resolver"], batch: list[Document], options: dict[str, Any]) -> list["Result"]:
    if not _loaded:
        _loaded.append(load())
    return list(_loaded[0].pipe(batch, **options))
