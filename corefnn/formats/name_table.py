"""A user's table of names: CSV with the columns name, gender and class, of which only the first is needed."""

import csv
import re
from pathlib import Path

from corefnn.errors import CorefnnError
from corefnn.formats.inputs import Input
from corefnn.text.names import declare

_COLUMNS = ["name", "gender", "class"]


def read_names(path: Path, encoding: str = "utf-8") -> dict[str, dict[str, str]]:
    """Read the table. Commas, semicolons or tabs may separate its cells, and the header is optional."""
    columns = _COLUMNS
    table: dict[str, dict[str, str]] = {}
    for number, line in Input(path, path.name, encoding).lines(10_000):
        cells = [cell.strip() for cell in next(csv.reader([re.sub("[;\t]", ",", line)], skipinitialspace=True), [])]
        if not any(cells):
            continue
        if "name" in (header := [cell.lower() for cell in cells]) and not table:
            columns = header
            continue
        row = dict(zip(columns, cells, strict=False))
        traits = {key: row[key] for key in _COLUMNS[1:] if row.get(key)}
        if len(cells) < 2 or not row.get("name"):
            raise CorefnnError(f"{path}:{number}: expected a name, a comma and its gender or class")
        if table.setdefault(row["name"], traits) != traits:
            raise CorefnnError(f"{path}:{number}: {row['name']!r} was already declared otherwise")
        try:
            declare({row["name"]: traits})
        except CorefnnError as error:
            raise CorefnnError(f"{path}:{number}: {error}") from None
    return table
