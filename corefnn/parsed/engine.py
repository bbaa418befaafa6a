"""The parsed engine: spaCy's parser, and then a `System`'s scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from corefnn.decoding.calibration import PARSED_EVIDENCE, Calibration
from corefnn.decoding.greedy import OwnLinks
from corefnn.discourse import TaggedText, addressees_of
from corefnn.discourse.profiles import ENTITY_TYPES, Profile
from corefnn.document import Document, Mention
from corefnn.engine import Request, own_mentions
from corefnn.explanation import Vote
from corefnn.parsed import explanation, storage
from corefnn.parsed.attributes import Mentions
from corefnn.parsed.detectors import Detected
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.system import LinkedMentions, System
from corefnn.pipeline import Pipeline, Scored
from corefnn.support.devices import choose_device
from corefnn.text.english.people import pronoun_gender
from corefnn.text.grammar import Gender, Kind, Number, SemanticClass
from corefnn.text.names import Name
from corefnn.text.wording import Phrase

if TYPE_CHECKING:
    from corefnn.parsed.syntax.parser import Parser


def load(folder: Path, device: str | torch.device | None) -> "ParsedEngine":
    chosen = choose_device(device)
    engine = ParsedEngine(storage.load(folder).to(chosen))
    _ = engine.parser  # so that a missing pipeline is reported now, and not at the first text
    return engine


class ParsedEngine(Pipeline):
    def __init__(self, system: System) -> None:
        self.system, self.decoder = system, OwnLinks()

    @cached_property
    def parser(self) -> "Parser":
        """Imported late, since training from cached parses needs no spaCy."""
        from corefnn.parsed.syntax.parser import Parser

        return Parser(self.system.design.pipeline)

    @property
    def on_gpu(self) -> bool:
        return self.system.device.type != "cpu"

    def score(self, requests: Sequence[Request]) -> Iterator[Scored]:
        # A system takes these two settings once for a whole batch.
        for _, run in groupby(requests, lambda request: (request.given, request.declared)):
            yield from self._score_alike(list(run))

    @torch.inference_mode()
    def votes(self, request: Request, index: int, antecedents: Sequence[Mention | None]) -> tuple[Vote, ...]:
        (parse,) = self._parse([request])
        found = [Detected.given(own_mentions(tokenized(request.document, parse))[1])] if request.given else None
        batch = self.system.prepare([parse], found, request.declared).batch
        return explanation.votes(self.system, parse, batch, index, antecedents)

    @torch.inference_mode()
    def _score_alike(self, requests: list[Request]) -> list[Scored]:
        given, declared = requests[0].given, requests[0].declared
        parses = self._parse(requests)
        documents = [tokenized(request.document, parse) for request, parse in zip(requests, parses, strict=True)]
        own = [own_mentions(document) for document in documents]
        outputs = self.system(parses, [Detected.given(spans) for _, spans in own] if given else None, declared)
        return [
            replace(as_scored(document, parse, linked, self.system), given=mentions if given else None)
            for document, parse, linked, (mentions, _) in zip(documents, parses, outputs, own, strict=True)
        ]

    def _parse(self, requests: list[Request]) -> list[Parse]:
        from corefnn.parsed.syntax.parser import is_parsed

        docs = [request.doc if request.doc is not None and is_parsed(request.doc) else None for request in requests]
        return self.parser([request.document for request in requests], docs, vectors=self.system.reads_parser_vectors)


def tokenized(document: Document, parse: Parse) -> Document:
    """The document with the parser's tokens and sentences, where it had none of its own."""
    if document.tokens is not None and document.sentences is not None:
        return document
    starts = tuple(token for token, is_first in enumerate(_changes(parse.sentences)) if is_first)
    return replace(document, tokens=tuple(parse.offsets), sentences=starts)


def as_scored(document: Document, parse: Parse, linked: LinkedMentions, system: System) -> Scored:
    """A system's output for a `tokenized` document, in the terms that every engine shares."""
    text = TaggedText(
        parse.words,
        parse.tags,
        parse.relations,
        parse.sentences,
        [True, *parse.spaces][: len(parse)],
        _changes(parse.paragraphs),
        parse.speakers,
        parse.quotations,
        addressees_of(document),
    )
    description = linked.description
    described = zip(description.table.tolist(), description.names, description.same_as, strict=True)
    profiles = [_profile(parse, Mentions(*row), name, same_as) for row, name, same_as in described]
    calibration = Calibration(PARSED_EVIDENCE, system.calibration.weights.cpu().numpy())
    return Scored(document, text, profiles, linked.links, calibration)


def _changes(numbers: Sequence[int]) -> list[bool]:
    return [before != number for before, number in pairwise([None, *numbers])]


def _profile(parse: Parse, m: Mentions[int], name: Name | None, same_as: str) -> Profile:
    phrase = Phrase(
        m.start,
        m.end,
        m.head,
        m.kind,
        person=m.person,
        plural=m.number == Number.PLURAL,
        possessive=bool(m.possessive),
        reflexive=bool(m.reflexive),
        coordinated=bool(m.coordinated),
        predicative=m.apposed_to != -1 or m.predicate_of != -1,
        demonym=parse.entity_labels[m.start] == "NORP",
    )
    type = "" if m.kind == Kind.PRONOUN else ENTITY_TYPES.get(SemanticClass(m.semantic_class), "")
    return Profile(
        phrase,
        m.head,
        type,
        Number(m.number),
        parse.relations[m.head],
        Gender(m.gender),
        is_declared=bool(m.declared),
        is_epicene=m.kind == Kind.PRONOUN and pronoun_gender(parse.forms[m.head])[1],
        name=name if type == "person" else None,
        same_as=same_as,
    )
