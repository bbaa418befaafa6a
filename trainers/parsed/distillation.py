"""Has a small system imitate a large one: its token vectors, its mention scores and its choice of antecedents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefnn.errors import CorefnnError
from corefnn.parsed import storage
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.detectors import ScoredSpans
from corefnn.parsed.models.mention_ranking import MentionRankingModel
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.system import System
from corefnn.trainers.parsed.examples import cache_encodings


class Distillation(nn.Module):
    def __init__(self, student: System, teacher: str) -> None:
        super().__init__()
        # In a list, so that it is neither trained nor saved.
        self._teacher: list[Any] = [storage.load(teacher)]
        pair = (student, *self._teacher)
        if len({own.design.detector.get("longest") for own in pair}) > 1 or not all(
            own.design.detector["name"] == "spans" and isinstance(own.model, MentionRankingModel) for own in pair
        ):
            raise CorefnnError(f"{teacher}: teacher and student must both rank the mentions of a 'spans' detector")
        assert student.encoder is not None
        cache_encodings(self._teacher[0])
        self._outputs: dict[Parse, list[Tensor]] = {}
        self.project = nn.Linear(student.encoder.width, self._teacher[0].encoder.width)

    @torch.no_grad()
    def _teacher_outputs(self, parse: Parse) -> list[Tensor]:  # [T, W], [T * longest] twice
        if parse not in self._outputs:
            text, vectors = self._teacher[0].encode([parse])
            spans = self._teacher[0].detector(text, vectors)
            self._outputs[parse] = [own.half().cpu() for own in (vectors, spans.logit, spans.phrase_logit)]
        return self._outputs[parse]

    def loss(self, parses: Sequence[Parse], batch: ParsedBatch, scored: ScoredSpans, scores: Tensor | None) -> Tensor:
        """The student's distance from the teacher, in token vectors, span scores and ``[M, 1 + K]`` link scores."""
        teacher = self._teacher[0].to(batch.device)
        outputs = zip(*map(self._teacher_outputs, parses), strict=True)
        vectors, logits, phrase_logits = (torch.cat([part.to(batch.device).float() for part in own]) for own in outputs)
        loss = (self.project(batch.vectors) - vectors).square().mean(1).sum()
        real = scored.logit.isfinite()
        for own, theirs in ((scored.logit, logits), (scored.phrase_logit, phrase_logits)):
            assert own is not None
            loss = loss + functional.binary_cross_entropy_with_logits(
                own[real], theirs[real].sigmoid(), reduction="sum"
            )
        if scores is None:
            return loss
        m, by_start = batch.mentions, logits.view(len(vectors), -1)
        detection = by_start[m.start, (m.end - m.start - 1).clamp(max=by_start.shape[1] - 1)]
        with torch.no_grad():
            wanted = teacher.model.biased(teacher.model.scores(replace(batch, vectors=vectors, detection=detection)))
        return loss - (wanted.softmax(1) * scores.log_softmax(1).nan_to_num(neginf=0)).sum()
