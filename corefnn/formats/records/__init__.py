"""Records: the dictionaries of JSON Lines, of JSON and of a table's rows."""

from corefnn.formats.records.reader import RecordReader, RecordSource, from_record
from corefnn.formats.records.writer import Rewritten, own_fields, record_parts, to_record

__all__ = ["RecordReader", "RecordSource", "Rewritten", "from_record", "own_fields", "record_parts", "to_record"]
