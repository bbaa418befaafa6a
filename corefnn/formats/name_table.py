"""A user's table of names: CSV with the columns name, gender, class and same_as, of which only the first is needed."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from corefnn.document import Document
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import listing
from corefnn.formats.inputs import Input
from corefnn.text.names import declare, folded

_COLUMNS = ["name", "gender", "class", "same_as"]
_OTHER_HEADINGS = {"sex": "gender", "sameas": "same_as"}
_OTHER_GENDERS = {"m": "male", "man": "male", "he": "male", "f": "female", "woman": "female", "she": "female"}
_WORD = re.compile(r"\w+")


def read_names(path: Path, encoding: str = "utf-8") -> dict[str, dict[str, str]]:
    """Read the table. Commas, semicolons or tabs may separate its cells, and the header is optional."""
    rows = [(number, _cells(line)) for number, line in Input(path, path.name, encoding).lines(10_000)]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    columns = _COLUMNS
    for index, (number, cells) in enumerate(rows[:5]):
        if "name" in (header := [re.sub("[ -]", "_", cell.lower()) for cell in cells]):
            columns, rows = _columns(header, f"{path}:{number}"), rows[index + 1 :]
            break
    table: dict[str, dict[str, str]] = {}
    by_key: dict[str, object] = {}
    for number, cells in rows:
        row = dict(zip(columns, cells, strict=False))
        if len(cells) < 2 or not row.get("name") or any(cells[len(columns) :]):
            raise CorefnnError(f"{path}:{number}: expected a name, a comma and its gender, class or same_as")
        traits = {key: row[key] for key in _COLUMNS[1:] if row.get(key)}
        if "gender" in traits:
            traits["gender"] = _OTHER_GENDERS.get(traits["gender"].lower(), traits["gender"])
        try:
            meaning = set(declare({row["name"]: traits}).values())
        except CorefnnError as error:
            raise CorefnnError(f"{path}:{number}: {error}") from None
        if by_key.setdefault(folded(row["name"]), meaning) != meaning:
            raise CorefnnError(f"{path}:{number}: {row['name']!r} was already declared otherwise")
        table[row["name"]] = traits
    return table


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([re.sub("[;\t]", ",", line)], skipinitialspace=True), [])]


def _columns(header: list[str], place: str) -> list[str]:
    columns = []
    for heading in header:
        ours = _OTHER_HEADINGS.get(heading)
        columns.append(ours if ours and ours not in header else heading)
        if heading and heading not in _COLUMNS:
            action = f"taken for {ours!r}" if columns[-1] == ours else "ignored"
            message = f"{place}: the unknown column {heading!r} is {action}; the columns are {', '.join(_COLUMNS)}"
            warnings.warn(message, CorefnnWarning, stacklevel=3)
    return columns


def warning_of_unused(
    documents: Iterable[Document], names: Mapping[str, Mapping[str, str]], path: Path
) -> Iterator[Document]:
    """Pass the documents on, and then warn of the names that none of them has: they may be misspelt."""
    unused = {name: list(declare({name: traits})) for name, traits in names.items()}
    for document in documents:
        if unused:
            text = folded(document.text)
            words = set(_WORD.findall(text))
            unused = {name: keys for name, keys in unused.items() if not any(_occurs(key, text, words) for key in keys)}
        yield document
    if unused:
        warnings.warn(f"{path}: never found in the input: {listing(unused)}", CorefnnWarning, stacklevel=2)


def _occurs(key: str, text: str, words: set[str]) -> bool:
    if key.upper() == key:  # Scripts without capitals often have no spaces either, or attach their particles.
        return key in text or key.replace(" ", "") in text
    return (words.issuperset(_WORD.findall(key)) and key in text) or key.replace(" ", "") in words
