"""Resolves a stream in several processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Any

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.support.batching import document_batches

if TYPE_CHECKING:
    from corefnn.resolver import Resolver
    from corefnn.result import Result

Load = Callable[[], "Resolver"]
_KILLED = "a worker was killed, perhaps for lack of memory: try fewer --workers"
_loaded: list["Resolver"] = []


class WorkersCannotLoad(CorefnnError):
    """Raised before any document is read."""


@contextmanager
def process_pool(workers: int, *, interruptible: bool = False) -> Iterator[ProcessPoolExecutor]:
    """A pool of fresh processes that end with this one, however it ends.

    If the block fails or is interrupted, ``interruptible`` ones die at once, and others finish their task.
    """
    context = multiprocessing.get_context("spawn")  # a GPU, or a thread pool, doesn't survive a fork
    their_end, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (their_end,))
    with their_end, our_end:
        try:
            yield pool
        except BrokenProcessPool as error:
            raise CorefnnError(_KILLED) from error
        except BaseException:
            if interruptible:
                our_end.close()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        wait([lifeline])  # nothing is ever sent, so this returns when the parent's end closes
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=exit_when_cut, daemon=True).start()


def resolve_in_processes(
    load: Load, runs: Iterable[Iterable[Document]], workers: int, **options: Any
) -> Iterator["Result"]:
    """Share the batches among workers. They are cut as in a single process, so the output is the same.

    All the results of one run of documents are given before the next run is asked for.
    """
    pending: deque[tuple[list[Document], Future[list[Result]]]] = deque()
    with process_pool(workers) as pool:
        # All are asked, so that they load the model side by side.
        answers = [pool.submit(_is_on_gpu, load) for _ in range(workers)]
        try:
            on_gpu = min(answer.result() for answer in answers)
        except (CorefnnError, RuntimeError) as error:  # CUDA's errors are RuntimeErrors
            raise WorkersCannotLoad(_KILLED if isinstance(error, BrokenProcessPool) else str(error)) from error
        for documents in runs:
            for batch in document_batches(documents, lambda document: document, on_gpu=on_gpu):
                # What a document was read from stays here: no engine needs it, and it may be too deep to pickle.
                bare = [replace(document, source=None) for document in batch]
                pending.append((batch, pool.submit(_resolve, load, bare, options)))
                if len(pending) > 2 * workers:
                    yield from _with_sources(*pending.popleft())
            while pending:
                yield from _with_sources(*pending.popleft())


def _with_sources(batch: list[Document], results: Future[list["Result"]]) -> Iterator["Result"]:
    for document, result in zip(batch, results.result(), strict=True):
        yield replace(result, document=replace(result.document, source=document.source))


def _resolver(load: Load) -> "Resolver":
    if not _loaded:
        _loaded.append(load())
    return _loaded[0]


def _is_on_gpu(load: Load) -> bool:
    return _resolver(load).on_gpu


def _resolve(load: Load, batch: list[Document], options: dict[str, Any]) -> list["Result"]:
    return list(_resolver(load).pipe_quietly(batch, **options))
