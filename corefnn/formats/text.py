"""Plain text: one document for each file."""

from collections.abc import Iterable, Iterator

from corefnn.document import Document
from corefnn.formats.inputs import Input
from corefnn.formats.writing import Losses


def read(file: Input) -> Iterator[Document]:
    yield Document(file.name, file.text(), origin=str(file))


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    """The texts as they are, with a blank line between them."""
    separator = ""
    for document in documents:
        if document.mentions or document.entities or document.turns:
            losses.add("annotation and speakers", document)
        losses.add_extras(document)
        yield separator + document.text
        separator = "\n" if document.text.endswith("\n") else "\n\n"
