"""Writing CoNLL-2012."""

from collections.abc import Iterable, Iterator

from corefnn.document import Document
from corefnn.formats.conll import ConllSource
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


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        source = document.source
        losses.add_speech(document)
        if isinstance(source, ConllSource) and source.tokens == document.tokens:
            lines = list(source.lines)
            if document.entities != source.entities:
                cells = _coreference_column(document, losses)
                for (index, column), cell in zip(source.rows, cells, strict=True):
                    before = lines[index][:column]
                    lines[index] = before + cell if before[-1] in " \t" else f"{before}\t{cell}"
        else:
            losses.add_extras(document)
            losses.add_markup(document)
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
