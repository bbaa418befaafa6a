"""CoNLL-U, with coreference as CorefUD and GUM annotate it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import corefud
from corefnn.formats.building import Source, TextBuilder, annotate, brief, speaker_name
from corefnn.formats.corefud import Node, attribute
from corefnn.formats.inputs import Input
from corefnn.formats.writing import Losses, one_line, sentence_ranges, token_speakers, tokenized

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_STANDARD_DECLARATION = "-".join(corefud.STANDARD_FIELDS)
_ABOUT_ENTITIES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_SPACES = {escape: space for space, escape in _ESCAPES.items()}


@dataclass(frozen=True)
class ConlluSource(Source):
    lines: tuple[str, ...] = ()
    declaration: str | None = None
    """The ``global.Entity`` in force."""


def read(file: Input) -> Iterator[Document]:
    parser = _Parser(file.name, str(file), 1, None)
    for number, line in file.lines():
        line = line.strip(" \t")
        key, value = _comment(line)
        if key in _NEW_DOCUMENT:
            if parser.nodes or parser.is_named:
                # Comments that came just ahead of this one are the new document's too.
                early = parser.take_trailing_comments()
                yield parser.document()
                parser = _Parser(f"{file.name}-{parser.ordinal + 1}", str(file), number, parser)
                for comment in early:
                    parser.add(number, comment)
            parser.is_named = True
            parser.builder.id = value or parser.builder.id
        if line:
            parser.add(number, line)
    if parser.nodes or parser.is_named:
        yield parser.document()


def _comment(line: str) -> tuple[str, str]:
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
        self._multiword: tuple[int, list[str]] = 0, []  # its last word's number, and its cells
        self._unspelled = ""  # what is left of the multiword token's form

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
            self._multiword, self._unspelled = (int(id[3]), cells), cells[1]
            return
        if id[2] is None:
            self._add_word(cells)
        span = (self.builder.length,) * 2 if id[2] else self.builder.tokens[-1]
        self.nodes.append(Node(number, self._sentence, cells, span))

    def _start_sentence(self, number: int) -> None:
        comments = dict(map(_comment, self._comments))
        self.lines += [""] * bool(self.lines) + self._comments
        self._comments = []
        self._sentence, self._words, self._multiword = self._sentence + 1, 0, (0, [])
        self._speaker = speaker_name(comments.get("speaker"))
        self._genre = comments.get("meta::genre") or self._genre
        self.declaration = comments.get("global.entity") or self.declaration
        if self.declaration and "eid" not in corefud.parse_fields(self.declaration):
            raise CorefnnError(f"{self.file}:{number}: the global.Entity above names no eid or GRP field")
        if self.builder.tokens and not self._space and ("newpar" in comments or "newpar id" in comments):
            self._space = "\n"

    def _add_word(self, cells: list[str]) -> None:
        self._words += 1
        form, misc = cells[1], cells[9]
        if not self.builder.tokens:
            self._space = _unescape(attribute(misc, "SpacesBefore"))
        self.builder.add(form, self._space, self._speaker, self._words == 1)
        last, multiword = self._multiword
        if self._words < last:
            # Words that don't spell their token, as "de el" doesn't spell "del", are written out apart.
            spells = self._unspelled.startswith(form) and self._unspelled != form
            self._unspelled = self._unspelled[len(form) :] if spells else ""
            self._space = "" if spells else " "
        else:
            misc = multiword[9] if self._words == last else misc
            self._space = "" if "SpaceAfter=No" in misc else _unescape(attribute(misc, "SpacesAfter"))

    def take_trailing_comments(self) -> list[str]:
        if not self.nodes:
            return []
        comments, self._comments = self._comments, []
        return comments

    def document(self) -> Document:
        document = self.builder.document(ending=self._space or "")
        declaration = self.declaration or dict(map(_comment, self._comments)).get("global.entity")
        fields = corefud.parse_fields(declaration or _STANDARD_DECLARATION)
        entities = corefud.read_entities(self.nodes, fields, document, self.file)
        if entities or declaration:
            document, self.declaration = annotate(document, entities), declaration or _STANDARD_DECLARATION
        has_syntax = any(node.cells[3] != "_" or node.cells[7] != "_" for node in self.nodes)
        extras = "CoNLL-U's other columns and comments" if has_syntax else ""
        source = ConlluSource(document.tokens, document.entities, extras, tuple(self.lines), self.declaration)
        return replace(document, genre=self._genre or document.genre, source=source)


def _unescape(spaces: str | None) -> str | None:
    if spaces is None:
        return None
    found = re.findall(r"\\[strn]|\\u[0-9a-fA-F]{4}|\s", spaces)
    characters = [_SPACES.get(item) or (chr(int(item[2:], 16)) if item[1:] else item) for item in found]
    return "".join(filter(str.isspace, characters))


def _escape(spaces: str) -> str:
    return "".join(_ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in spaces if space.isspace())


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    # Other readers take one declaration, and one set of entity ids, for a whole file.
    declared: str | None = None
    labels = (f"e{number}" for number in count(1))
    for ordinal, document in enumerate(documents):
        source = document.source
        if not (isinstance(source, ConlluSource) and source.tokens == document.tokens):
            losses.add_extras(document)
            document = tokenized(document)
            source = ConlluSource(lines=tuple(_new_lines(document, losses)))
        lines = list(source.lines)
        if not lines:
            losses.add("documents with no words", document)
            continue
        is_unchanged = document.entities == source.entities
        if is_unchanged and (source.declaration is None or declared in (None, source.declaration)):
            needs_declaration = declared is None and source.declaration is not None
            declared = declared or source.declaration
            if document.mentions and document.entities is None:
                losses.add("mentions that are in no entity", document)
        else:
            if is_unchanged:
                losses.add("mention attributes that the file's first document doesn't declare", document)
            if not (declared and corefud.parse_fields(declared)[0] == "eid"):
                declared = _STANDARD_DECLARATION
            lines = _with_entities(lines, document, corefud.parse_fields(declared), labels, losses)
            needs_declaration = True
        keys = [_comment(line)[0] for line in lines]
        named_at = next((index for index, key in enumerate(keys) if key in _NEW_DOCUMENT), -1)
        if needs_declaration and "global.entity" not in keys:
            lines.insert(named_at + 1, f"# global.Entity = {declared}")
        if named_at < 0 and (ordinal or not is_unchanged):
            lines.insert(0, f"# newdoc id = {one_line(document.id)}")
        yield "\n".join(lines) + "\n\n"


def _with_entities(
    lines: list[str], document: Document, fields: corefud.Fields, labels: Iterator[str], losses: Losses
) -> list[str]:
    """The lines with the document's entities, and without anything that spoke of the old ones."""
    lines = [line for line in lines if _comment(line)[0] not in ("global.entity", "meta::saliententities")]
    nodes, sentence, position, tokens = [], 1, 0, iter(document.tokens or ())
    for index, line in enumerate(lines):
        sentence += not line
        cells = line.split("\t")
        if line and not line.startswith("#") and "-" not in cells[0]:
            span = (position, position) if "." in cells[0] else next(tokens)
            nodes.append(Node(index, sentence, cells, span))
            position = span[1]
    values = corefud.entity_values(nodes, fields, document, labels, losses)
    for node in nodes:
        misc = [
            item for item in node.cells[9].split("|") if item != "_" and not item.startswith(_ABOUT_ENTITIES)
        ]
        if node.line in values:
            # Attributes are customarily in alphabetical order.
            misc.insert(sum(item < "Entity" for item in misc), f"Entity={values[node.line]}")
        lines[node.line] = "\t".join([*node.cells[:9], "|".join(misc) or "_"])
    return lines


