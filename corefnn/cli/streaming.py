"""Lets a command answer each record of a pipe as it arrives, and still batch those that arrive together."""

import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue

from corefnn.document import Document

_PAUSE = 0.01
"""The seconds without a new document that end a burst."""
_READ_AHEAD = 16

_Arrival = Document | BaseException | None
"""None is the end of the input."""


def bursts(documents: Iterable[Document], args: Namespace) -> Iterator[Iterable[Document]]:
    """The documents in runs, each of which ends where a pipe among ``args.inputs`` pauses. Files are one run.

    Whoever batches documents must give all of a run's results before asking for the next run.
    """
    if not any(path == "-" or Path(path).is_fifo() for path in getattr(args, "inputs", ())):
        yield documents
        return
    arrivals: Queue[_Arrival] = Queue(_READ_AHEAD)
    threading.Thread(target=_read_into, args=(arrivals, documents), daemon=True).start()
    is_over = False

    def burst(arrival: _Arrival) -> Iterator[Document]:
        nonlocal is_over
        with suppress(Empty):
            while isinstance(arrival, Document):
                yield arrival
                arrival = arrivals.get(timeout=_PAUSE)
            is_over = True
            if arrival is not None:
                raise arrival

    while not is_over:
        yield burst(arrivals.get())


def _read_into(arrivals: Queue[_Arrival], documents: Iterable[Document]) -> None:
    try:
        for document in documents:
            arrivals.put(document)
    except BaseException as error:
        arrivals.put(error)
    else:
        arrivals.put(None)
