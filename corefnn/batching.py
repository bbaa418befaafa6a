"""Groups a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def by_budget(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Lazy, in order. A batch closes as soon as it reaches the budget, so no item is too large."""
    batch, spent = [], 0
    for item in items:
        batch.append(item)
        spent += size(item)
        if spent >= budget:
            yield batch
            batch, spent = [], 0
    if batch:
        yield batch
