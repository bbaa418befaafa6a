"""Writing CoNLL-U, with coreference as CorefUD annotates it."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from corefnn.document import Document
from corefnn.formats import corefud
from corefnn.formats.conllu import ESCAPES, NEW_DOCUMENT, STANDARD_DECLARATION, ConlluSource, comment
from corefnn.formats.corefud import Node
from corefnn.formats.writing import Losses, note_ungrouped, one_line, sentence_ranges, token_speakers, tokenized

_ABOUT_ENTITIES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    # Other readers take one declaration, and one set of entity ids, for a whole file.
    declared: str | None = None
    labels = (f"e{number}" for number in count(1))
    first_file: str | None = None
    names: set[str] = set()
    for ordinal, document in enumerate(documents, 1):
        source = document.source
        if not (isinstance(source, ConlluSource) and source.tokens == document.tokens):
            losses.add_extras(document)
            losses.add_markup(document)
            document = tokenized(document)
            # Sentence ids must be unique in a file, though documents from several files may share an id.
            name = "_".join(document.id.replace("/", " ").split())
            source = ConlluSource(
                lines=tuple(_new_lines(document, f"{name}.{ordinal}" if name in names else name, losses))
            )
            names.add(name)
        lines = list(source.lines)
        if not lines:
            losses.add("documents with no words", document)
            continue
        is_unchanged = document.entities == source.entities
        is_kept = is_unchanged and (source.declaration is None or declared in (None, source.declaration))
        losses.add_speech(document, holds_groups=is_kept and source.entities is not None)
        file = document.origin.rpartition(":")[0] if is_kept else ""
        first_file = file if first_file is None else first_file
        if is_kept:
            note_ungrouped(document, losses)
            needs_declaration = declared is None and source.declaration is not None
            declared = declared or source.declaration
            if file != first_file and declared and declared.startswith("eid"):
                lines = [_with_prefixed_ids(line, f"d{ordinal}.") for line in lines]
        else:
            if is_unchanged:
                losses.add("mention attributes that the file's first document doesn't declare", document)
            if not (declared and corefud.parse_fields(declared)[0] == "eid"):
                declared = STANDARD_DECLARATION
            own_labels = (f"d{ordinal}.{label}" for label in labels) if first_file else labels
            lines = _with_entities(lines, document, declared, own_labels, losses)
            needs_declaration = True
        keys = [comment(line)[0] for line in lines]
        named_at = next((index for index, key in enumerate(keys) if key in NEW_DOCUMENT), -1)
        if needs_declaration and "global.entity" not in keys:
            lines.insert(named_at + 1, f"# global.Entity = {declared}")
        if named_at < 0 and (ordinal > 1 or not is_kept):
            lines.insert(0, f"# newdoc id = {one_line(document.id)}")
        yield "\n".join(lines) + "\n\n"


def _with_prefixed_ids(line: str, prefix: str) -> str:
    """The line with its entity ids set apart from those of any other file."""
    if line.startswith("#"):
        return line
    columns, tab, misc = line.rpartition("\t")
    items = misc.split("|")
    for index, item in enumerate(items):
        if item.startswith(_ABOUT_ENTITIES):
            before_id = r"(^Entity=|[()])(?=[^()])" if item.startswith("Entity=") else r"[=<,]"
            items[index] = re.sub(before_id, rf"\g<0>{prefix}", item)
    return columns + tab + "|".join(items)


def _with_entities(
    lines: list[str], document: Document, declaration: str, labels: Iterator[str], losses: Losses
) -> list[str]:
    """The lines with the document's entities, and without anything that spoke of the old ones."""
    lines = [line for line in lines if comment(line)[0] not in ("global.entity", "meta::saliententities")]
    lines = list(_with_zeros(lines, document))
    nodes, sentence, position, tokens = [], 1, 0, iter(document.tokens or ())
    for index, line in enumerate(lines):
        sentence += not line
        cells = line.split("\t")
        if line and not line.startswith("#") and "-" not in cells[0]:
            span = (position, position) if "." in cells[0] else next(tokens)
            nodes.append(Node(index, sentence, cells, span))
            position = span[1]
    values = corefud.entity_values(nodes, corefud.parse_fields(declaration), document, labels, losses)
    for node in nodes:
        misc = [item for item in node.cells[9].split("|") if item != "_" and not item.startswith(_ABOUT_ENTITIES)]
        if node.line in values:
            # Attributes are customarily in alphabetical order.
            misc.insert(sum(item < "Entity" for item in misc), f"Entity={values[node.line]}")
        lines[node.line] = "\t".join([*node.cells[:9], "|".join(misc) or "_"])
    return lines


def _with_zeros(lines: list[str], document: Document) -> Iterator[str]:
    """With an empty node for each dropped subject that has none. It depends on the next word, where we put them."""
    mentions = (mention for entity in document.entities or () for mention in entity.mentions)
    missing = {name for mention in mentions if mention.start == mention.end for name in mention.empty_nodes}
    sentence = 1
    for line in lines:
        sentence += not line
        number = line.partition("\t")[0].partition("-")[0]
        missing.discard(f"{sentence}:{number}")
        if number.isdecimal() and (name := f"{sentence}:{int(number) - 1}.1") in missing:
            missing.remove(name)
            yield f"{int(number) - 1}.1\t_\t_\tPRON\t_\t_\t_\t_\t{number}:nsubj\t_"
        yield line


def _new_lines(document: Document, name: str, losses: Losses) -> Iterator[str]:
    """The words with no syntax: each hangs from its sentence's first, since UD demands a tree with one root."""
    text, tokens, speakers = document.text, document.tokens or (), token_speakers(document)
    next_starts = [*(start for start, _ in tokens[1:]), len(text)]
    spaces = [_space(text[end:following]) for (_, end), following in zip(tokens, next_starts, strict=False)]
    for number, sentence in enumerate(sentence_ranges(document), 1):
        yield f"# newdoc id = {one_line(document.id)}" if number == 1 else ""
        if number == 1 and document.genre:
            yield f"# meta::genre = {one_line(document.genre)}"
        yield f"# sent_id = {name}-{number}"
        if speaker := speakers[sentence[0]]:
            yield f"# speaker = {one_line(speaker)}"
        if any(speakers[index] != speaker for index in sentence):
            losses.add("changes of speaker inside a mention", document)
        spaced = (text[slice(*tokens[index])] + spaces[index] for index in sentence)
        yield f"# text = {one_line(''.join(spaced))}"
        for word, index in enumerate(sentence, 1):
            (start, end), after, is_last = tokens[index], spaces[index], index + 1 == len(tokens)
            misc = [f"SpacesBefore={_escape(text[:start])}"] if index == 0 and text[:start].isspace() else []
            is_usual = not after if is_last else after == " " and speakers[index] == speakers[index + 1]
            if not is_usual:
                misc.append(f"SpacesAfter={_escape(after)}" if after else "SpaceAfter=No")
            head = "0\troot" if word == 1 else "1\tdep"
            yield f"{word}\t{one_line(text[start:end])}\t_\tX\t_\t_\t{head}\t_\t{'|'.join(misc) or '_'}"


def _space(gap: str) -> str:
    """What stands between two tokens. Where that is markup, which has no tokens, one space stands for it."""
    return gap if not gap.strip() else " " * any(map(str.isspace, gap))


def _escape(spaces: str) -> str:
    return "".join(ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in spaces if space.isspace())
