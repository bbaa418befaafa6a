"""One thread that runs the model, on the documents of all waiting requests at once."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any

from corefnn.document import Document
from corefnn.resolver import Resolver
from corefnn.result import Result

BATCH_CHARACTERS = 20_000
"""A short request shares a batch with no more than this, so that it doesn't wait for a long one that came later."""


@dataclass(frozen=True)
class Job:
    documents: Sequence[Document]
    settings: dict[str, Any]
    """For `Resolver.pipe`."""
    answer: Callable[[list[Result]], Any]
    """It runs in the worker's thread too."""
    is_abandoned: Callable[[], Awaitable[bool]]

    @property
    def size(self) -> int:
        return sum(len(document.text) + 50 for document in self.documents)


class Worker:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._thread = resolver, ThreadPoolExecutor(1, "corefnn")
        self._waiting: deque[tuple[Job, asyncio.Future]] = deque()
        self._running: asyncio.Task | None = None

    async def do(self, job: Job) -> Any:
        """The job's answer, or None if its client left before its turn came."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((job, done))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())
        if isinstance(outcome := await asyncio.shield(done), Exception):
            raise outcome
        return outcome

    async def _run(self) -> None:
        while self._waiting:
            batch = []
            for job, done in self._next_batch():
                if await job.is_abandoned():
                    done.set_result(None)
                else:
                    batch.append((job, done))
            jobs = [job for job, _ in batch]
            outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, self._outcomes, jobs)
            for (_, done), outcome in zip(batch, outcomes, strict=True):
                done.set_result(outcome)

    def _next_batch(self) -> list[tuple[Job, asyncio.Future]]:
        batch = [self._waiting.popleft()]
        settings, size = batch[0][0].settings, batch[0][0].size
        while self._waiting and (job := self._waiting[0][0]).settings == settings:
            if (size := size + job.size) > BATCH_CHARACTERS:
                break
            batch.append(self._waiting.popleft())
        return batch

    def _outcomes(self, jobs: list[Job]) -> list[Any]:
        """Each job's answer or exception. A batch that fails is run again one by one, so that only the faulty fail."""
        if not jobs:
            return []
        try:
            documents = (document for job in jobs for document in job.documents)
            results = self._resolver.pipe_quietly(documents, **jobs[0].settings)
            return [job.answer(list(islice(results, len(job.documents)))) for job in jobs]
        except Exception as error:
            return [error] if len(jobs) == 1 else [self._outcomes([job])[0] for job in jobs]
