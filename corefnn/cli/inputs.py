"""A command's input files and their documents. With ``--on-error skip``, bad records go to a file instead."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from corefnn.cli.overwriting import ERROR_FILE_ENDING, OutputGuard
from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import BadRecord, to_record
from corefnn.formats.inputs import Input, ReadOptions
from corefnn.formats.jsonl import record_line
from corefnn.formats.readers import inputs_in, read_file
from corefnn.support.files import atomic_file


def read_inputs(paths: Sequence[str], args: Namespace, *, as_key: bool = False) -> Iterator[Document]:
    """Lazy, but a missing file, or an output that would replace an input, is reported before any work is done."""
    return _documents(_input_files(paths, args, as_key, None))


def good_documents(args: Namespace, watch: Callable[[list[Input]], Iterable[Input]] = iter) -> Iterator[Document]:
    """The documents of ``args.inputs``. A bad record stops them, or is set aside, as ``--on-error`` says.

    ``watch`` gets all the files at once, and hands them over one by one as they are read.
    """
    if args.on_error == "stop" and args.error_file:
        raise CorefnnError("--error-file goes with --on-error skip")
    log = _ErrorLog(args) if args.on_error == "skip" else None
    files = watch(_input_files(args.inputs, args, False, log.add if log else None))
    documents = _with_needed_mentions(_documents(files), args, log)
    return log.watching(documents) if log else documents


def _input_files(
    paths: Sequence[str], args: Namespace, as_key: bool, on_error: Callable[[BadRecord], None] | None
) -> list[Input]:
    options = ReadOptions(args.text_field, args.id_field, args.text_format, as_key, on_error)
    guard, files = OutputGuard(paths, args), []
    for path in paths:
        found = inputs_in(path, args.input_format, args.encoding, options, guard.is_own_output)
        guard.protect(found)
        files += found
    guard.check_named_outputs()
    return files


def _documents(files: Iterable[Input]) -> Iterator[Document]:
    return (document for file in files for document in read_file(file))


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


def _default_error_file(args: Namespace) -> Path:
    if getattr(args, "output_is_folder", False):
        return args.output / f"corefnn{ERROR_FILE_ENDING}"
    is_file = str(args.output or "-") != "-" and (args.output.is_file() or not args.output.exists())
    return Path(f"{args.output if is_file else 'corefnn'}{ERROR_FILE_ENDING}")


class _ErrorLog:
    """The file is made at the first bad record, so a clean run leaves none."""

    def __init__(self, args: Namespace) -> None:
        self.path = args.error_file or _default_error_file(args)
        if args.output and self.path.resolve() == args.output.resolve():
            raise CorefnnError(f"{self.path}: can't be both the output and the error file")
        self._stack = ExitStack()
        self._stream: TextIO | None = None
        self._count, self._first_reason = 0, ""

    def add(self, bad: BadRecord) -> None:
        if self._stream is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._stream = self._stack.enter_context(atomic_file(self.path))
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
