"""Reading and writing documents in every format."""

from corefnn.formats.building import from_words
from corefnn.formats.inputs import BadRecord
from corefnn.formats.readers import READERS, format_of, read
from corefnn.formats.records import from_record, to_record
from corefnn.formats.text import with_text_format
from corefnn.formats.writers import WRITERS, write

__all__ = [
    "READERS",
    "WRITERS",
    "BadRecord",
    "format_of",
    "from_record",
    "from_words",
    "read",
    "to_record",
    "with_text_format",
    "write",
]
