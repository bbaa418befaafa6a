"""What the readers of e-mail, Word and PDF share: one document for each file, made of paragraphs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source, check_length, with_headings
from corefnn.formats.html import HtmlProse
from corefnn.formats.inputs import Input
from corefnn.text.prose import unmarked

LARGEST_FILE = 200_000_000
"""In bytes. Pictures and attachments count, though they aren't read."""


class UnreadableError(Exception):
    """Says what is wrong with a file, in words that follow its name."""


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """A heading's; 0 for any other paragraph."""
    quote_depth: int = 0


def read(file: Input, extract: Callable[[bytes, Input], Document]) -> Iterator[Document]:
    try:
        document = extract(file.content(LARGEST_FILE), file)
    except UnreadableError as error:
        file.reject(CorefnnError(f"{file}: {error}"), None, None)
    except CorefnnError as error:
        file.reject(error, None, None)
    else:
        yield document


def paragraphs_of_html(text: str) -> list[Paragraph]:
    page = HtmlProse(text, also_read=("pre", "sup", "tt"))  # What isn't extracted would be missing from the output.
    document, levels = Document("", text, markup=tuple(page.markup), text_format="html"), dict(page.headings)
    return [
        Paragraph(unmarked(document, *stretch), levels.get(stretch, 0), depth)
        for stretch, depth in zip(page.prose, page.quote_depths, strict=True)
    ]


def from_paragraphs(paragraphs: Iterable[Paragraph], file: Input, title: str | None) -> Document:
    """Their texts with blank lines between them."""
    texts, headings, start = [], [], 0
    for text, level, _ in paragraphs:
        texts.append(text.replace("\0", ""))
        headings += [((start, start + len(texts[-1])), level)] if level else []
        check_length(start := start + len(texts[-1]) + 2, file)
    document = Document(file.name, "\n\n".join(texts) + "\n" * bool(texts), origin=str(file), title=title)
    return replace(with_headings(document, headings), source=Source(fields={"title": title} if title else {}))
