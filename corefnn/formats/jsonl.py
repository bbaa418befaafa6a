"""JSON Lines: one record on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count

from corefnn.document import MAX_CHARACTERS, Document
from corefnn.errors import CorefnnError
from corefnn.formats.inputs import Input
from corefnn.formats.records import RecordSource, from_record, to_record
from corefnn.formats.writing import Losses

# Room for the longest text with all its words and entities.
_LONGEST_LINE = 30 * MAX_CHARACTERS
# JSON allows these bare, but terminals and line splitters act on them.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def read(file: Input) -> Iterator[Document]:
    ordinals = count(1)
    for number, line in file.lines(_LONGEST_LINE):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise CorefnnError(
                f"{file}:{number}: invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}; "
                "each line must hold one whole record"
            ) from error
        except (ValueError, RecursionError) as error:
            raise CorefnnError(
                f"{file}:{number}: the JSON has too long a number or too deep a nesting"
            ) from error
        yield from_record(record, f"{file.name}-{next(ordinals)}", f"{file}:{number}")


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        record = to_record(document)
        if not isinstance(document.source, RecordSource):
            losses.add_extras(document)
        if document.turns and "turns" not in record and "speakers" not in record:
            losses.add("speakers whose turns aren't whole lines", document)
        yield (
            _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(record, ensure_ascii=False))
            + "\n"
        )
