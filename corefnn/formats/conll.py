"""Reading CoNLL-2012: one word on each line, with coreference brackets in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from corefnn.document import Document, Entity, Span
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source, TextBuilder, annotate, brief, speaker_name
from corefnn.formats.conll_columns import BLANKS, LABEL, SPEAKER, WORD, Row, split_row, word_column
from corefnn.formats.inputs import Input

_BEGIN = re.compile(r"#\s*begin\s+document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end\s+document\b", re.IGNORECASE)
_PART = re.compile(r";\s*(?:part\s+(\d{1,9}))?$", re.IGNORECASE)
_BRACKET = re.compile(rf"(\(?)({LABEL})(\)?)")
_TYPED_LABEL = re.compile(r"([a-z]+)-\d+(?:-.*)?")  # as GUM has them: person-1

Line = tuple[int, str]


@dataclass(frozen=True)
class ConllSource(Source):
    lines: tuple[str, ...] = ()
    rows: tuple[tuple[int, int], ...] = ()
    """Each token's line, and where in it the coreference column starts."""


def read(file: Input) -> Iterator[Document]:
    lines = file.lines()
    for number, line in lines:
        if begin := _BEGIN.match(line.strip()):
            builder = TextBuilder(_id(begin[1]) or file.name, f"{file}:{number}")
            yield _document(builder, _document_lines((number, line), lines, file), file)
        elif line.strip() not in ("", "null") and not line.lstrip().startswith("#"):  # WikiCoref has the nulls.
            raise CorefnnError(f"{file}:{number}: expected '#begin document'; for CoNLL-U, pass --from conllu")


def _id(title: str) -> str:
    """``(name); part 002`` gives ``name_2``. Part 0 gives the name alone, as other formats have it."""
    name, part = title.strip(), 0
    if match := _PART.search(name):
        name, part = name[: match.start()].strip(), int(match[1] or 0)
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{part}" if part else name


def _document_lines(header: Line, lines: Iterator[Line], file: Input) -> list[Line]:
    """A document's lines, from its ``#begin document`` to its ``#end document``."""
    kept = [header]
    for number, line in lines:
        kept.append((number, line))
        if _END.match(line.strip()):
            return kept
        if _BEGIN.match(line.strip()):
            raise CorefnnError(f"{file}:{number}: a document begins before the last one's '#end document'")
    raise CorefnnError(f"{file}:{header[0]}: the document has no '#end document'; is the file cut short?")


def _word_rows(lines: list[Line], file: Input) -> tuple[dict[int, Row], int]:
    """The rows that are words, by their places among the lines, and the column that the word is in."""
    rows = {index: split_row(line) for index, (_, line) in enumerate(lines[1:-1], 1) if line.strip()}
    plain = {index: row for index, row in rows.items() if not lines[index][1].lstrip().startswith("#")}
    for index, row in plain.items():
        if not row.is_well_formed:
            raise CorefnnError(
                f"{file}:{lines[index][0]}: expected a word's columns and then '-' or brackets such as (1)|2), "
                f"but the line ends in {brief(row.brackets)}"
            )
    column = word_column(list(plain.values()))
    if column is None:
        raise CorefnnError(
            f"{file}:{lines[min(plain)][0]}: it is unclear which column has the word; "
            "put the word's number before it, or leave only the word and the brackets"
        )
    if column > 0:
        return plain, column
    # Where rows begin with their words, a line that begins with # and is shaped like them is no comment.
    widths = {len(row.cells) for row in plain.values()} or {1}
    return {index: row for index, row in rows.items() if row.is_well_formed and len(row.cells) in widths}, column


def _document(builder: TextBuilder, lines: list[Line], file: Input) -> Document:
    rows, column = _word_rows(lines, file)
    starts_sentence, has_more_columns = True, False
    for index, (_, line) in enumerate(lines):
        starts_sentence = starts_sentence or not line.strip()
        if index in rows:
            cells = rows[index].cells
            speaker = speaker_name(cells[SPEAKER]) if column == WORD and len(cells) > SPEAKER else None
            builder.add(cells[column] or "_", None, speaker, starts_sentence)
            starts_sentence = False
            has_more_columns = has_more_columns or any(cell not in (*BLANKS, speaker) for cell in cells[column + 1 :])
    document = builder.document()
    document = annotate(document, _entities(document, [(lines[i][0], row.brackets) for i, row in rows.items()], file))
    extras = "CoNLL-2012's other columns" if has_more_columns else ""
    places = tuple((index, row.column) for index, row in rows.items())
    source = ConllSource(document.tokens, document.entities, extras, tuple(line for _, line in lines), places)
    return replace(document, source=source)


def _entities(document: Document, cells: list[Line], file: Input) -> Iterator[Entity]:
    """From each token's coreference cell, with its line's number."""
    spans: dict[str, list[Span]] = {}
    opened: dict[str, list[tuple[int, int]]] = defaultdict(list)  # each bracket's character and line
    for (start, end), (number, brackets) in zip(document.tokens or (), cells, strict=True):
        for opens, label, closes in () if brackets in BLANKS else _BRACKET.findall(brackets):
            if opens:
                spans.setdefault(label, [])
                opened[label].append((start, number))
            if closes:
                if not opened[label]:
                    raise CorefnnError(f"{file}:{number}: entity {label} is closed but was never opened")
                spans[label].append((opened[label].pop()[0], end))
    for label, stack in opened.items():
        if stack:
            raise CorefnnError(f"{file}:{stack[0][1]}: entity {label} is opened but never closed")
    for label, own in spans.items():
        typed = _TYPED_LABEL.fullmatch(label)
        yield Entity(tuple(document.mention(*span) for span in own), type=typed[1] if typed else None, id=label)
