"""Reads a config's corpora as examples. Corpora that annotate the same words share one, and one encoder pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.formats.conllu import ConlluSource
from corefnn.formats.gap import GapExample
from corefnn.trainers.data.sources import read_source
from corefnn.trainers.tuned.config import SchemeSource
from corefnn.tuned.labels import RELATIONS, TAGS, TYPES
from corefnn.tuned.passage import Passage, passage_of, with_tokens
from corefnn.tuned.spans import Spans, coordinations

_NEARLY_SAME = 2
"""How many words a quotation's ends may differ by between an annotator and our finder."""
_GENDERED = ("he", "him", "his", "she", "her", "hers")
_PERSONAL = (*_GENDERED, "i", "me", "my", "you", "your")


@dataclass(frozen=True)
class Annotation:
    """One corpus's answers. Spans are of words."""

    scheme: str
    entities: dict[Span, int]
    partial: bool = False
    """Whether it leaves mentions out or draws them by other rules, and so teaches links alone."""
    heads: dict[Span, int] = field(default_factory=dict)
    types: dict[Span, int] = field(default_factory=dict)
    speakers: dict[Span, int | None] = field(default_factory=dict)
    """The entity that says each of the passage's quotations, where that is known; None for what isn't speech."""

    def part(self, start: int, end: int) -> "Annotation":
        inside = {
            span: (span[0] - start, span[1] - start) for span in self.entities if start <= span[0] < span[1] <= end
        }
        return replace(
            self,
            entities={moved: self.entities[span] for span, moved in inside.items()},
            heads={moved: self.heads[span] - start for span, moved in inside.items() if span in self.heads},
            types={moved: self.types[span] for span, moved in inside.items() if span in self.types},
            speakers={(a - start, b - start): who for (a, b), who in self.speakers.items() if start <= a and b <= end},
        )


class Taught(NamedTuple):
    """A request for a teacher's answers."""

    teacher: str
    scheme: str


@dataclass(frozen=True)
class Example:
    passage: Passage
    annotations: list[Annotation]
    syntax: list[tuple[int, int]] | None = None
    """Each word's tag and relation, if a corpus has trees."""
    share: float = 1.0
    taught: list[Taught] = field(default_factory=list)
    original: Passage | None = None
    """The passage before it was varied, which is what a teacher reads."""

    def part(self, start: int, end: int) -> "Example":
        annotations = [annotation.part(start, end) for annotation in self.annotations]
        syntax = self.syntax and self.syntax[start:end]
        return replace(self, passage=self.passage.part(start, end), annotations=annotations, syntax=syntax)


def load_examples(sources: Sequence[SchemeSource], data: str) -> list[list[Example]]:
    """Each source's examples, less those whose words an earlier source has."""
    known: dict[tuple[str, ...], Example] = {}
    groups: list[list[Example]] = []
    for source in sources:
        phrases = _phrases(source, data)
        own = []
        for given in read_source(source, data):
            document = with_tokens(given)
            passage = passage_of(document, own_spacing=given.tokens is None)
            if not (example := known.get(tuple(passage.words))):
                example = Example(passage, [], _syntax(document), source.share)
                own += [example] if len(passage) else []
            if source.teacher:
                example.taught.append(Taught(source.teacher, str(source.scheme)))
                continue
            if document.entities is None:
                raise CorefnnError(f"{document.place} has no annotated entities to learn from")
            annotation = _annotation(document, passage, source)
            if source.phrases:
                if document.id not in phrases or phrases[document.id].words != document.words:
                    raise CorefnnError(f"{document.place}: {source.phrases} has no document with its id and words")
                annotation = _with_singletons(annotation, _annotation(phrases[document.id], passage, source))
                annotation = _with_lists(annotation, example)
            example.annotations.append(annotation)
        known |= {tuple(example.passage.words): example for example in own}
        groups.append(own)
    return groups


def _phrases(source: SchemeSource, data: str) -> dict[str, Document]:
    documents = read_source(source.model_copy(update={"path": source.phrases}), data) if source.phrases else ()
    return {document.id: with_tokens(document) for document in documents}


def _annotation(document: Document, passage: Passage, source: SchemeSource) -> Annotation:
    entities, heads, types = {}, {}, {}
    for number, entity in enumerate(document.entities or ()):
        for mention in entity.mentions:
            span = document.token_span(mention.start, mention.end)
            if span[0] < span[1]:
                entities[span] = number
                if mention.head and span[0] <= (head := document.token_span(*mention.head)[0]) < span[1]:
                    heads[span] = head
                if entity.type in TYPES:
                    types[span] = TYPES.index(entity.type)
    is_gap = isinstance(document.source, GapExample)
    if is_gap:
        entities = _with_repeated_names(entities, passage)
    speakers = _quoted_speakers(document, passage) or _first_person_speakers(passage, entities)
    if not (types or is_gap or source.partial):
        types = _people(passage, entities)
    return Annotation(str(source.scheme), entities, source.partial or is_gap, heads, types, speakers)


