"""From a path to its files, and from each file to its reader."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import ace, conll, conllu, gap, jsonl, text
from corefnn.formats.folders import choose_files
from corefnn.formats.inputs import BadRecord, Choices, Input
from corefnn.formats.paths import bare_name, extension, told_format
from corefnn.formats.tables import TABLE_FORMATS, delimited, parquet
from corefnn.formats.text_formats import TEXT_FORMATS

Reader = Callable[[Input], Iterator[Document]]

_OF_RECORDS: dict[str, Reader] = {
    "jsonl": jsonl.read,
    "json": jsonl.read_json,
    "csv": partial(delimited.read, format="csv"),
    "tsv": partial(delimited.read, format="tsv"),
    "parquet": parquet.read,
}
_OF_CORPORA: dict[str, Reader] = {"conll": conll.read, "conllu": conllu.read, "gap": gap.read, "ace": ace.read}
READERS: dict[str, Reader] = {
    **{name: partial(text.read, format=name) for name in TEXT_FORMATS},
    **_OF_RECORDS,
    **_OF_CORPORA,
}

# With one of these formats named, a folder's files of any other extension are left out.
_EXTENSIONS_IN_FOLDERS = {
    **{name: {name} for name in (*TABLE_FORMATS, "vtt", "srt", "ace")},
    "json": {"jsonl"},
    "markdown": {"markdown", "text"},
    "transcript": {"markdown", "text"},
}


def read(
    path: str | Path,
    format: str | None = None,
    encoding: str = "utf-8",
    *,
    text_field: str | None = None,
    id_field: str | None = None,
    text_format: str | None = None,
    as_key: bool = False,
    on_error: Callable[[BadRecord], None] | None = None,
) -> Iterator[Document]:
    """The documents in a file, a folder or standard input (``-``), read as they are asked for.

    ``text_field`` and ``id_field`` name a record's fields or a table's columns, and ``text_format`` says that the
    texts are ``markdown``, a ``transcript``, ``vtt`` or ``srt``. ``as_key`` takes ``clusters`` from a record that also
    has ``predicted_clusters``. With ``on_error``, a bad record is passed to it and reading goes on.
    """
    for file in inputs_in(path, format, encoding, Choices(text_field, id_field, text_format, as_key, on_error)):
        yield from read_file(file, format)


def inputs_in(path: str | Path, format: str | None, encoding: str, choices: Choices) -> list[Input]:
    """The files that a path stands for."""
    if format is not None and format not in READERS:
        raise CorefnnError(f"can't read {format!r}: the formats are {', '.join(READERS)}")
    if str(path) == "-":
        return [Input(None, "stdin", encoding, choices)]
    root = Path(path)
    if not str(path) or not root.exists():
        raise CorefnnError(f"{path}: no such file or folder")
    if not root.is_dir():
        return [Input(root, bare_name(Path(root.name)), encoding, choices)]

    def is_wanted(file: Path) -> bool:
        told = told_format(file)
        if format in _EXTENSIONS_IN_FOLDERS:
            return told in _EXTENSIONS_IN_FOLDERS[format] or not (extension(file) or format == "ace")
        if format is None and told in TABLE_FORMATS and not choices.text_field:
            return told == "tsv" and _is_gap(file, encoding)  # Other tables are as often about the data.
        return bool(format or told)

    advice = "pass --from" if format is None else f"name those that are {format} one by one"
    files = choose_files(root, is_wanted, advice)
    return [Input(file, bare_name(file.relative_to(root)), encoding, choices) for file in files]


def read_file(file: Input, format: str | None) -> Iterator[Document]:
    format = format or file_format(file)
    if format in _OF_CORPORA and file.choices.text_format:
        raise CorefnnError(f"{file}: is {format}, whose text is all prose; leave out --text-format")
    return READERS[format](file)


def format_of(path: str | Path) -> str:
    """The format that a file's extension tells. Standard input and names without one are text.

    A ``.tsv`` file is GAP unless it has some other header.
    """
    path = Path(path)
    if told_format(path) == "tsv" and not path.is_file():
        return "gap"
    return file_format(Input(path, ""))


def file_format(file: Input) -> str:
    if file.path is None or not extension(file.path):
        if file.choices.text_field or file.choices.id_field:
            raise CorefnnError(f"{file}: plain text has no fields; pass --from {'|'.join(_OF_RECORDS)}")
        return "text"
    told = told_format(file.path)
    if told is None:
        raise CorefnnError(f"{file}: the extension doesn't tell the format; pass --from {'|'.join(READERS)}")
    is_gap = told == "tsv" and not file.choices.text_field and _is_gap(file.path, file.encoding)
    return "gap" if is_gap else told


def _is_gap(path: Path, encoding: str) -> bool:
    with suppress(CorefnnError):  # The file's reader will say what is wrong with it.
        return path.is_file() and gap.has_header(Input(path, "", encoding))
    return False
