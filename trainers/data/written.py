"""The written half of the everyday corpus: texts that a model wrote and labelled for this project."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from corefnn import formats
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import marked

FOLDER = Path(__file__).with_name("texts")
_ONE_FOR_DEV_IN = 10


def written(split: str) -> Iterator[Document]:
    """The texts of ``train`` or ``dev``.

    A text's split follows from its own words, so adding texts moves none. A twin goes with the puzzle before it.
    """
    if split not in ("train", "dev"):
        raise CorefnnError(f"{split}: the written texts are $written/train and $written/dev")
    is_dev = False
    for path in sorted(FOLDER.glob("*.txt")):
        for number, record in enumerate(marked.parse(path.read_text(encoding="utf-8"), str(path)), start=1):
            document = formats.from_record(record, f"{path.stem}-{number}")
            if document.genre != "twin":
                is_dev = zlib.crc32(document.text.encode()) % _ONE_FOR_DEV_IN == 0
            if is_dev == (split == "dev"):
                yield document
