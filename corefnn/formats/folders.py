"""Which files of a folder are read. Every command chooses them here."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import ace
from corefnn.formats.building import some_of
from corefnn.formats.paths import told_format

# What Spark, archivers and our own corpus jobs leave beside the data. Other names that begin with _ are the user's.
_BOOKKEEPING = {"_temporary", "_delta_log", "_spark_metadata", "_SUCCESS", "_errors", "_job.json", "__MACOSX"}


def choose_files(folder: Path, is_wanted: Callable[[Path], bool], advice: str = "pass --from") -> list[Path]:
    """The wanted files under a folder, in order of name and each once. A warning names all that is left out.

    Links are followed. Hidden files and folders, and the bookkeeping of other programs, are never read.
    """
    found = list(_walk(folder, folder.resolve(), {folder.resolve()}))
    first_name: dict[Path, Path] = {}
    # A file that is there under its own name and under a link's is read under its own.
    for path in sorted(found, key=Path.is_symlink):
        if path.is_file() and not _is_hidden(path) and is_wanted(path):
            first_name.setdefault(path.resolve(), path)
    chosen = set(first_name.values())
    ace_texts = {ace.text_file(path) for path in chosen if told_format(path) == "ace"}
    names = [str(path.relative_to(folder)) for path in found if path not in chosen and path not in ace_texts]
    listed = some_of(names)
    if not chosen:
        holds = f"no file to read, only {listed}; {advice}" if names else "no files"
        raise CorefnnError(f"{folder}: holds {holds}")
    if names:
        message = f"{folder}: skipped as hidden, duplicate or of another format: {listed}"
        warnings.warn(message, CorefnnWarning, stacklevel=3)
    return [path for path in found if path in chosen]


def _is_hidden(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name in _BOOKKEEPING


def _walk(folder: Path, root: Path, entered: set[Path]) -> Iterator[Path]:
    """The files under a folder, and the folders that aren't to be entered."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise CorefnnError(f"{folder}: {error.strerror}") from error
    later_passes = [name for name in ace.PASSES if (folder / name).is_dir()][1:]
    for path in paths:
        if (
            not path.is_dir()
            or _is_hidden(path)
            or path.name in later_passes
            or (target := path.resolve()) in entered
            or (path.is_symlink() and _is_met_anyway(target, root))
        ):
            yield path
        else:
            entered.add(target)
            yield from _walk(path, root, entered)


def _is_met_anyway(target: Path, root: Path) -> bool:
    return target.is_relative_to(root) and not any(map(_is_hidden, map(Path, target.relative_to(root).parts)))
