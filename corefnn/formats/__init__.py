"""Reading and writing documents in every format."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import ace, conll, conllu, conllu_writer, gap, jsonl, text
from corefnn.formats.building import from_words
from corefnn.formats.folders import choose_files
from corefnn.formats.inputs import Input
from corefnn.formats.jsonl import to_record
from corefnn.formats.paths import bare_name, format_of, told_format
from corefnn.formats.records import from_record
from corefnn.formats.text_formats import with_text_format
from corefnn.formats.writing import Losses
from corefnn.support.files import printable

__all__ = ["format_of", "from_record", "from_words", "read", "to_record", "with_text_format", "write"]

READERS = {
    "text": text.read,
    "jsonl": jsonl.read,
    "conll": conll.read,
    "conllu": conllu.read,
    "gap": gap.read,
    "ace": ace.read,
}
WRITERS = {"text": text.write, "jsonl": jsonl.write, "conll": conll.write, "conllu": conllu_writer.write}


def read(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Document]:
    """The documents in a file, a folder or standard input (``-``), read as they are asked for."""
    if format is not None and format not in READERS:
        raise CorefnnError(f"can't read {format!r}: the formats are {', '.join(READERS)}")
    if str(path) == "-":
        yield from READERS[format or "text"](Input(None, "stdin", encoding))
        return
    root = Path(path)
    if not str(path) or not root.exists():
        raise CorefnnError(f"{path}: no such file or folder")

    def is_wanted(file: Path) -> bool:
        return told_format(file) == "ace" if format == "ace" else bool(format or told_format(file) in READERS)

    folder, files = (root, choose_files(root, is_wanted)) if root.is_dir() else (root.parent, [root])
    for file in files:
        yield from READERS[format or format_of(file)](Input(file, bare_name(file.relative_to(folder)), encoding))


def write(documents: Iterable[Document], stream: TextIO, format: str) -> None:
    """Write the documents as they come, then warn of whatever the format couldn't hold."""
    if format not in WRITERS:
        raise CorefnnError(f"can't write {format!r}: the formats are {', '.join(WRITERS)}")
    losses, is_terminal = Losses(format), stream.isatty()
    for chunk in WRITERS[format](documents, losses):
        stream.write(printable(chunk) if is_terminal else chunk)
    losses.warn()
