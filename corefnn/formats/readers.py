"""From a path to its files, and from each file to its reader."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import ace, conll, conllu, gap, jsonl, text
from corefnn.formats.building import some_of
from corefnn.formats.documents import extraction, mail, pdf, word
from corefnn.formats.folders import choose_files
from corefnn.formats.inputs import BadRecord, Input, ReadOptions
from corefnn.formats.paths import bare_name, extension, told_format
from corefnn.formats.tables import TABLE_FORMATS, delimited, parquet
from corefnn.formats.text import TEXT_FORMATS

Reader = Callable[[Input], Iterator[Document]]

_OF_RECORDS: dict[str, Reader] = {
    "jsonl": jsonl.read,
    "json": jsonl.read_json,
    "csv": partial(delimited.read, format="csv"),
    "tsv": partial(delimited.read, format="tsv"),
    "parquet": parquet.read,
}
_OF_CORPORA: dict[str, Reader] = {"conll": conll.read, "conllu": conllu.read, "gap": gap.read, "ace": ace.read}
_EXTRACTED = {"eml": mail.extract, "docx": word.extract, "pdf": pdf.extract}
READERS: dict[str, Reader] = {
    **{name: partial(text.read, format=name) for name in TEXT_FORMATS},
    **{name: partial(extraction.read, extract=extract) for name, extract in _EXTRACTED.items()},
    **_OF_RECORDS,
    **_OF_CORPORA,
}

# With one of these formats named, a folder's files of any other extension are left out.
_EXTENSIONS_IN_FOLDERS = {
    **{name: {name} for name in (*TABLE_FORMATS, "html", "docx", "pdf", "vtt", "srt", "ace")},
    "json": {"jsonl"},
    "eml": {"eml", "text"},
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
    """The documents in a file or a folder, read as they are asked for.

    Args:
        path: A file, a folder, or ``-`` for standard input.
        format: One of `READERS`. By default each file's extension tells it.
        encoding: That of the files' text.
        text_field: The field of a record, or the column of a table, that holds the text.
        id_field: The one that holds the id.
        text_format: What the texts are written in: ``markdown``, ``html``, ``eml``, ``transcript``, ``vtt`` or ``srt``.
        as_key: Take ``clusters`` from a record that also has ``predicted_clusters``.
        on_error: Gets each bad record, and reading goes on. By default the first one raises an error.
    """
    for file in inputs_in(path, format, encoding, ReadOptions(text_field, id_field, text_format, as_key, on_error)):
        yield from read_file(file)


def inputs_in(
    path: str | Path,
    format: str | None,
    encoding: str,
    options: ReadOptions,
    is_own_output: Callable[[Path], bool] = lambda _: False,
) -> list[Input]:
    """The files that a path stands for. A folder's are left out where ``is_own_output`` says so."""
    if format is not None and format not in READERS:
        raise CorefnnError(f"can't read {format!r}: the formats are {', '.join(READERS)}")
    if str(path) == "-":
        return [Input(None, "stdin", encoding, options, format)]
    root = Path(path)
    if not str(path) or not root.exists():
        raise CorefnnError(f"{path}: no such file or folder")
    if not root.is_dir():
        return [Input(root, bare_name(Path(root.name)), encoding, options, format)]

    def is_wanted(file: Path) -> bool:
        told = told_format(file)
        if format in _EXTENSIONS_IN_FOLDERS:
            return told in _EXTENSIONS_IN_FOLDERS[format] or not (extension(file) or format == "ace")
        if format is None and told in TABLE_FORMATS and not options.text_field:
            return told == "tsv" and _is_gap(file, encoding)  # Other tables are as often about the data.
        return bool(format or told)

    advice = "pass --from" if format is None else f"name those that are {format} one by one"
    files = choose_files(root, is_wanted, advice)
    if own := dict.fromkeys(filter(is_own_output, files)):
        message = f"{root}: skipped as this command's own output: {some_of([file.relative_to(root) for file in own])}"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    names = {file: bare_name(file.relative_to(root)) for file in files if file not in own}
    # report.docx and report.pdf keep their extensions, so that their ids differ.
    counts = Counter(names.values())
    return [
        Input(file, name if counts[name] == 1 else file.relative_to(root).as_posix(), encoding, options, format)
        for file, name in names.items()
    ]


def read_file(file: Input) -> Iterator[Document]:
    format = file_format(file)
    if format in (*_OF_CORPORA, *_EXTRACTED) and file.options.text_format not in (None, format):
        raise CorefnnError(f"{file}: is {format}, whose text has no other format; leave out --text-format")
    return READERS[format](file)


def format_of(path: str | Path) -> str:
    """The format that a file's extension tells. Standard input and names without one are text.

    Args:
        path: It needn't exist. A ``.tsv`` file is GAP unless it has some other header.
    """
    path = Path(path)
    if told_format(path) == "tsv" and not path.is_file():
        return "gap"
    return file_format(Input(path, ""))


def file_format(file: Input) -> str:
    if file.format:
        return file.format
    if file.path is None or not extension(file.path):
        if file.options.text_field or file.options.id_field:
            raise CorefnnError(f"{file}: plain text has no fields; pass --from {'|'.join(_OF_RECORDS)}")
        return "text"
    told = told_format(file.path)
    if told is None:
        raise CorefnnError(f"{file}: the extension doesn't tell the format; pass --from {'|'.join(READERS)}")
    is_gap = told == "tsv" and not file.options.text_field and _is_gap(file.path, file.encoding)
    return "gap" if is_gap else told


def _is_gap(path: Path, encoding: str) -> bool:
    with suppress(CorefnnError):  # The file's reader will say what is wrong with it.
        return path.is_file() and gap.has_header(Input(path, "", encoding))
    return False
