"""Writing files whole or not at all, and text that is safe to show in a terminal."""

import errno
import gzip
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO

from platformdirs import user_cache_path

from corefnn.errors import CorefnnError

# Control characters except tabs and line ends; marks that reorder text; halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")
_OPEN_STREAM = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")


def printable(text: str) -> str:
    """The text, at the same length, with U+FFFD for each character that could steer a terminal."""
    return _UNPRINTABLE.sub("\ufffd", text)


def cache_folder() -> Path:
    """Where downloads and parses are kept. It may not exist yet."""
    return Path(os.environ.get("COREFNN_CACHE") or user_cache_path("corefnn")).expanduser()


@contextmanager
def atomic_file(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 stream, gzipped for ``.gz``, whose content becomes the file only if the block succeeds."""
    path = Path(path)
    with ExitStack() as stack:
        binary: IO[bytes] | gzip.GzipFile = stack.enter_context(_atomic_bytes(path))
        if path.suffix.lower() == ".gz":
            # With no name or time inside, equal content gives equal bytes.
            binary = stack.enter_context(gzip.GzipFile("", "wb", 6, binary, mtime=0))
        by_lines = _is_stream(path)  # A program at the other end may be waiting for each.
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", "", by_lines))


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """An empty folder that replaces the given one, with all it holds, only if the block succeeds."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_dir():
        raise CorefnnError(f"{path}: is a file, not a folder")
    if Path.cwd().is_relative_to(target):
        raise CorefnnError(f"{path}: can't replace the working folder; name a folder inside it")
    draft, previous = _beside(target), _beside(target)
    draft.mkdir(parents=True)
    try:
        yield draft
        if target.exists():
            target.rename(previous)
        draft.rename(target)
    except OSError as error:
        name_if_full(error, path)
        raise
    finally:
        if previous.exists() and not target.exists():
            previous.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)


def _is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, which can't be replaced."""
    return bool(_OPEN_STREAM.fullmatch(path.as_posix())) or (path.exists() and not path.is_file())


@contextmanager
def _atomic_bytes(path: Path) -> Iterator[IO[bytes]]:
    if _is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    with atomic_path(path) as draft, draft.open("wb") as stream:
        yield stream


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes the given file only if the block succeeds."""
    target = Path(os.path.realpath(path))
    draft = _beside(target)
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise CorefnnError(f"{path}: can't be written: {error.strerror}") from error
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        name_if_full(error, path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def name_if_full(error: OSError, path: str | Path) -> None:
    """A failed write doesn't say which file it was for."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        error.filename = str(path)


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.tmp")
