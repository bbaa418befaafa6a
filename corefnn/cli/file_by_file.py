"""Runs a command over its input files: into one output or a folder of them, with a progress bar on a terminal."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Generic, TypeVar

from corefnn.cli.inputs import good_documents
from corefnn.cli.outputs import RECORD_FORMATS, output_in_folder
from corefnn.cli.overwriting import OutputGuard
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.inputs import Input
from corefnn.formats.readers import file_format

T = TypeVar("T")


def process_files(
    args: Namespace,
    format: str | None,
    process: Callable[[Iterator[Document]], Iterable[T]],
    write: Callable[[Iterable[T], Namespace, str], None],
) -> None:
    """Read ``args.inputs``, and write what ``process`` makes of them: one item for each document, in order.

    All files go through ``process`` as one stream, so that batches and workers span them. ``format`` may be None only
    where the output is a folder.
    """
    stream: _ItemsByFile[T] = _ItemsByFile()
    documents = stream.noting_files(good_documents(args, stream.watch))
    guard = OutputGuard(args.inputs, args)
    outputs = _plan(stream.files, args, format, guard) if args.output_is_folder else []
    stream.items = iter(process(documents))
    with progress(len(stream.files), args) as advance:
        if format and not args.output_is_folder:
            write(stream.all(advance), args, format)
            guard.note_written(args.output)
        for index, (path, own_format) in enumerate(outputs):
            file, items = stream.files[index], stream.of_file(index)
            # A file that was skipped as bad gets no output, but a file of no records gets an empty one.
            if (first := list(islice(items, 1))) or file_format(file) in RECORD_FORMATS:
                path.parent.mkdir(parents=True, exist_ok=True)
                own_args = Namespace(**vars(args) | {"inputs": [str(file.path)], "output": path})
                write(chain(first, items), own_args, own_format)
                guard.note_written(path)
            advance()
        stream.finish()
    guard.note_written(args.error_file)


def _plan(files: list[Input], args: Namespace, format: str | None, guard: OutputGuard) -> list[tuple[Path, str]]:
    """Each file's output and its format. Whatever would be lost is reported before anything is written."""
    if args.output.exists() and not args.output.is_dir():
        raise CorefnnError(f"{args.output}: is a file, not a folder")
    guard.protect(files)
    outputs = [output_in_folder(file, args.output, format) for file in files]
    first_source: dict[str, Input] = {}
    for file, (path, _) in zip(files, outputs, strict=True):
        guard.check(path)
        # Many file systems ignore case.
        if (other := first_source.setdefault(str(path).casefold(), file)) is not file:
            raise CorefnnError(f"{path}: would be the output of both {other} and {file}; give them one at a time")
    return outputs


class _ItemsByFile(Generic[T]):
    """Splits a stream of items by the files that their documents came from. Reading runs ahead of the items."""

    def __init__(self) -> None:
        self.files: list[Input] = []
        self.items: Iterator[T] = iter(())
        self._files_read = 0
        self._sources: deque[int] = deque()  # the file of each document whose item is still to be handed out
        self._ahead: deque[T] = deque()
        self._fault: CorefnnError | None = None

    def watch(self, files: list[Input]) -> Iterator[Input]:
        def counting() -> Iterator[Input]:
            for file in files:
                yield file
                self._files_read += 1

        self.files = files
        return counting()

    def noting_files(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._sources.append(self._files_read)
            yield document

    def all(self, after_file: Callable[[], None]) -> Iterator[T]:
        for index in range(len(self.files)):
            yield from self.of_file(index)
            after_file()
        self.finish()

    def of_file(self, index: int) -> Iterator[T]:
        """A fault in a later file is kept back, so that this one's output is written."""
        while self._files_read <= index or (self._sources and self._sources[0] == index):
            if self._ahead:
                self._sources.popleft()
                yield self._ahead.popleft()
            elif self._fault:
                raise self._fault
            else:
                self._fetch()

    def finish(self) -> None:
        """Run the stream to its end, where it gives its last warnings and faults."""
        self._fetch()
        if self._fault:
            raise self._fault

    def _fetch(self) -> None:
        try:
            self._ahead.extend(islice(self.items, 1))
        except CorefnnError as fault:
            self._fault = fault


@contextmanager
def progress(files: int, args: Namespace) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each file. No bar is drawn through output that goes to the terminal too."""
    shares_terminal = str(args.output or "-") == "-" and sys.stdout is not None and sys.stdout.isatty()
    if files < 2 or shares_terminal or sys.stderr is None or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=files)
        yield lambda: bar.advance(task)
