"""Has a small system imitate a large one: its token vectors, its mention scores and its choice of antecedents."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefnn import checkpoint
from corefnn.batch import Batch
from corefnn.detectors import Scored
from corefnn.errors import CorefnnError
from corefnn.models.mention_ranking import MentionRanking
from corefnn.system import System
from corefnn.trainers.examples import cache_encodings

_VECTOR_WEIGHT = 1.0  # per token, on the mean squared difference


class Distillation(nn.Module):
    def __init__(self, student: System, teacher: str) -> None:
        super().__init__()
        # In a list, so that it is neither trained nor saved.
        self._teacher: list[Any] = [checkpoint.load(teacher)]
        pair = (student, *self._teacher)
        if len({own.design.detector.get("longest") for own in pair}) > 1 or not all(
            own.design.detector["name"] == "spans" and isinstance(own.model, MentionRanking) for own in pair
        ):
            raise CorefnnError(f"{teacher}: teacher and student must both rank the mentions of a 'spans' detector")
        assert student.encoder is not None
        cache_encodings(self._teacher[0])
        self.project = nn.Linear(student.encoder.width, self._teacher[0].encoder.width)

    def loss(self, batch: Batch, scored: Scored, scores: Tensor | None) -> Tensor:
        """From the student's mentions, its detector's scores, and its ``[M, 1 + K]`` scores if it found any."""
        teacher = self._teacher[0].to(batch.device)
        with torch.no_grad():
            vectors = teacher.encoder(batch.text)
            taught = teacher.detector(batch.text, vectors)
        loss = _VECTOR_WEIGHT * (self.project(batch.vectors) - vectors).square().mean(1).sum()
        real = scored.logit.isfinite()
        for own, theirs in ((scored.logit, taught.logit), (scored.phrase_logit, taught.phrase_logit)):
            assert own is not None
            loss = loss + functional.binary_cross_entropy_with_logits(
                own[real], theirs[real].sigmoid(), reduction="sum"
            )
        if scores is None:
            return loss
        m, by_start = batch.mentions, taught.logit.view(len(vectors), -1)
        detection = by_start[m.start, (m.end - m.start - 1).clamp(max=by_start.shape[1] - 1)]
        with torch.no_grad():
            wanted = teacher.model.biased(teacher.model.scores(replace(batch, vectors=vectors, detection=detection)))
        return loss - (wanted.softmax(1) * scores.log_softmax(1).nan_to_num(neginf=0)).sum()
