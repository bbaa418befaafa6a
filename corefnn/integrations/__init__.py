import json
from collections.abc import Container
from typing import Any

from corefnn.text.chunks import Chunk


def chunk_metadata(chunk: Chunk, taken: Container[str], *, flat: bool) -> dict[str, Any]:
    """Its original text, headings, entities and edits.

    Args:
        chunk: one of a result's.
        taken: the document's own keys, which stay. Ours then start with ``coref_``.
        flat: write lists as JSON, for a store that takes only strings and numbers.
    """
    return {
        f"coref_{key}" if key in taken else key: (
            json.dumps(value, ensure_ascii=False) if flat and isinstance(value, list) else value
        )
        for key, value in chunk.context().items()
    }
