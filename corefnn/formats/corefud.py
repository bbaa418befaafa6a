"""CorefUD's ``Entity`` and ``SplitAnte`` attributes, which mark mentions and groups in the last column of CoNLL-U."""

import re
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from urllib.parse import quote, unquote

from corefnn.document import Document, Entity, Group, Mention, Span
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats.building import brief
from corefnn.formats.writing import Bracket, Losses, bracket_cells, note_ungrouped, stretches

Fields = tuple[str, ...]
"""What the hyphen-separated values in an opening bracket mean, as ``# global.Entity`` declares."""

STANDARD_FIELDS = ("eid", "etype", "head", "other")
_SYNONYMS = {"grp": "eid", "entity": "etype"}
_BRACKETS = re.compile(r"(?:\([^()]++\)?|[^()]++\))++")
_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")


@dataclass(slots=True)
class Node:
    """A word, or an empty node, whose span is empty."""

    line: int
    sentence: int
    cells: list[str]
    span: Span

    @property
    def name(self) -> str:
        """As ``Mention.empty_nodes`` has it: ``3:8.1`` is node 8.1 of the third sentence."""
        return f"{self.sentence}:{self.cells[0]}"

    @property
    def is_word(self) -> bool:
        return self.span[0] < self.span[1]

    @property
    def is_placeholder(self) -> bool:
        """Whether its tag and its relation are only there because the format demands some."""
        return self.cells[3] == "X" and self.cells[7] in ("root", "dep")


@dataclass
class _Draft:
    """A mention whose brackets are still being read."""

    line: int
    head: str
    parts: list[range] = field(default_factory=list)


def parse_fields(declaration: str) -> Fields:
    return tuple(_SYNONYMS.get(name, name) for name in declaration.lower().split("-"))


def attribute(misc: str, name: str) -> str | None:
    """One value from the last column."""
    if name not in misc:
        return None
    return next((item[len(name) + 1 :] for item in misc.split("|") if item.startswith(f"{name}=")), None)


def read_entities(nodes: Sequence[Node], fields: Fields, document: Document, file: str) -> list[Entity]:
    drafts: dict[str, list[_Draft]] = defaultdict(list)
    types: dict[str, str] = {}
    opened: dict[str, list[tuple[_Draft, int]]] = defaultdict(list)
    waiting: dict[str, list[_Draft]] = defaultdict(list)  # by the label of the part that comes next
    for index, node in enumerate(nodes):
        for opens, content, closes in _brackets(node, file):
            values = dict(zip(fields, content.split("-"), strict=False))
            label = values.get("eid", content)
            part = _PART.fullmatch(label)
            entity, number, total = (part[1], int(part[2]), int(part[3])) if part else (label, 1, 1)
            if opens:
                if number == 1:
                    drafts[entity].append(draft := _Draft(node.line, values.get("head", "")))
                elif waiting[label]:
                    draft = waiting[label].pop()
                else:
                    raise CorefnnError(f"{file}:{node.line}: {brief(label)} comes without the part before it")
                opened[label].append((draft, index))
                if values.get("etype"):
                    types.setdefault(entity, unquote(values["etype"]))
            if closes:
                if not opened[label]:
                    raise CorefnnError(f"{file}:{node.line}: entity {brief(label)} is closed but was never opened")
                draft, first = opened[label].pop()
                draft.parts.append(range(first, index + 1))
                if number < total:
                    waiting[f"{entity}[{number + 1}/{total}]"].append(draft)
    for label, stack in opened.items():
        if stack:
            raise CorefnnError(f"{file}:{stack[0][0].line}: entity {brief(label)} is opened but never closed")
    for label, unfinished in waiting.items():
        if unfinished:
            raise CorefnnError(f"{file}:{unfinished[0].line}: the mention's part {brief(label)} never comes")
    return [
        Entity(tuple(_mention(draft, nodes, document, file) for draft in group), type=types.get(id), id=id)
        for id, group in drafts.items()
    ]


def _brackets(node: Node, file: str) -> list[tuple[str, str, str]]:
    value = attribute(node.cells[9], "Entity")
    if not value:
        return []
    if not _BRACKETS.fullmatch(value):
        raise CorefnnError(f"{file}:{node.line}: expected brackets such as Entity=(e1)e2), not {brief(value)}")
    return _BRACKET.findall(value)


def _mention(draft: _Draft, nodes: Sequence[Node], document: Document, file: str) -> Mention:
    covered = [nodes[index] for part in draft.parts for index in part]
    if not draft.head:
        head = _tree_head(covered)
    elif draft.head.isdecimal() and len(draft.head) < 10 and 1 <= int(draft.head) <= len(covered):
        head = covered[int(draft.head) - 1]
    else:
        raise CorefnnError(
            f"{file}:{draft.line}: the head {brief(draft.head)} is not a number from 1 to {len(covered)}"
        )
    spans = [node.span for node in covered if node.is_word] or [covered[0].span]
    mention = document.mention(spans[0][0], spans[-1][1], head=head.span if head else None)
    if len(draft.parts) == 1 and covered[0].is_word and covered[-1].is_word:
        return mention
    gaps = tuple((a, b) for (_, a), (b, _) in pairwise(spans) if document.text[a:b].strip())
    # An empty node between two words goes without saying, so the mention equals a model's of those words.
    parts = stretches(replace(mention, gaps=gaps))
    empty = [node for node in covered if not node.is_word and not any(a < node.span[0] < b for a, b in parts)]
    return replace(mention, gaps=gaps, empty_nodes=tuple(node.name for node in empty))