def _with_singletons(annotation: Annotation, phrases: Annotation) -> Annotation:
    """Add the phrases that the scheme leaves out for being mentioned once, so that finding a mention is local."""
    taken = set(annotation.heads.values())
    added = [
        span for span in phrases.entities if span not in annotation.entities and phrases.heads.get(span) not in taken
    ]
    first = max(annotation.entities.values(), default=0) + 1
    entities = annotation.entities | {span: number for number, span in enumerate(added, first)}
    heads, types = (
        {span: value for span, value in values.items() if span in entities}
        for values in (phrases.heads | annotation.heads, phrases.types)
    )
    return replace(annotation, entities=entities, heads=heads, types=types)


def _with_lists(annotation: Annotation, example: Example) -> Annotation:
    """A corpus marks "Tom and Ida" only if it is referred to, which would teach that every list is."""
    if not (example.syntax and annotation.heads):
        return annotation
    edges = sorted(annotation.heads, key=lambda span: (span[0], -span[1]))
    start, end = np.array(edges).T
    spans = Spans(start, end, np.array([annotation.heads[span] for span in edges]), np.zeros(len(edges)))
    lists = coordinations(spans, example.passage.words, np.array(example.syntax)[:, 1])
    first = max(annotation.entities.values()) + 1
    return replace(
        annotation, entities={span: number for number, span in enumerate(lists, first)} | annotation.entities
    )


def _people(passage: Passage, entities: dict[Span, int]) -> dict[Span, int]:
    """The types that a corpus without any still shows: whoever is "he", "she" or "I" is a person."""
    people = {
        number
        for (start, end), number in entities.items()
        if end - start == 1 and passage.words[start].lower() in _PERSONAL
    }
    return {span: TYPES.index("person") for span, number in entities.items() if number in people}


def _with_repeated_names(entities: dict[Span, int], passage: Passage) -> dict[Span, int]:
    """GAP marks one occurrence of each name, and its others will do as well."""
    words = passage.words
    repeats = {
        (first, first + end - start): number
        for (start, end), number in entities.items()
        if words[start].lower() not in _GENDERED
        for first in range(len(words))
        if words[first : first + end - start] == words[start:end]
        # Part of a longer name may be a relative's.
        and not any(word[0].isupper() for word in words[max(first - 1, 0) : first] + words[first + end - start :][:1])
    }
    return repeats | entities


def _quoted_speakers(document: Document, passage: Passage) -> dict[Span, int | None]:
    """From a corpus that annotates speech. What it leaves unmarked isn't speech."""
    if document.quotations is None:
        return {}
    marked = {document.token_span(own.start, own.end): own.speaker for own in document.quotations}
    speakers: dict[Span, int | None] = {}
    for start, end in passage.quotations:
        around = [who for (a, b), who in marked.items() if a - _NEARLY_SAME <= start and end <= b + _NEARLY_SAME]
        if around and around[0] is not None:
            speakers[start, end] = around[0]
        elif not any(a < end and start < b for a, b in marked):
            speakers[start, end] = None
    return speakers


def _first_person_speakers(passage: Passage, entities: dict[Span, int]) -> dict[Span, int | None]:
    """A quotation is said by whoever its "I" is."""
    speakers: dict[Span, int | None] = {}
    for start, end in passage.quotations:
        selves = [word for word in range(start, end) if passage.words[word].lower() in ("i", "me", "my")]
        if found := [entities[word, word + 1] for word in selves if (word, word + 1) in entities]:
            speakers[start, end] = found[0]
    return speakers


def _syntax(document: Document) -> list[tuple[int, int]] | None:
    if not isinstance(document.source, ConlluSource):
        return None
    rows = [cells for line in document.source.lines if (cells := line.split("\t"))[0].isdecimal()]
    # Another tag set would teach that every word is "any other".
    if 2 * sum(cells[4] in TAGS for cells in rows) < len(rows):
        return None
    return [(_index(TAGS, cells[4]), _index(RELATIONS, cells[7], cells[7].partition(":")[0])) for cells in rows]


def _index(labels: tuple[str, ...], *names: str) -> int:
    return next((labels.index(name) for name in names if name in labels), 0)
