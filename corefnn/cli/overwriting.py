"""Keeps a command's outputs off its inputs, and off whatever else the user keeps in an input folder."""

import hashlib
import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from corefnn.errors import CorefnnError
from corefnn.formats.inputs import Input
from corefnn.support.files import cache_folder

ERROR_FILE_ENDING = ".errors.jsonl"


class OutputGuard:
    """An output may replace a file in an input folder only if an earlier run wrote it, and it is unchanged since.

    No content shows that, for a user may correct an output. So the cache keeps a digest of each such file.
    """

    def __init__(self, paths: Sequence[str], args: Namespace) -> None:
        self._folders = [Path(path) for path in paths if path != "-" and Path(path).is_dir()]
        # In a folder of outputs we choose the names, so the files beside a named input are at risk too.
        files = (
            [Path(path) for path in paths if Path(path).is_file()] if getattr(args, "output_is_folder", False) else []
        )
        self._parents = {file.parent.resolve() for file in files}
        self._outputs = [path for name in ("output", "error_file") if (path := getattr(args, name, None))]
        self._real_outputs = [path.resolve() for path in self._outputs]
        self._standard_output = _identity(sys.stdout)
        self._inputs: set[tuple[int, int] | None] = set()
        if names := getattr(args, "names", None):
            self.protect([Input(names, "")])

    def is_own_output(self, path: Path) -> bool:
        """Whether a file of an input folder is one that this command is writing, or wrote the last time."""
        if path.name.endswith(ERROR_FILE_ENDING) or _identity(path) == self._standard_output:
            return True
        return any(map(path.resolve().is_relative_to, self._real_outputs)) and _is_expendable(path)

    def protect(self, files: Iterable[Input]) -> None:
        for file in files:
            if identity := _identity(file.path or sys.stdin):
                self._inputs.add(identity)
                if identity == self._standard_output:  # With >>, it would read its own output until the disk was full.
                    name = file.path or "standard input"
                    raise CorefnnError(f"{name}: is also where standard output goes; send that to another file")

    def check_named_outputs(self) -> None:
        for output in self._outputs:
            self.check(output)

    def check(self, output: Path) -> None:
        if not (identity := _identity(output)):
            return
        if identity in self._inputs:
            raise CorefnnError(f"{output}: is an input, and the output would replace it; name another output")
        if self._is_in_folder(output) and not _is_expendable(output):
            raise CorefnnError(
                f"{output}: is in the input folder, and the output would replace it; name another output, or delete it"
            )

    def note_written(self, output: Path | None) -> None:
        if output and output.is_file() and self._is_in_folder(output):
            with suppress(OSError):  # Without the note, the next run refuses to replace the file.
                note = _note_of(output)
                note.parent.mkdir(parents=True, exist_ok=True)
                note.write_bytes(_digest(output))

    def _is_in_folder(self, output: Path) -> bool:
        """By its real path, or by the links that its name goes through."""
        parents = {*output.resolve().parents, *(parent.resolve() for parent in Path(os.path.abspath(output)).parents)}  # noqa: PTH100 (resolve would follow the links)
        return output.parent.resolve() in self._parents or any(folder.resolve() in parents for folder in self._folders)


def _is_expendable(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size == 0 or _note_of(path).read_bytes() == _digest(path)
    return False


def _note_of(path: Path) -> Path:
    return cache_folder() / "outputs" / hashlib.sha256(bytes(path.resolve())).hexdigest()


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _identity(file: Path | TextIO) -> tuple[int, int] | None:
    """What tells one regular file from all others. The shell may have tied a stream to one."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):  # A closed standard stream is None.
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
