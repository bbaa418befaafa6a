"""The losses of an annotated piece."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefnn.trainers.tuned.annotation import Annotation
from corefnn.trainers.tuned.examples import Example
from corefnn.trainers.tuned.losses import Candidates, Losses, PieceLosses, array, binary, choice
from corefnn.trainers.tuned.matching import UNKNOWN, Matched, match
from corefnn.tuned.features import Facts, describe
from corefnn.tuned.network.mentions import MASKED
from corefnn.tuned.spans import Spans

_IGNORED = -100
_FEW_MENTIONS, _FEW_WEIGHT = 6, 3
"""A GAP row costs a whole encoder pass for one choice, which so counts more."""


class AnnotatedLosses(PieceLosses):
    def __call__(self, example: Example) -> Iterator[Losses]:
        if self.passage.sentence_starts:
            yield {"sentences": binary(self.words.sentence_starts, self.tensor(self.passage.sentence_starts))}
        if example.syntax:
            tags, relations = self.tensor(example.syntax).T
            yield {"tags": choice(self.words.tags, tags), "relations": choice(self.words.relations, relations)}
        starts = self.passage.sentence_starts or array(self.words.sentence_starts > 0)
        sentences = (np.array(starts) | self.passage.breaks).cumsum()
        for annotation in example.annotations:
            yield from self._annotation(annotation, sentences)

    def _annotation(self, annotation: Annotation, sentences: np.ndarray) -> Iterator[Losses]:
        candidates = self.candidates(annotation.scheme, list(annotation.entities))
        if annotation.zeros is not None and self.words.zeros is not None:
            yield {
                "zeros": binary(
                    self.words.zeros, self.tensor([word in annotation.zeros for word in range(len(self.passage))])
                )
            }
        matched = match(self.passage, annotation, candidates.spans, candidates.proposed)
        if not annotation.partial:
            wanted = list(annotation.entities)
            if annotation.repeated_only:
                wanted += [candidates.edges[own] for own in matched.chosen if candidates.spans.logit[own] > 0]
            yield self.detection(candidates, dict.fromkeys(wanted, 1.0))
        if candidates.edges:
            yield self._descriptions(annotation, candidates)
        if len(matched.chosen) > 1:
            spans, chosen = candidates.spans[matched.chosen], self.tensor(matched.chosen)
            facts, vectors = describe(self.passage, sentences, spans), candidates.described.vectors[chosen]
            yield self._links(annotation, matched, facts, vectors, spans)
            if any(span in annotation.speakers for span in self.passage.quotations):
                types = array(candidates.described.types[chosen].softmax(1))
                yield self._speakers(annotation, matched.labels, *self.speakers(facts, vectors, sentences, types))

    def _descriptions(self, annotation: Annotation, candidates: Candidates) -> Losses:
        widest = self.network.design.widest_mention
        heads = [annotation.heads.get(span, span[0] + widest) - span[0] for span in candidates.edges]
        types = [annotation.types.get(span, _IGNORED) for span in candidates.edges]
        return {
            "heads": choice(
                candidates.described.heads, self.tensor([head if head < widest else _IGNORED for head in heads])
            ),
            "types": choice(candidates.described.types, self.tensor(types)),
        }

    def _links(self, annotation: Annotation, matched: Matched, facts: Facts, vectors: Tensor, spans: Spans) -> Losses:
        anaphors, *masks = matched.choices(facts)
        if not len(anaphors):
            return {}
        right, wrong = map(self.tensor, masks)  # [A, 1 + M] each
        coarse = self.coarse(facts, vectors, anaphors)
        # The likeliest right antecedent always goes on, so that the scorer has something to learn.
        best_right = coarse.detach().masked_fill(~right[:, 1:], 2 * MASKED).argmax(1, keepdim=True)
        needed = right[:, 1:] & (torch.arange(len(vectors), device=coarse.device) == best_right)
        options, scores = self.fine(facts, vectors, spans, anaphors, coarse, needed)

        columns = functional.pad(options + 1, (1, 0))
        right_options, wrong_options = right.gather(1, columns), wrong.gather(1, columns)
        coreferent = right_options[:, 1:] & ~right_options[:, :1]
        pairs = functional.softplus(scores) * wrong_options[:, 1:] + functional.softplus(-scores) * coreferent
        weight = _FEW_WEIGHT if annotation.partial and len(annotation.entities) < _FEW_MENTIONS else 1
        return {
            "coarse": _marginal(coarse, right, wrong),
            "links": weight * _marginal(scores, right_options, wrong_options),
            "pairs": pairs.sum(),
        }

    def _speakers(
        self, annotation: Annotation, labels: np.ndarray, speech: Tensor, options: np.ndarray, scores: Tensor
    ) -> Losses:
        known = np.array([span in annotation.speakers for span in self.passage.quotations])
        speakers = [annotation.speakers.get(span) for span in self.passage.quotations]
        is_speech = np.array([speaker is not None for speaker in speakers])
        speaker = np.array([UNKNOWN if who is None else who for who in speakers])
        right = ((labels[options] == speaker[:, None]) & (options >= 0))[is_speech]
        is_right = self.tensor(np.column_stack([~right.any(1), right]))
        return {
            "speech": binary(speech[self.tensor(known)], self.tensor(is_speech[known])),
            "speakers": _marginal(scores[self.tensor(is_speech)], is_right, ~is_right),
        }


def _marginal(scores: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
    """The negative log probability of the right options, among those known to be right or wrong.

    ``scores`` is ``[A, K]``. The masks are ``[A, 1 + K]``: their first column is "none", which scores 0.
    """
    scores = functional.pad(scores, (1, 0))
    known = scores.masked_fill(~(right | wrong), MASKED).logsumexp(1)
    return (known - scores.masked_fill(~right, MASKED).logsumexp(1)).sum()
