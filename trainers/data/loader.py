"""The least that Lightning takes for a data loader."""

from collections.abc import Callable, Iterator
from typing import Any


class Loader:
    def __init__(self, batches: Callable[[], Iterator[Any]], length: int) -> None:
        self.batches, self.length = batches, length

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        yield from self.batches()
