"""Which files a path stands for, and the format that each one's name tells."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import ace

_EXTENSIONS = {
    "text": r"txt|text|md",
    "jsonl": r"jsonl|jsonlines|ndjson|json",
    "conll": r"(\w+_)?conll",
    "conllu": r"conllu",
    "gap": r"tsv",
    "ace": r"apf\.xml|sgm\.tmx\.rdc\.xml",
}
_PATTERNS = {name: re.compile(rf"\.({pattern})(\.gz)?$", re.IGNORECASE) for name, pattern in _EXTENSIONS.items()}


def format_of(path: str | Path) -> str:
    """The format that a file's extension tells. Standard input and names without one are text."""
    if format := _told_format(Path(path)):
        return format
    if not Path(Path(path).name.lower().removesuffix(".gz")).suffix:
        return "text"
    raise CorefnnError(f"{path}: the extension doesn't tell the format; pass --from {'|'.join(_EXTENSIONS)}")


def bare_name(path: Path) -> str:
    """The path without the extensions that tell its format."""
    format = _told_format(path)
    return _PATTERNS[format].sub("", path.as_posix()) if format else path.as_posix().removesuffix(".gz")


def files_in(folder: Path, format: str | None) -> list[Path]:
    """The files to read, in order. A warning names the others."""
    files: list[Path] = []
    skipped: list[Path] = []
    for path in _walk(folder, frozenset()):
        told = _told_format(path)
        is_known = told == "ace" if format == "ace" else bool(format or told)
        (files if is_known and path.is_file() and not path.name.startswith(".") else skipped).append(path)
    texts = {ace.text_file(path) for path in files if _told_format(path) == "ace"}
    names = [str(path.relative_to(folder)) for path in skipped if path not in texts]
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
    if not files:
        found = f"no file with a known extension, only {listed}; pass --from" if names else "no files"
        raise CorefnnError(f"{folder}: holds {found}")
    if names:
        message = f"{folder}: skipped as hidden, duplicate or of no known format: {listed}"
        warnings.warn(message, CorefnnWarning, stacklevel=3)
    return files


def _told_format(path: Path) -> str | None:
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(path.name)), None)


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """The files under a folder, and the folders that aren't to be entered."""
    above |= {folder.resolve()}
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise CorefnnError(f"{folder}: {error.strerror}") from error
    later_passes = [name for name in ace.PASSES if (folder / name).is_dir()][1:]
    for path in paths:
        if path.is_dir() and not (path.name.startswith(".") or path.name in later_passes or path.resolve() in above):
            yield from _walk(path, above)
        else:
            yield path