def _tree_head(covered: list[Node]) -> Node | None:
    """The first word that depends on nothing inside the mention; None where there is no tree."""
    words = [node for node in covered if node.is_word] or covered[:1]
    if words[1:] and all(node.is_placeholder for node in words):
        return None
    inside = {node.cells[0] for node in words}
    roots = [node for node in words if node.cells[6] not in inside]
    if len(roots) > 1 and all(node.cells[6] in ("0", "_") for node in words):
        return None
    free = [node for node in roots if inside.isdisjoint(edge.split(":")[0] for edge in node.cells[8].split("|"))]
    candidates = free or roots
    return next((node for node in candidates if node.cells[3] != "PUNCT"), candidates[0] if roots else None)


def entity_values(
    nodes: Sequence[Node], fields: Fields, document: Document, labels: Iterator[str], losses: Losses
) -> dict[int, str]:
    """The ``Entity`` value of each node that has one, by the node's line."""
    note_ungrouped(document, losses)
    words = [index for index, node in enumerate(nodes) if node.is_word]
    empty = {node.name: index for index, node in enumerate(nodes) if not node.is_word}
    brackets = []
    for entity in document.entities or ():
        label = next(labels)
        if entity.type and "etype" not in fields:
            losses.add("entity types", document)
        for mention in entity.mentions:
            covered = {empty[name] for name in mention.empty_nodes if name in empty}
            if len(covered) < len(mention.empty_nodes):
                losses.add("empty nodes", document)
            for first, end in (document.token_span(*stretch) for stretch in stretches(mention)):
                if end > first:
                    covered.update(range(words[first], words[end - 1] + 1))
            rows = sorted(covered)
            if not rows or nodes[rows[0]].sentence != nodes[rows[-1]].sentence:
                losses.add("mentions that have no words or cross sentences", document)
                continue
            firsts = [row for row in rows if row - 1 not in covered]
            lasts = [row for row in rows if row + 1 not in covered]
            head = _head_number(mention, [nodes[row] for row in rows]) or ("1" if firsts[1:] else "")
            values = {"etype": quote(entity.type or "", safe=":").replace("-", "%2D"), "head": head}
            attributes = "".join(f"-{values.get(name, '')}" for name in fields[1:]).rstrip("-")
            for number, (first, last) in enumerate(zip(firsts, lasts, strict=True), 1):
                part = f"[{number}/{len(firsts)}]" if firsts[1:] else ""
                brackets.append(Bracket(first, last, label + part, attributes))
    return {nodes[row].line: "".join(cell) for row, cell in bracket_cells(brackets, document, losses).items()}


def _head_number(mention: Mention, covered: list[Node]) -> str:
    """Where the head is among the mention's nodes. Of a head of several words, the last one counts."""
    if mention.head is None:
        return ""
    spans = [node.span for node in covered]
    if mention.head in spans:
        return str(spans.index(mention.head) + 1)
    return str(max(1, bisect_left(spans, (mention.head[1], 0))))


def read_groups(nodes: Sequence[Node], document: Document, file: str) -> tuple[Group, ...] | None:
    """The split antecedents, or None if none are marked. ``SplitAnte=e1<e3,e2<e3`` says that e3 sums up e1 and e2."""
    entities = {entity.id: entity for entity in document.entities or ()}
    groups = []
    for node in nodes:
        value = attribute(node.cells[9], "SplitAnte") or attribute(node.cells[9], "Split") or ""
        parts_of = defaultdict(list)
        for link in filter(None, value.split(",")):
            part, _, whole = link.partition("<")
            parts_of[whole.partition(":")[0]].append(part)
        for whole, parts in parts_of.items():
            mention = _mention_at(node, entities.get(whole))
            if mention is None or not entities.keys() >= set(parts):
                message = f"{file}:{node.line}: ignoring SplitAnte={brief(value)}, which doesn't fit the entities"
                warnings.warn(message, CorefnnWarning, stacklevel=2)
                continue
            members = sorted({_nearest(entities[part], mention) for part in parts})
            groups.append(Group(mention.start, mention.end, tuple(members)))
    return tuple(groups) or None


def _mention_at(node: Node, entity: Entity | None) -> Mention | None:
    """The entity's mention that the word is in: of several, the one that starts last."""
    start, end = node.span
    around = [
        mention for mention in (entity.mentions if entity else ()) if mention.start <= start <= end <= mention.end
    ]
    return around[-1] if around else None


def _nearest(entity: Entity, anaphor: Mention) -> Span:
    """The entity's last mention before the anaphor, or its first if the anaphor comes before them all."""
    earlier = [mention for mention in entity.mentions if mention.start < anaphor.start]
    nearest = earlier[-1] if earlier else entity.mentions[0]
    return nearest.start, nearest.end
