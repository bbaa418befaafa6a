"""A command's input files: which they are, that no output lands on one, and their documents."""

import os
import stat
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.inputs import BadRecord, Choices, Input
from corefnn.formats.readers import inputs_in, read_file

ERROR_FILE_ENDING = ".errors.jsonl"


def read_inputs(
    paths: Sequence[str],
    args: Namespace,
    *,
    as_key: bool = False,
    on_error: Callable[[BadRecord], None] | None = None,
) -> Iterator[Document]:
    """Lazy, but a missing file, or an output that would replace an input, is reported before any work is done."""
    choices = Choices(args.text_field, args.id_field, args.text_format, as_key, on_error)
    outputs = [path for name in ("output", "error_file") if (path := getattr(args, name, None))]
    for path in filter(None, (*paths, getattr(args, "names", None))):
        _refuse_as_output(sys.stdin if path == "-" else Path(path), outputs)
    files = []
    for path in paths:
        found = inputs_in(path, args.input_format, args.encoding, choices)
        files += _without_output(found, args) if path != "-" and Path(path).is_dir() else found
    return (document for file in files for document in read_file(file, args.input_format))


def _refuse_as_output(source: Path | TextIO, outputs: Iterable[Path]) -> None:
    for output in outputs:
        if _is_same_file(source, output):
            raise CorefnnError(f"{output}: is an input, and the output would replace it; name another output")
    if _is_same_file(source, sys.stdout):  # With >>, it would read its own output until the disk was full.
        name = source if isinstance(source, Path) else "standard input"
        raise CorefnnError(f"{name}: is also where standard output goes; send that to another file")


def _without_output(files: list[Input], args: Namespace) -> list[Input]:
    """A folder's files, less those that this command is writing or wrote the last time."""
    kept = []
    for file in files:
        if file.path is None or not _is_output(file.path, args):
            kept.append(file)
            continue
        others = (other for other in files if other is not file)
        if _is_same_file(file.path, getattr(args, "output", None)) and not _is_made_from(file, others, args):
            raise CorefnnError(f"{file}: is in the input folder, and the output would replace it; name another output")
        warnings.warn(f"{file}: skipped as this command's own output", CorefnnWarning, stacklevel=2)
    return kept


def _is_output(path: Path, args: Namespace) -> bool:
    outputs = (getattr(args, "output", None), getattr(args, "error_file", None), sys.stdout)
    return any(_is_same_file(path, output) for output in outputs) or path.name.endswith(ERROR_FILE_ENDING)


def _is_made_from(file: Input, others: Iterable[Input], args: Namespace) -> bool:
    """Whether the file is empty, or begins with a document of the other files, as an earlier run's output does."""

    def documents(file: Input, format: str | None, encoding: str, choices: Choices) -> Iterator[Document]:
        with suppress(CorefnnError):
            yield from read_file(Input(file.path, file.name, encoding, choices), format)

    if file.path and file.path.stat().st_size == 0:
        return True
    choices = replace(file.choices, on_error=lambda _: None)
    with warnings.catch_warnings(action="ignore"):
        first = next(documents(file, None, "utf-8", Choices()), None) or next(
            documents(file, None, "utf-8", choices), None
        )
        if first is None:
            return False
        letters = "".join(first.text.split())
        sources = (
            document for other in others for document in documents(other, args.input_format, args.encoding, choices)
        )
        # The input may have been edited since, but a file that only shares its id has no entities.
        return any(
            "".join(source.text.split()) == letters or (source.id == first.id and first.entities is not None)
            for source in sources
        )


def _is_same_file(one: Path | TextIO | None, other: Path | TextIO | None) -> bool:
    """Whether both are one regular file. The shell may have tied a stream to one."""
    if one is None or other is None:
        return False
    try:
        first, second = (each.stat() if isinstance(each, Path) else os.fstat(each.fileno()) for each in (one, other))
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)
