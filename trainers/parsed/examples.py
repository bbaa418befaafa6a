"""Reads a config's documents and parses them, once: parses are cached, and load without spaCy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property

import torch
from torch import Tensor

from corefnn.document import Document, Span
from corefnn.engine import own_mentions
from corefnn.errors import CorefnnError
from corefnn.formats.gap import GapExample
from corefnn.parsed.cache import is_cached, keep
from corefnn.parsed.detectors import Detected
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.engine import tokenized
from corefnn.parsed.models.losses import UNKNOWN
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.system import System
from corefnn.support.batching import by_budget
from corefnn.support.files import cache_folder
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.sources import Source, read_source
from corefnn.trainers.validation import annotated_spans

_PARSE_VERSION = 1
"""Raise it whenever the same document would parse differently."""


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    """With the parse's tokens; its entities, if it has any, are the answers."""
    parse: Parse
    found: Detected | None = None
    """The mentions to learn from, where they are settled before training."""
    share: float = 1.0
    partial: bool = False
    """Whether the annotation leaves out mentions, as GAP's does, or draws them by other rules."""
    raw: bool = False
    """Whether it came with neither sentences nor speakers."""
    phrases: Mapping[Span, str | None] = field(default_factory=dict)
    """Every referring phrase's tokens and its entity's type, where a second annotation gives them."""

    @cached_property
    def gold_spans(self) -> dict[Span, int]:
        """Each annotated token span's entity."""
        spans = annotated_spans(self.document, self.document).items()
        return {span: number for span, number in spans if span[0] < span[1]}

    @property
    def given(self) -> Detected:
        return Detected.given(list(dict.fromkeys(own_mentions(self.document)[1])))

    def labels(self, found: Detected) -> list[int]:
        """An entity number per mention. A wrong mention is an entity of its own, or UNKNOWN if it may be right."""
        if not self.partial:
            wrong = len(self.document.entities or ())
            return [self.gold_spans.get(span, wrong + index) for index, span in enumerate(found.spans)]
        return [self._by_head.get(self.parse.head_and_coordination(*span), UNKNOWN) for span in found.spans]

    @cached_property
    def _by_head(self) -> dict[tuple[int, bool], int]:
        parse, answers = self.parse, dict(self.gold_spans)
        if isinstance(question := self.document.source, GapExample):  # a name's other occurrences will do too
            for name in question.names:
                first, last = self.document.token_span(name.start, name.end)
                for start in range(len(parse)):
                    if parse.words[start : start + last - first] == parse.words[first:last]:
                        answers.setdefault((start, start + last - first), answers[first, last])
        return {parse.head_and_coordination(*span): number for span, number in answers.items()}


def pack_labels(examples: Sequence[Example], found: Sequence[Detected], device: torch.device) -> Tensor:  # [M]
    """The entity labels of a batch's mentions. They are comparable only within a document."""
    labels = [label for example, mentions in zip(examples, found, strict=True) for label in example.labels(mentions)]
    return torch.tensor(labels, dtype=torch.long, device=device)


def load_examples(sources: Sequence[Source], data: str, pipeline: str) -> list[Example]:
    examples = []
    for source in sources:
        documents = read_source(source, data)
        parsed = zip(documents, cached_parses(documents, pipeline), strict=True)
        own = [
            Example(
                tokenized(document, parse),
                parse,
                None,
                source.share,
                source.partial or isinstance(document.source, GapExample),
                raw=document.sentences is None and not document.turns,
            )
            for document, parse in parsed
            if len(parse)
        ]
        examples += _with_phrases(own, source, data) if source.phrases else own
    return examples


def _with_phrases(examples: list[Example], source: Source, data: str) -> list[Example]:
    by_id = {d.id: d for d in read_source(source.model_copy(update={"path": source.phrases}), data)}
    joined = []
    for example in examples:
        other = by_id.get(example.document.id)
        if other is None or other.words != example.document.words:
            raise CorefnnError(f"{example.document.place}: {source.phrases} has no document with its id and words")
        phrases = {other.token_span(m.start, m.end): e.type for e in other.entities or () for m in e.mentions}
        joined.append(replace(example, phrases={span: type for span, type in phrases.items() if span[0] < span[1]}))
    return joined


def as_raw_text(examples: Sequence[Example], pipeline: str) -> list[Example]:
    """The same words with no speakers and with the parser's sentences, as most users' text comes."""
    bare = [replace(example.document, sentences=None, turns=()) for example in examples if not example.raw]
    parses = iter(cached_parses(bare, pipeline))
    return [example if example.raw else replace(example, parse=next(parses)) for example in examples]


def cached_parses(documents: Sequence[Document], pipeline: str) -> list[Parse]:
    folder = cache_folder() / "parses"
    paths = [
        folder / digest(_PARSE_VERSION, pipeline, d.text, d.tokens, d.sentences, list(map(astuple, d.turns)))
        for d in documents
    ]
    if missing := {path: document for path, document in zip(paths, documents, strict=True) if not is_cached(path)}:
        from corefnn.parsed.syntax.parser import Parser

        parser = Parser(pipeline)
        for batch in by_budget(missing, lambda path: len(missing[path].text), 40_000):
            for path, parse in zip(
                batch, parser([replace(missing[path], mentions=None) for path in batch]), strict=True
            ):
                keep(path, parse.to_bytes())
    return [Parse.load(path) for path in paths]


def in_batches(examples: Sequence[Example], tokens: int = 8000) -> Iterator[list[Example]]:
    return by_budget(examples, lambda example: len(example.parse), tokens)


def cache_encodings(system: System) -> None:
    """Have the system's frozen encoders keep their vectors on disk."""
    for module in system.modules():
        if isinstance(module, Encoder):
            module.cache = cache_folder() / "encodings"
