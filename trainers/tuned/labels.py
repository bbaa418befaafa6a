"""A training step's input: a batch of pieces, and their annotations and teachers' scores as arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from corefnn.trainers.tuned.annotation import Annotation
from corefnn.trainers.tuned.examples import Example
from corefnn.trainers.tuned.matching import UNKNOWN, Matched, Target, match_batch
from corefnn.trainers.tuned.teachers import Teachers, TeacherScores
from corefnn.tuned.batch import Batch, Task
from corefnn.tuned.design import Design
from corefnn.tuned.detection import Candidates
from corefnn.tuned.labels import TYPES
from corefnn.tuned.runtime import Runtime
from corefnn.tuned.subwords import Vocabulary

IGNORED = -100
_TAUGHT_WORD_WEIGHT = 0.5
"""Tags and sentences are easy, and a piece that is taught under two schemes has them twice."""


class Weighted(NamedTuple):
    """A row with no weight teaches nothing."""

    values: np.ndarray
    weights: np.ndarray

    @classmethod
    def blank(cls, shape: int | tuple[int, ...], dtype: type = np.float32) -> "Weighted":
        return cls(np.zeros(shape, dtype), np.zeros(shape, np.float32))

    def set(self, rows: Any, values: Any, weight: Any = 1.0) -> None:
        self.values[rows], self.weights[rows] = values, weight


class LabelledBatch(Batch):
    """Each annotation of a piece, and each teacher's scores, is a task. ``W`` counts their mentions."""

    def __init__(
        self, pieces: Sequence[Example], design: Design, vocabulary: Vocabulary, teachers: Teachers, batch_words: int
    ) -> None:
        """``batch_words`` divides the losses, so that a mention counts alike in every step."""
        tasks, owners = [], []
        self.targets: list[Target] = []
        for piece in pieces:
            schemes = [own.scheme for own in piece.annotations] + [own.scheme for own in piece.taught]
            tasks += [Task(piece.passage, scheme) for scheme in schemes]
            owners += [piece] * len(schemes)
            self.targets += [*piece.annotations, *teachers.scores_of(piece)]
        super().__init__(tasks, design, vocabulary)
        self.batch_words, self._widest = batch_words, design.widest_mention
        spans = [target.spans for target in self.targets]
        self.required, text = self.packed_spans(spans), self.text
        self.required_offsets = np.cumsum([0, *map(len, spans)])  # [B + 1]

        self.tags, self.relations = Weighted.blank(len(text), np.int64), Weighted.blank(len(text), np.int64)  # [T]
        self.sentence_starts, self.zeros = Weighted.blank(len(text)), Weighted.blank(len(text))  # [T]
        self.spans = Weighted.blank(self.possible.shape)  # [T, widest], each span's probability of being a mention
        self.heads = np.full(len(self.required), IGNORED)  # [W], counted from the mention's start
        self.types = np.zeros((len(self.required), len(TYPES)), np.float32)  # [W, types], probabilities
        self.speech = Weighted.blank(len(text.quotations))  # [Q]
        self.speakers = np.full(len(text.quotations), UNKNOWN)  # [Q], annotated entities
        self.quotation_offsets = np.searchsorted(text.quotations[:, 0], text.offsets)  # [B + 1]

        offsets = text.offsets, self.required_offsets, self.quotation_offsets
        slices = zip(*([slice(*pair) for pair in pairwise(own.tolist())] for own in offsets), strict=True)
        for piece, target, (words, mentions, quotations) in zip(owners, self.targets, slices, strict=True):
            if isinstance(target, Annotation):
                self._annotate(piece, target, words, mentions, quotations)
            else:
                self._teach(target, words, mentions, quotations)

    def guide(self, runtime: Runtime, candidates: Candidates) -> Matched:
        return match_batch(runtime, self, self.targets, candidates)

    def _annotate(
        self, piece: Example, annotation: Annotation, words: slice, mentions: slice, quotations: slice
    ) -> None:
        passage = piece.passage
        if annotation is piece.annotations[0]:  # a piece's words are learnt once
            if passage.sentence_starts:
                self.sentence_starts.set(words, passage.sentence_starts)
            if piece.syntax:
                tags, relations = zip(*piece.syntax, strict=True)
                self.tags.set(words, tags)
                self.relations.set(words, relations)
        if annotation.zeros is not None:
            self.zeros.set(words, [word in annotation.zeros for word in range(len(passage))])
        if not annotation.partial:
            self._mark_spans(slice(0) if annotation.reviewed else words, mentions, 1.0)
        for row, span in enumerate(annotation.entities, mentions.start):
            if (head := annotation.heads.get(span, span[0] + self._widest) - span[0]) < self._widest:
                self.heads[row] = head
            if span in annotation.types:
                self.types[row, annotation.types[span]] = 1
        for row, span in enumerate(passage.quotations, quotations.start):
            if span in annotation.speakers:
                speaker = annotation.speakers[span]
                self.speech.set(row, speaker is not None)
                self.speakers[row] = UNKNOWN if speaker is None else speaker

    def _teach(self, teacher: TeacherScores, words: slice, mentions: slice, quotations: slice) -> None:
        self.tags.set(words, teacher.tags, _TAUGHT_WORD_WEIGHT)
        self.relations.set(words, teacher.relations, _TAUGHT_WORD_WEIGHT)
        self.sentence_starts.set(words, np.diff(teacher.sentences, prepend=-1) > 0, _TAUGHT_WORD_WEIGHT)
        self._mark_spans(words, mentions, _sigmoid(teacher.logit))
        if len(teacher.start) > 1:
            self.heads[mentions] = np.minimum(teacher.head - teacher.start, self._widest - 1)
            self.types[mentions] = teacher.types
            self.speech.set(quotations, _sigmoid(teacher.is_speech))

    def _mark_spans(self, complete: slice, mentions: slice, probabilities: np.ndarray | float) -> None:
        """Among the ``complete`` words, every span that isn't one of the mentions is known not to be one."""
        start, end = self.required[mentions].T
        fits = end - start <= self._widest
        cells = start[fits], (end - start - 1)[fits]
        self.spans.set(cells, np.broadcast_to(probabilities, len(start))[fits], self.possible[cells])
        self.spans.weights[complete] = self.possible[complete]


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
