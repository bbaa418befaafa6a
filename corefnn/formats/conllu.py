"""Reading CoNLL-U, with coreference as CorefUD and GUM annotate it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import corefud
from corefnn.formats.building import Source, TextBuilder, annotate, brief, speaker_name
from corefnn.formats.corefud import Node, attribute, read_groups
from corefnn.formats.inputs import Input

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
STANDARD_DECLARATION = "-".join(corefud.STANDARD_FIELDS)
ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_SPACES = {escape: space for space, escape in ESCAPES.items()}


@dataclass(frozen=True)
class ConlluSource(Source):
    lines: tuple[str, ...] = ()
    declaration: str | None = None
    """The ``global.Entity`` in force."""


def read(file: Input) -> Iterator[Document]:
    parser = _Parser(file.name, str(file), 1, None)
    for number, line in file.lines():
        line = line.strip(" \t")
        key, value = comment(line)
        if key in NEW_DOCUMENT:
            if parser.nodes or parser.is_named:
                # Comments that came just ahead of this one are the new document's too.
                early = parser.take_trailing_comments()
                yield parser.document()
                parser = _Parser(f"{file.name}-{parser.ordinal + 1}", str(file), number, parser)
                for earlier in early:
                    parser.add(number, earlier)
            parser.is_named = True
            parser.builder.id = value or parser.builder.id
        if line:
            parser.add(number, line)
    if parser.nodes or parser.is_named:
        yield parser.document()


def comment(line: str) -> tuple[str, str]:
    """A comment line's key, in lower case, and its value."""
    if not line.startswith("#"):
        return "", ""
    key, _, value = line[1:].partition("=")
    return " ".join(key.lower().split()), value.strip()


class _Parser:
    """Reads one document. Sentences start where the numbering does, so blank lines don't matter."""

    def __init__(self, id: str, file: str, line: int, previous: "_Parser | None") -> None:
        self.file = file
        self.builder = TextBuilder(id, f"{file}:{line}")
        self.ordinal: int = previous.ordinal + 1 if previous else 1
        self.declaration: str | None = previous.declaration if previous else None
        self.is_named = False
        self.lines: list[str] = []
        self.nodes: list[Node] = []
        self._comments: list[str] = []
        self._genre: str | None = None
        self._sentence = self._words = 0
        self._speaker: str | None = None
        self._space: str | None = None  # what comes before the next word; None for the usual
        self._multiword: list[str] | None = None
        self._token_end = 0  # the number of the multiword token's last word
        self._unplaced: list[Node] = []

    def add(self, number: int, line: str) -> None:
        if line.startswith("#"):
            self._comments.append(line)
            return
        cells = line.split("\t")
        if len(cells) != 10:
            cells = line.split()
        if len(cells) != 10:
            raise CorefnnError(f"{self.file}:{number}: expected 10 tab-separated columns, found {len(cells)}")
        cells = [cell.strip(" ") or "_" for cell in cells]
        if not (id := _ID.fullmatch(cells[0])):
            raise CorefnnError(f"{self.file}:{number}: expected a word's number, not {brief(cells[0])}")
        words_before = int(id[1]) - (id[2] != ".")
        if not self._sentence or (words_before == 0 and self._words):
            self._start_sentence(number)
        if words_before != self._words:
            raise CorefnnError(f"{self.file}:{number}: expected word {self._words + 1}, found {cells[0]}")
        self.lines.append("\t".join(cells))
        if id[2] == "-":
            self._multiword, self._token_end = cells, int(id[3])
            return
        self._words += id[2] is None
        self.nodes.append(Node(number, self._sentence, cells, (0, 0)))
        self._unplaced.append(self.nodes[-1])
        if self._words >= self._token_end:
            self._place_token()

    def _start_sentence(self, number: int) -> None:
        self._place_token()
        comments = dict(map(comment, self._comments))
        self.lines += [""] * bool(self.lines) + self._comments
        self._comments = []
        self._sentence, self._words = self._sentence + 1, 0
        self._speaker = speaker_name(comments.get("speaker"))
        self._genre = comments.get("meta::genre") or self._genre
        self.declaration = comments.get("global.entity") or self.declaration
        if self.declaration and "eid" not in corefud.parse_fields(self.declaration):
            raise CorefnnError(f"{self.file}:{number}: the global.Entity above names no eid or GRP field")
        if self.builder.tokens and not self._space and ("newpar" in comments or "newpar id" in comments):
            self._space = "\n"

    def _place_token(self) -> None:
        """Put the last token's words in the text."""
        words = [node for node in self._unplaced if "." not in node.cells[0]]
        token = self._multiword or (words[0].cells if words else None)
        # Words that don't spell their token, as "de el" doesn't spell "del", are written out apart.
        inner_space = "" if token and "".join(word.cells[1] for word in words) == token[1] else " "
        for node in self._unplaced:
            if "." in node.cells[0]:
                node.span = self.builder.length, self.builder.length
                continue
            if not self.builder.tokens:
                self._space = _unescape(attribute(node.cells[9], "SpacesBefore"))
            self.builder.add(node.cells[1], self._space, self._speaker, int(node.cells[0]) == 1)
            node.span, self._space = self.builder.tokens[-1], inner_space
        if token:
            is_joined = attribute(token[9], "SpaceAfter") == "No"
            self._space = "" if is_joined else _unescape(attribute(token[9], "SpacesAfter"))
        self._unplaced, self._multiword, self._token_end = [], None, 0

    def take_trailing_comments(self) -> list[str]:
        if not self.nodes:
            return []
        comments, self._comments = self._comments, []
        return comments

    def document(self) -> Document:
        self._place_token()
        document = self.builder.document(ending=self._space or "")
        declaration = self.declaration or dict(map(comment, self._comments)).get("global.entity")
        fields = corefud.parse_fields(declaration or STANDARD_DECLARATION)
        entities = corefud.read_entities(self.nodes, fields, document, self.file)
        if entities or declaration:
            document, self.declaration = annotate(document, entities), declaration or STANDARD_DECLARATION
            document = replace(document, groups=read_groups(self.nodes, document, self.file))
        has_syntax = any({node.cells[3], node.cells[7]} != {"_"} and not node.is_placeholder for node in self.nodes)
        extras = "CoNLL-U's other columns and comments" if has_syntax else ""
        source = ConlluSource(document.tokens, document.entities, extras, tuple(self.lines), self.declaration)
        return replace(document, genre=self._genre or document.genre, source=source)


def _unescape(spaces: str | None) -> str | None:
    if spaces is None:
        return None
    found = re.findall(r"\\[strn]|\\u[0-9a-fA-F]{4}|\s", spaces)
    characters = [_SPACES.get(item) or (chr(int(item[2:], 16)) if item[1:] else item) for item in found]
    return "".join(filter(str.isspace, characters))
