"""Everything that a checkpoint holds: an encoder if any, a detector, a model, and the calibration."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Annotated, NamedTuple

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from corefnn.decoding.batched.links import Links
from corefnn.decoding.calibration import PARSED_EVIDENCE
from corefnn.parsed import consistency, long_texts
from corefnn.parsed.batch import ParsedBatch, Text
from corefnn.parsed.detectors import Detected, Detector, select
from corefnn.parsed.encoders import Encoder
from corefnn.parsed.features.packing import pack_mentions, pack_text
from corefnn.parsed.models.averaging import Detectors, build_linker
from corefnn.parsed.syntax import PIPELINE
from corefnn.parsed.syntax.mentions import Description, describe
from corefnn.parsed.syntax.parse import Parse
from corefnn.scores import LinkScores, Partition
from corefnn.support.registry import DETECTORS, DetectorSpec, EncoderSpec, ModelSpec
from corefnn.text.grammar import Kind
from corefnn.text.names import Declared

_BARELY_LINKED = 0.1


class Design(BaseModel):
    """The parts of a system, by registered name, with their settings."""

    model_config = ConfigDict(extra="forbid", validate_default=True)

    pipeline: str = PIPELINE
    encoder: EncoderSpec | None = None
    detector: DetectorSpec = {"name": "candidates"}
    model: ModelSpec = {"name": "mention-ranking"}
    window: Annotated[int, Field(ge=1)] | None = 40
    """How many of the nearest mentions each anaphor sees; None is the papers' setting, all of them."""
    consistent_names: bool = True
    copies: Annotated[int, Field(ge=1, le=16)] = 1
    """How many neural systems are trained apart, and then averaged."""


class LinkedMentions(NamedTuple):
    """One document's mentions, and their scores with the model's own links."""

    description: Description
    links: LinkScores


@dataclass(frozen=True)
class Prepared:
    """A batch, and the documents' mentions that it was made from."""

    found: Sequence[Detected]
    descriptions: list[Description]
    batch: ParsedBatch


class CalibrationWeights(nn.Module):
    weights: Tensor  # [kinds of mention, PARSED_EVIDENCE]

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("weights", torch.zeros(len(Kind), len(PARSED_EVIDENCE)))
        self.weights[:, PARSED_EVIDENCE.index("unforced entity")] = 1


class System(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.encoder, self.model, width = build_linker(design.encoder, design.model, design.copies)
        detectors = [DETECTORS.build(design.detector, width) for _ in range(design.copies)]
        self.detector: Detector = Detectors(detectors) if design.copies > 1 else detectors[0]
        self.calibration = CalibrationWeights()

    @property
    def device(self) -> torch.device:
        return self.calibration.weights.device

    @property
    def reads_parser_vectors(self) -> bool:
        return any(isinstance(module, Encoder) and module.reads_parser_vectors for module in self.modules())

    def with_window(self, window: int) -> "System":
        """A system with another window that shares this one's parts, so that training it trains this one."""
        other = copy.copy(self)
        other.design = self.design.model_copy(update={"window": window})
        return other

    def copy_parts(self, number: int) -> dict[str, nn.Module]:
        """The modules of one of the averaged ``copies``, by their paths in a system that has only one."""
        paths = ("encoder", "detector", "model.scorer")
        return {path: self.get_submodule(f"{path}.copies.{number}") for path in paths}

    def forward(
        self, parses: Sequence[Parse], found: Sequence[Detected] | None = None, declared: Declared | None = None
    ) -> list[LinkedMentions]:
        """Link the mentions given, or else those that the detector finds."""
        linked = []
        # Long documents are kept in 16 bits, which must not reach the short ones beside them.
        for _, run in groupby(range(len(parses)), lambda n: len(parses[n]) > long_texts.PART_TOKENS):
            own = list(run)
            prepared = self.prepare([parses[n] for n in own], found and [found[n] for n in own], declared)
            linked += self.decide(prepared)
        return linked

    def encode(self, parses: Sequence[Parse]) -> tuple[Text, Tensor | None]:
        text = pack_text(parses).to(self.device)
        return text, self.encoder(text) if self.encoder and len(text.document) else None

    def prepare(
        self, parses: Sequence[Parse], found: Sequence[Detected] | None = None, declared: Declared | None = None
    ) -> Prepared:
        if cuts := long_texts.cuts(parses):
            text = pack_text(parses).to(self.device)
            half = self.model.reads_half_precision  # a novel's vectors are most of its memory
            vectors, scored = long_texts.read_in_parts(text, cuts, self.encoder, self.detector, half=half)
            found = found or select(scored, self.detector.threshold, parses)
            return self.featurize(parses, text, vectors, found, declared)
        text, vectors = self.encode(parses)
        if not len(text.document):
            found = [Detected([], [])] * len(parses)
        elif found is None:
            found = select(self.detector(text, vectors), self.detector.threshold, parses)
        return self.featurize(parses, text, vectors, found, declared)

    def featurize(
        self,
        parses: Sequence[Parse],
        text: Text,
        vectors: Tensor | None,
        found: Sequence[Detected],
        declared: Declared | None = None,
    ) -> Prepared:
        descriptions = [
            describe(parse, mentions.spans, declared) for parse, mentions in zip(parses, found, strict=True)
        ]
        batch = pack_mentions(text, descriptions, [mentions.logits for mentions in found], self.design.window)
        return Prepared(found, descriptions, replace(batch, vectors=vectors))

    def decide(self, prepared: Prepared) -> list[LinkedMentions]:
        batch = prepared.batch
        links = self.model(batch) if len(batch) else Links(batch.index, batch.detection)
        candidates, log_odds = _ranked_candidates(links, batch)
        first = batch.index - batch.position
        candidates = (candidates - first[:, None]).clamp(min=0)
        columns = links.antecedents - first, links.scores.float(), candidates, log_odds.float(), batch.detection
        parts = ([part.numpy() for part in column.detach().cpu().split(batch.lengths)] for column in columns)
        linked = []
        for description, chosen, scores, own_candidates, own_log_odds, detection in zip(
            prepared.descriptions, *parts, strict=True
        ):
            final = consistency.enforce(chosen.tolist(), description) if self.design.consistent_names else chosen
            partition = Partition(np.array(final, np.int64), scores, chosen != final)
            linked.append(
                LinkedMentions(description, LinkScores(own_candidates, own_log_odds, detection, chosen=partition))
            )
        return linked


def _ranked_candidates(links: Links, batch: ParsedBatch) -> tuple[Tensor, Tensor]:  # [M, K] each
    """The best first. A model that scores no candidates has just the link that it chose, at better than even odds."""
    if links.log_odds is None or not links.log_odds.shape[1]:
        log_odds = links.scores.clamp(min=_BARELY_LINKED).masked_fill(links.antecedents == batch.index, -torch.inf)
        return links.antecedents[:, None], log_odds[:, None]
    log_odds, order = links.log_odds.sort(dim=1, descending=True, stable=True)
    return batch.candidates.gather(1, order), log_odds
