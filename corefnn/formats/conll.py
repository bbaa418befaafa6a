"""CoNLL-2012: one word on each line, with coreference brackets in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from corefnn.document import Document, Entity, Span
from corefnn.errors import CorefnnError
from corefnn.formats.building import Source, TextBuilder, annotate, brief, speaker_name
from corefnn.formats.inputs import Input
from corefnn.formats.writing import (
    Bracket,
    Losses,
    bracket_cells,
    note_ungrouped,
    one_line,
    sentence_ranges,
    token_speakers,
    tokenized,
)

_BEGIN = re.compile(r"#\s*begin\s+document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end\s+document\b", re.IGNORECASE)
_PART = re.compile(r";\s*(?:part\s+(\d{1,9}))?$", re.IGNORECASE)
_TABBED = re.compile(r"[^\t]*\t\d+\t\d+\t[^\t]+\t")
_CELL = re.compile(r"[^ \t]+")
_BRACKETS = re.compile(r"(?:\|?(?:\(\w++\)?|\w++\)))++")
_BRACKET = re.compile(r"(\(?)(\w+)(\)?)")
_BLANKS = ("-", "_", "*", "")
_WORD, _SPEAKER = 3, 9


@dataclass(frozen=True)
class ConllSource(Source):
    lines: tuple[str, ...] = ()
    rows: tuple[tuple[int, int], ...] = ()
    """Each token's line, and where in it the coreference column starts."""


def read(file: Input) -> Iterator[Document]:
    lines = file.lines()
    for number, line in lines:
        if begin := _BEGIN.match(line.strip()):
            yield _read_document(TextBuilder(_id(begin[1]) or file.name, f"{file}:{number}"), line, lines, file)
        elif line.strip() and not line.lstrip().startswith("#"):
            raise CorefnnError(f"{file}:{number}: expected '#begin document'; for CoNLL-U, pass --from conllu")


def _id(title: str) -> str:
    """``(name); part 002`` gives ``name_2``. Part 0 gives the name alone, as other formats have it."""
    name, part = title.strip(), 0
    if match := _PART.search(name):
        name, part = name[: match.start()].strip(), int(match[1] or 0)
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{part}" if part else name


def _read_document(builder: TextBuilder, header: str, lines: Iterator[tuple[int, str]], file: Input) -> Document:
    kept, rows = [header], []
    spans: dict[str, list[Span]] = {}
    opened: dict[str, list[tuple[int, int]]] = defaultdict(list)  # each bracket's character and line
    starts_sentence, has_more_columns = True, False
    for number, line in lines:
        kept.append(line)
        content = line.strip()
        if not content:
            starts_sentence = True
        elif _END.match(content):
            break
        elif _BEGIN.match(content):
            raise CorefnnError(f"{file}:{number}: a document begins before the last one's '#end document'")
        elif not content.startswith("#"):
            cells, brackets, column = _split(line)
            if not cells or not (brackets in _BLANKS or _BRACKETS.fullmatch(brackets)):
                raise CorefnnError(
                    f"{file}:{number}: expected a word's columns and then '-' or brackets such as (1)|2), "
                    f"but the line ends in {brief(brackets)}"
                )
            speaker = speaker_name(cells[_SPEAKER]) if len(cells) > _SPEAKER else None
            builder.add(cells[min(_WORD, len(cells) - 1)] or "_", None, speaker, starts_sentence)
            rows.append((len(kept) - 1, column))
            starts_sentence = False
            has_more_columns = has_more_columns or any(cell not in (*_BLANKS, speaker) for cell in cells[4:])
            start, end = builder.tokens[-1]
            for opens, label, closes in () if brackets in _BLANKS else _BRACKET.findall(brackets):
                if opens:
                    spans.setdefault(label, [])
                    opened[label].append((start, number))
                if closes:
                    if not opened[label]:
                        raise CorefnnError(f"{file}:{number}: entity {label} is closed but was never opened")
                    spans[label].append((opened[label].pop()[0], end))
    else:
        raise CorefnnError(f"{builder.origin}: the document has no '#end document'; is the file cut short?")
    for label, stack in opened.items():
        if stack:
            raise CorefnnError(f"{file}:{stack[0][1]}: entity {label} is opened but never closed")

    document = builder.document()
    entities = [Entity(tuple(document.mention(*span) for span in spans[label]), id=label) for label in spans]
    document = annotate(document, entities)
    extras = "CoNLL-2012's other columns" if has_more_columns else ""
    return replace(document, source=ConllSource(document.tokens, document.entities, extras, tuple(kept), tuple(rows)))


def _split(line: str) -> tuple[list[str], str, int]:
    """The cells before the coreference column, that column, and where in the line it starts."""
    content = line.rstrip()
    # Only tabs can set off an empty cell, or a word with a space in it.
    cells = [cell.strip() for cell in content.split("\t")] if _TABBED.match(content) else _CELL.findall(content)
    ends_at_word = len(cells) == _WORD + 1 and cells[1].isdecimal() and cells[2].isdecimal()
    if ends_at_word or (cells[-1] == "_" and line.endswith("\t")):  # LitBank leaves the column empty.
        return cells, "", len(line)
    return cells[:-1], cells[-1], len(content) - len(cells[-1])


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        source = document.source
        if isinstance(source, ConllSource) and source.tokens == document.tokens:
            lines = list(source.lines)
            if document.entities != source.entities:
                cells = _coreference_column(document, losses)
                for (index, column), cell in zip(source.rows, cells, strict=True):
                    before = lines[index][:column]
                    lines[index] = before + cell if before[-1] in " \t" else f"{before}\t{cell}"
        else:
            losses.add_extras(document)
            lines = list(_new_lines(tokenized(document), losses))
        yield "\n".join(lines) + "\n"


def _new_lines(document: Document, losses: Losses) -> Iterator[str]:
    """The shared task's twelve columns, with blanks for what isn't known."""
    name = _cell(document.id.lstrip("# \t\r\n"))
    words, speakers, brackets = (document.words, token_speakers(document), _coreference_column(document, losses))
    if any(_cell(word) != word for word in words):
        losses.add("spaces inside words, which become '_'", document)
    yield f"#begin document ({one_line(document.id)}); part 000"
    for sentence in sentence_ranges(document):
        for number, index in enumerate(sentence):
            word, speaker = _cell(words[index]), _cell(speakers[index] or "")
            yield f"{name}\t0\t{number}\t{word}\t-\t-\t-\t-\t-\t{speaker}\t*\t{brackets[index]}"
        yield ""
    yield "#end document"


def _cell(text: str) -> str:
    return "_".join(text.split()) or "-"


def _coreference_column(document: Document, losses: Losses) -> list[str]:
    note_ungrouped(document, losses)
    brackets = []
    for number, entity in enumerate(document.entities or ()):
        if entity.type:
            losses.add("entity types", document)
        for mention in entity.mentions:
            first, end = document.token_span(mention.start, mention.end)
            if mention.gaps:
                losses.add("the gaps in discontinuous mentions", document)
            if mention.empty_nodes or end <= first:
                losses.add("empty nodes, and mentions with no words", document)
            if end > first:
                brackets.append(Bracket(first, end - 1, str(number)))
    cells = bracket_cells(brackets, document, losses)
    return ["|".join(cells.get(index, "-")) for index in range(len(document.tokens or ()))]
