"""The format that a file's name tells."""

import re
from pathlib import Path

_EXTENSIONS = {
    "text": r"txt|text",
    "markdown": r"md|markdown",
    "html": r"html?|xhtml",
    "eml": r"eml",
    "docx": r"docx",
    "pdf": r"pdf",
    "vtt": r"vtt",
    "srt": r"srt",
    "jsonl": r"jsonl|jsonlines|ndjson|json",
    "csv": r"csv",
    "tsv": r"tsv",
    "parquet": r"parquet|pq",
    "conll": r"(\w+_)?conll",
    "conllu": r"conllu",
    "ace": r"apf\.xml|sgm\.tmx\.rdc\.xml",
}
_PATTERNS = {name: re.compile(rf"\.({pattern})(\.gz)?$", re.IGNORECASE) for name, pattern in _EXTENSIONS.items()}


def told_format(path: Path) -> str | None:
    """The format that the extension tells, if it is a known one."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(path.name)), None)


def extension(path: Path) -> str:
    """The last extension before any ``.gz``, in lower case."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def bare_name(path: Path) -> str:
    """The path without the extensions that tell its format."""
    format = told_format(path)
    return _PATTERNS[format].sub("", path.as_posix()) if format else path.as_posix().removesuffix(".gz")
