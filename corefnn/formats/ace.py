"""ACE 2003 and 2005: an XML annotation file whose offsets point into the ``.sgm`` file beside it."""

import html
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

from corefnn.document import Document, Entity, Span
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import Source, annotate, brief
from corefnn.formats.inputs import Input

PASSES = ("timex2norm", "adj", "fp2", "fp1")
"""ACE 2005's folders of the same documents, the most finished first."""

_GENRES = {"bc", "bn", "cts", "nw", "un", "wl", "bnews", "npaper", "nwire"}
_TAG = re.compile(r"<[^<>]*>")
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos);", re.IGNORECASE)


def text_file(annotation: Path) -> Path:
    """The ``.sgm`` file that an annotation file is about."""
    stem = re.sub(r"(\.apf|\.sgm\.tmx\.rdc)?\.xml(\.gz)?$", "", annotation.name, flags=re.IGNORECASE)
    paths = [annotation.with_name(stem + extension) for extension in (".sgm", ".SGM", ".sgm.gz")]
    return next((path for path in paths if path.exists()), paths[0])


class _Text:
    """The text without markup. ACE's offsets skip tags but count ``&amp;`` as five characters."""

    def __init__(self, markup: str) -> None:
        self.counted = _TAG.sub("", markup.replace("\r\n", "\n"))
        self.plain = _unescape(self.counted)
        escapes = list(_ESCAPE.finditer(self.counted))
        self._ends = [escape.end() for escape in escapes]
        self._saved = [0, *accumulate(len(escape[0]) - 1 for escape in escapes)]
        self.mismatches: list[str] = []

    def span(self, charseq: ElementTree.Element | None, place: str) -> Span:
        if charseq is None:
            raise CorefnnError(f"{place}: has no extent with a charseq")
        offsets = [(charseq.get(name.upper()) or charseq.findtext(name, "")).strip() for name in ("start", "end")]
        if not all(offset.isdecimal() and len(offset) < 10 for offset in offsets):
            raise CorefnnError(f"{place}: a charseq's start and end must be numbers, not {brief(offsets)}")
        first, last = map(int, offsets)
        start, end = (i - self._saved[bisect_right(self._ends, i)] for i in (first, last + 1))
        if not 0 <= start < end <= len(self.plain):
            raise CorefnnError(f"{place}: {first} to {last} is not a span of the {len(self.counted)} characters")
        quoted = _unescape(charseq.text or "").split()
        if quoted and quoted != self.plain[start:end].split():
            self.mismatches.append(f"{place}: quotes {brief(charseq.text)}, but is at {brief(self.plain[start:end])}")
        return start, end


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: html.unescape(match[0].lower()), text)


def read(file: Input) -> Iterator[Document]:
    if file.path is None:
        raise CorefnnError(f"{file}: ACE takes two files; name the annotation file or its folder")
    try:
        root = ElementTree.fromstring(file.text().lstrip())
    except ElementTree.ParseError as error:
        raise CorefnnError(f"{file}: invalid XML: {error}; for ACE, name the annotation file") from error
    if (element := root.find("document")) is None:
        raise CorefnnError(f"{file}: expected ACE's <source_file> with a <document> in it")
    text = _Text(Input(text_file(file.path), file.name, file.encoding).text())
    folders = [folder.name.lower() for folder in file.path.absolute().parents]
    genre = next((name for name in folders[:2] if name in _GENRES), None)
    document = Document(element.get("DOCID") or file.name, text.plain, genre=genre, origin=str(file))
    entities = [_entity(entity, document, text) for entity in element.findall("entity")]
    if text.mismatches:
        message = f"{text.mismatches[0]} ({len(text.mismatches)} mismatched in all)"
        warnings.warn(message, CorefnnWarning, stacklevel=2)
    yield replace(annotate(document, entities), source=Source(extras="ACE's annotation beyond entities"))


def _entity(element: ElementTree.Element, document: Document, text: _Text) -> Entity:
    mentions = []
    for mention in element.findall("entity_mention"):
        place = f"{document.origin}: mention {brief(mention.get('ID'))}"
        extent, head = text.span(mention.find("extent/charseq"), place), mention.find("head/charseq")
        mentions.append(document.mention(*extent, head=None if head is None else text.span(head, place)))
    type = (element.get("TYPE") or element.findtext("entity_type", "")).strip().lower()
    return Entity(tuple(mentions), type=type or None, id=element.get("ID"))
