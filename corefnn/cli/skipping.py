"""``--on-error skip``: bad records go to a file with their reasons, and the command goes on."""

import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from corefnn.cli.inputs import ERROR_FILE_ENDING, read_inputs
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import BadRecord, to_record
from corefnn.formats.jsonl import record_line
from corefnn.support.files import atomic_file


def good_documents(args: Namespace) -> Iterator[Document]:
    """The documents of ``args.inputs``. A bad record stops them, or is set aside, as ``--on-error`` says."""
    if args.on_error == "stop":
        if args.error_file:
            raise CorefnnError("--error-file goes with --on-error skip")
        return _with_needed_mentions(read_inputs(args.inputs, args), args, None)
    log = _ErrorLog(args.error_file or _default_path(args.output))
    if args.output and log.path.resolve() == args.output.resolve():
        raise CorefnnError(f"{log.path}: can't be both the output and the error file")
    return log.watching(_with_needed_mentions(read_inputs(args.inputs, args, on_error=log.add), args, log))


def _default_path(output: Path | None) -> Path:
    is_file = output is not None and str(output) != "-" and (output.is_file() or not output.exists())
    return Path(f"{output if is_file else 'corefnn'}{ERROR_FILE_ENDING}")


def _with_needed_mentions(
    documents: Iterable[Document], args: Namespace, log: "_ErrorLog | None"
) -> Iterator[Document]:
    for document in documents:
        if getattr(args, "mentions", None) != "given" or document.mentions is not None:
            yield document
            continue
        reason = f"{document.place} has no mentions of its own: give them, or let the model predict them"
        if log is None:
            raise CorefnnError(reason)
        file, _, line = document.origin.rpartition(":")
        has_line = line.isdecimal()
        log.add(
            BadRecord(
                file if has_line else document.origin, int(line) if has_line else None, reason, to_record(document)
            )
        )


class _ErrorLog:
    """The file is made at the first bad record, so a clean run leaves none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stack = ExitStack()
        self._stream: TextIO | None = None
        self._count, self._first_reason = 0, ""

    def add(self, bad: BadRecord) -> None:
        self._stream = self._stream or self._stack.enter_context(atomic_file(self.path))
        self._stream.write(record_line(bad._asdict()))
        self._count += 1
        self._first_reason = self._first_reason or bad.reason

    def watching(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass the documents on, and then say how many were skipped."""
        good = 0
        with self._stack:
            for document in documents:
                good += 1
                yield document
        if self._count and not good:
            raise CorefnnError(f"every record is bad, and is in {self.path}; the first: {self._first_reason}")
        if self._count:
            message = f"skipped {self._count:,} of {self._count + good:,} records; the reasons are in {self.path}"
            warnings.warn(message, CorefnnWarning, stacklevel=2)
        elif self.path.name.endswith(ERROR_FILE_ENDING) and self.path.is_file():
            warnings.warn(f"no record was bad: {self.path} is an earlier run's", CorefnnWarning, stacklevel=2)
