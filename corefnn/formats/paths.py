"""The format that a file's name tells."""

import re
from pathlib import Path

from corefnn.errors import CorefnnError

_EXTENSIONS = {
    "text": r"txt|text|md",
    "jsonl": r"jsonl|jsonlines|ndjson|json",
    "conll": r"(\w+_)?conll",
    "conllu": r"conllu",
    "gap": r"tsv",
    "csv": r"csv",
    "parquet": r"parquet|pq",
    "ace": r"apf\.xml|sgm\.tmx\.rdc\.xml",
}
_PATTERNS = {name: re.compile(rf"\.({pattern})(\.gz)?$", re.IGNORECASE) for name, pattern in _EXTENSIONS.items()}


def format_of(path: str | Path) -> str:
    """The format that a file's extension tells. Standard input and names without one are text."""
    if format := told_format(Path(path)):
        return format
    if not Path(Path(path).name.lower().removesuffix(".gz")).suffix:
        return "text"
    raise CorefnnError(f"{path}: the extension doesn't tell the format; pass --from {'|'.join(_EXTENSIONS)}")


def bare_name(path: Path) -> str:
    """The path without the extensions that tell its format."""
    format = told_format(path)
    return _PATTERNS[format].sub("", path.as_posix()) if format else path.as_posix().removesuffix(".gz")


def told_format(path: Path) -> str | None:
    """The format that the extension tells, if it is a known one."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(path.name)), None)
