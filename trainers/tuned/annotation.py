"""A corpus's answers for one document, in words, with what they imply beyond what they state."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.formats.gap import GapExample
from corefnn.tuned.labels import TYPES
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import Spans, coordinations

Syntax = list[tuple[int, int]]
"""Each word's tag and relation."""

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
    zeros: set[int] | None = None
    """The verbs whose subjects are dropped, if the corpus marks them. Each is also a mention of one word."""
    repeated_only: bool = False
    """Whether an unmarked phrase may still be a mention, of something that is mentioned once."""
    reviewed: bool = False
    """Whether its mentions and links are right, and nothing is known of the others."""
    unlinked: frozenset[int] = frozenset()
    """The entities that have one mention in the whole document."""

    @property
    def spans(self) -> list[Span]:
        return list(self.entities)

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
            zeros=self.zeros and {verb - start for verb in self.zeros if start <= verb < end},
        )


def annotation_of(document: Document, passage: Passage, scheme: str, *, partial: bool) -> Annotation:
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
    if not (types or is_gap or partial):
        types = _people(passage, entities)
    annotation = Annotation(scheme, entities, partial or is_gap, heads, types, speakers)
    if not is_reviewed(document):
        return annotation
    unlinked = frozenset(number for number, count in Counter(entities.values()).items() if count == 1)
    return replace(annotation, partial=False, speakers={}, reviewed=True, unlinked=unlinked)


def is_reviewed(document: Document) -> bool:
    """Whether its record says ``"partial": true``: only the listed mentions and links were looked at."""
    return getattr(document.source, "record", {}).get("partial") is True


def with_singletons(annotation: Annotation, phrases: Annotation) -> Annotation:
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


def with_lists(annotation: Annotation, words: list[str], syntax: Syntax | None) -> Annotation:
    """A corpus marks "Tom and Ida" only if it is referred to, which would teach that every list is."""
    if not (syntax and annotation.heads):
        return annotation
    edges = sorted(annotation.heads, key=lambda span: (span[0], -span[1]))
    start, end = np.array(edges).T
    spans = Spans(start, end, np.array([annotation.heads[span] for span in edges]), np.zeros(len(edges)))
    lists = coordinations(spans, words, np.array(syntax)[:, 1])
    first = max(annotation.entities.values()) + 1
    return replace(
        annotation, entities={span: number for number, span in enumerate(lists, first)} | annotation.entities
    )


def with_zeros(annotation: Annotation, document: Document) -> Annotation:
    """From a record's ``zeros``: the word that each comes before, its verb, and its index in ``clusters``."""
    record = getattr(document.source, "record", {})
    if "zeros" not in record:
        return annotation
    try:
        numbers = [annotation.entities.get((cluster[0][0], cluster[0][1] + 1)) for cluster in record["clusters"]]
        subjects = {
            int(verb): None if index is None else numbers[index]
            for _, verb, index in record["zeros"]
            if verb is not None
        }
    except (TypeError, ValueError, LookupError):
        raise CorefnnError(
            f"{document.place}: each of 'zeros' must be a word, a verb and an index into 'clusters'"
        ) from None
    linked = {(verb, verb + 1): number for verb, number in subjects.items() if number is not None}
    return replace(annotation, entities=linked | annotation.entities, zeros=set(subjects))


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
