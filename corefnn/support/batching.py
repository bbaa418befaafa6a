"""Groups a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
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
