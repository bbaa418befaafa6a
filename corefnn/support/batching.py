"""Groups a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from corefnn.document import Document
from corefnn.errors import CorefnnError

T = TypeVar("T")


def by_budget(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Group items lazily and in order. A batch ends once it reaches the budget, so no item is too large."""
    batch, spent = [], 0
    try:
        for item in items:
            batch.append(item)
            spent += size(item)
            if spent >= budget:
                yield batch
                batch, spent = [], 0
    except CorefnnError:
        if batch:  # The items before a bad one aren't lost with it.
            yield batch
        raise
    if batch:
        yield batch


def document_batches(
    items: Iterable[T], document: Callable[[T], Document], *, on_gpu: bool = False
) -> Iterator[list[T]]:
    """The batches that are resolved at once. Each document costs a little extra, so that empty ones count."""
    return by_budget(items, lambda item: len(document(item).text) + 50, 640_000 if on_gpu else 60_000)


def windows(length: int, size: int, overlap: int) -> list[tuple[slice, slice]]:
    """Cut a sequence into equal, overlapping windows. Each comes with the part of it whose vectors are kept."""
    count = max(-((overlap - length) // (size - overlap)), 1)
    span = min(-(-(length + (count - 1) * overlap) // count), length)
    starts = [(length - span) * index // max(count - 1, 1) for index in range(count)]
    cuts = [0, *((start + span + following) // 2 for start, following in pairwise(starts)), length]
    return [
        (slice(start, start + span), slice(first - start, end - start))
        for start, (first, end) in zip(starts, pairwise(cuts), strict=True)
    ]
