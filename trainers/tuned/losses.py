"""What learning from annotation and from a teacher share. Each loss is a sum, so that every mention counts alike."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefnn.document import Span
from corefnn.tuned import features
from corefnn.tuned.features import Facts
from corefnn.tuned.network import Network
from corefnn.tuned.network.mentions import MASKED, Described
from corefnn.tuned.network.words import Tagged
from corefnn.tuned.passage import Passage
from corefnn.tuned.spans import Spans, possible_spans, propose

WEIGHTS = {
    "tags": 0.15,
    "relations": 0.15,
    "sentences": 0.5,
    "zeros": 0.5,
    "spans": 0.7,
    "mentions": 0.4,
    "heads": 0.4,
    "types": 0.25,
    "coarse": 0.4,
    "links": 1.0,
    "pairs": 1 / 6,
    "speech": 1.0,
    "speakers": 4.0,
}
"""``pairs`` makes each pair's own score mean something: decoding asks how well two names fit, on average."""

Losses = dict[str, Tensor]


class Candidates(NamedTuple):
    """The network's own proposals, and then the wanted spans that it missed."""

    edges: list[Span]
    proposed: int
    spans: Spans
    described: Described
    span_scores: Tensor  # [T, widest]
    logits: Tensor  # [M]


class PieceLosses:
    """The network's heads on one piece, with gradients."""

    def __init__(self, network: Network, passage: Passage, words: Tagged) -> None:
        self.network, self.passage, self.words = network, passage, words
        self.possible = possible_spans(passage, network.design.widest_mention)

    def tensor(self, values: object) -> Tensor:
        return torch.as_tensor(values, device=self.words.vectors.device)

    def candidates(self, scheme_name: str, wanted: list[Span]) -> Candidates:
        network, words = self.network, self.words.vectors
        scheme = self.tensor([network.design.schemes.index(scheme_name)])
        span_scores = network.spans(words, scheme)
        proposed = list(zip(*(edge.tolist() for edge in propose(array(span_scores), self.possible)), strict=True))
        edges = list(dict.fromkeys([*proposed, *wanted]))
        start, end = np.array(edges, np.int64).reshape(-1, 2).T
        described = network.mentions(words, self.tensor(start), self.tensor(end), scheme)
        width = np.minimum(end - start, network.design.widest_mention)
        logits = span_scores[self.tensor(start), self.tensor(width - 1)].detach() + described.corrections
        spans = Spans(start, end, start + array(described.heads.argmax(1)), array(logits))
        return Candidates(edges, len(proposed), spans, described, span_scores, logits)

    def detection(self, candidates: Candidates, wanted: dict[Span, float]) -> Losses:
        """``wanted`` has the probability of each span that may be a mention."""
        band = np.zeros(self.possible.shape, np.float32)
        for (start, end), probability in wanted.items():
            band[start, end - start - 1 : end - start] = probability
        possible, own = self.tensor(self.possible), candidates.edges[: candidates.proposed]
        return {
            "spans": binary(candidates.span_scores[possible], self.tensor(band)[possible]),
            "mentions": binary(candidates.logits[: len(own)], self.tensor([wanted.get(span, 0.0) for span in own])),
        }

    def coarse(self, facts: Facts, vectors: Tensor, anaphors: np.ndarray) -> Tensor:  # [A, M]
        codes = features.coarse_codes(facts(anaphors[:, None]), facts)
        scores = self.network.coarse(vectors, self.tensor(anaphors), self.tensor(codes))
        return scores.masked_fill(self.tensor(facts.number >= anaphors[:, None]), MASKED)

    def fine(
        self, facts: Facts, vectors: Tensor, spans: Spans, anaphors: np.ndarray, coarse: Tensor, needed: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The ``[A, K]`` options and their scores. Those that ``[A, M]`` ``needed`` marks always go on."""
        options = (coarse.detach() - MASKED * needed).topk(min(self.network.design.options, len(vectors))).indices
        codes = self.tensor(features.pair_codes(facts(anaphors[:, None]), facts(array(options))))
        added = self.network.fine(vectors, self.tensor(spans.logit), self.tensor(anaphors), options, codes)
        return options, coarse.gather(1, options) + added

    def speakers(
        self, facts: Facts, vectors: Tensor, sentences: np.ndarray, types: np.ndarray
    ) -> tuple[Tensor, np.ndarray, Tensor]:
        """For each quotation: its log odds of being speech, its ``[Q, K]`` possible speakers, and their scores."""
        quotations = np.array(self.passage.quotations)
        options, codes = features.speaker_options(facts, quotations, sentences, types)
        marks = self.words.vectors[self.tensor(quotations - (0, 1))].flatten(1)
        speech, scores = self.network.speakers(marks, vectors, self.tensor(options.clip(0)), self.tensor(codes))
        return speech, options, scores.masked_fill(self.tensor(options < 0), MASKED)


def binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted.float(), reduction="sum")


def choice(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits, wanted, reduction="sum")


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()