def _new_lines(document: Document, losses: Losses) -> Iterator[str]:
    """The words with no syntax: each hangs from the root, since readers want some tree."""
    text, tokens, speakers = document.text, document.tokens or (), token_speakers(document)
    for number, sentence in enumerate(sentence_ranges(document), 1):
        yield f"# newdoc id = {one_line(document.id)}" if number == 1 else ""
        if number == 1 and document.genre:
            yield f"# meta::genre = {one_line(document.genre)}"
        yield f"# sent_id = {'_'.join(document.id.replace('/', ' ').split())}-{number}"
        if speaker := speakers[sentence[0]]:
            yield f"# speaker = {one_line(speaker)}"
        if any(speakers[index] != speaker for index in sentence):
            losses.add("changes of speaker inside a mention", document)
        yield f"# text = {one_line(text[tokens[sentence[0]][0] : tokens[sentence[-1]][1]])}"
        for word, index in enumerate(sentence, 1):
            start, end = tokens[index]
            is_last = index + 1 == len(tokens)
            after = text[end : len(text) if is_last else tokens[index + 1][0]]
            misc = [f"SpacesBefore={_escape(text[:start])}"] if index == 0 and start else []
            if after != " " or is_last or speakers[index] != speakers[index + 1]:
                misc.append(f"SpacesAfter={_escape(after)}" if after else "SpaceAfter=No")
            yield f"{word}\t{one_line(text[start:end])}\t_\t_\t_\t_\t0\t_\t_\t{'|'.join(misc) or '_'}"
