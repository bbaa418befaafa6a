"""A conversation's memory as versioned JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from corefnn.conversation.memory import Memory
from corefnn.errors import CorefnnError

VERSION_KEY, VERSION = "conversation_version", 1
_MEMORY = TypeAdapter(Memory)


def to_record(memory: Memory, format: str | None) -> dict[str, Any]:
    record = _MEMORY.dump_python(memory, mode="json")
    # A list, because their order matters and some stores sort an object's keys.
    known = [{"id": int(id), **fields} for id, fields in record["known"].items()]
    return {VERSION_KEY: VERSION, "format": format, **record, "known": known}


def restore(saved: str | Path | Mapping[str, Any]) -> tuple[Memory, str | None]:
    """The memory and the turns' format, from a record or its file."""
    place, record = (str(saved), _read(Path(saved))) if isinstance(saved, str | Path) else ("the record", saved)
    if not (isinstance(record, Mapping) and type(record.get(VERSION_KEY)) is int):
        raise CorefnnError(f"{place}: is not a saved conversation: it has no {VERSION_KEY!r}")
    if record[VERSION_KEY] > VERSION:
        raise CorefnnError(f"{place}: was saved in the newer format {record[VERSION_KEY]}: upgrade corefnn")
    try:
        fields = {name: record[name] for name in ("turns", "next_id", "recent")}
        known = {item["id"]: item for item in record["known"]}
        return _MEMORY.validate_python(fields | {"known": known}), record["format"]
    except ValidationError as error:
        fault = error.errors()[0]
        raise CorefnnError(f"{place}: damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except KeyError as error:
        raise CorefnnError(f"{place}: damaged: {error} is missing") from None
    except TypeError:
        raise CorefnnError(f"{place}: damaged: 'known' must be a list of objects") from None


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise CorefnnError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise CorefnnError(f"{path}: is not a saved conversation: {error}") from None
