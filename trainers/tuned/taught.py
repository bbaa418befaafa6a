"""The losses of a piece that a teacher has scored: the student learns its probabilities, not only its choices."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from corefnn.trainers.tuned.losses import Losses, PieceLosses, binary, choice
from corefnn.trainers.tuned.teachers import Lesson
from corefnn.tuned.features import Facts, describe
from corefnn.tuned.network.mentions import MASKED
from corefnn.tuned.spans import Spans

_NEEDED = 0.02
"""The teacher's probability above which an antecedent is among the student's options."""
_WORD_SHARE = 0.5
"""Tags and sentences are easy, and a piece that is taught under two schemes has them twice."""


class TaughtLosses(PieceLosses):
    def __call__(self, lesson: Lesson, scheme: str) -> Losses:
        edges = list(zip(lesson.start.tolist(), lesson.end.tolist(), strict=True))
        candidates = self.candidates(scheme, edges)
        wanted = dict(zip(edges, (1 / (1 + np.exp(-lesson.logit))).tolist(), strict=True))
        losses = self._words(lesson) | self.detection(candidates, wanted)
        if len(edges) < 2:
            return losses

        place = {span: index for index, span in enumerate(candidates.edges)}
        own = np.array([place[span] for span in edges])
        vectors, heads, _, types = (column[self.tensor(own)] for column in candidates.described)
        widest = self.network.design.widest_mention
        losses["heads"] = choice(heads, self.tensor(np.minimum(lesson.head - lesson.start, widest - 1)))
        losses["types"] = choice(types, self.tensor(lesson.types))

        spans = Spans(lesson.start, lesson.end, lesson.head, candidates.spans.logit[own])
        facts = describe(self.passage, lesson.sentences, spans)
        losses |= self._links(lesson, facts, vectors, spans)
        return losses | (self._speakers(lesson, facts, vectors) if self.passage.quotations else {})

    def _words(self, lesson: Lesson) -> Losses:
        starts = self.tensor(np.diff(lesson.sentences, prepend=-1) > 0)
        return {
            "tags": _WORD_SHARE * choice(self.words.tags, self.tensor(lesson.tags)),
            "relations": _WORD_SHARE * choice(self.words.relations, self.tensor(lesson.relations)),
            "sentences": _WORD_SHARE * binary(self.words.sentence_starts, starts),
        }

    def _links(self, lesson: Lesson, facts: Facts, vectors: Tensor, spans: Spans) -> Losses:
        anaphors = facts.number[1:]
        teacher = self._by_mention(lesson.antecedents, lesson.antecedent_scores, len(spans))[1:]
        coarse = self.coarse(facts, vectors, anaphors)
        options, scores = self.fine(facts, vectors, spans, anaphors, coarse, _with_none(teacher)[:, 1:] > _NEEDED)
        wanted = teacher.gather(1, options)
        return {
            "coarse": _imitation(coarse, teacher),
            "links": _imitation(scores, wanted),
            "pairs": binary(scores, wanted.sigmoid()),
        }

    def _speakers(self, lesson: Lesson, facts: Facts, vectors: Tensor) -> Losses:
        speech, options, scores = self.speakers(facts, vectors, lesson.sentences, lesson.types)
        teacher = self._by_mention(lesson.speakers, lesson.speaker_scores, len(vectors))
        wanted = teacher.gather(1, self.tensor(options.clip(0))).masked_fill(self.tensor(options < 0), MASKED)
        is_speech = self.tensor(lesson.is_speech)
        return {
            "speech": binary(speech, is_speech.sigmoid()),
            "speakers": _imitation(scores[is_speech > 0], wanted[is_speech > 0]),
        }

    def _by_mention(self, options: np.ndarray, scores: np.ndarray, mentions: int) -> Tensor:  # [rows, M]
        dense = np.full((len(options), mentions), MASKED, np.float32)
        real = np.isfinite(scores)
        dense[np.nonzero(real)[0], options[real]] = scores[real]
        return self.tensor(dense)


def _with_none(scores: Tensor) -> Tensor:  # [A, K] -> [A, 1 + K] probabilities
    return functional.pad(scores, (1, 0)).softmax(1)


def _imitation(scores: Tensor, teacher: Tensor) -> Tensor:
    return choice(functional.pad(scores, (1, 0)), _with_none(teacher))
