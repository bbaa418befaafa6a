"""Trains Ng's generative model by EM, from one labelled document or from a checkpoint."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from pydantic import NonNegativeFloat, NonNegativeInt
from torch import Tensor

from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.models.em import Evidence, GenerativeModel
from corefnn.parsed.system import System
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import Example
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.unsupervised import Rounds, Shards, Unsupervised, batches, with_labels


@METHODS.register("em")
class EM(Unsupervised):
    def __init__(
        self,
        *,
        iterations: NonNegativeInt = 20,
        tolerance: NonNegativeFloat = 0.005,
        start_weight: NonNegativeFloat = 0.0,
        **settings: Any,
    ) -> None:
        """EM has converged when no probability moves by ``tolerance``; with 0 ``iterations`` it is degenerate.

        ``start_weight`` (ours) keeps the starting counts, times that weight, as a Dirichlet prior.
        """
        super().__init__(**settings)
        self.iterations, self.tolerance, self.start_weight = iterations, tolerance, start_weight

    def fit(self, system: System, job: Job) -> System:
        if not isinstance(model := system.model, GenerativeModel):
            raise CorefnnError(f"the model {system.design.model['name']!r} is not trained by the method 'em'")
        unlabelled, labelled = self.examples(system, job)
        if labelled:
            self.initialize(model, *with_labels(system, labelled))
        if not model.counts[1].any():
            start = labelled[0].document.place if labelled else job.config.init
            raise CorefnnError(f"{start}: gives EM no coreferent pair of mentions to start from")
        if self.iterations:
            module = EMTraining(system, self, Settings(singletons=job.config.singletons))
            data = Shards(unlabelled, labelled, job.dev)
            job.fit(module, data, epochs=self.iterations, limit_val_batches=None if job.dev else 0)
        return system

    def initialize(self, model: GenerativeModel, batch: ParsedBatch, labels: Tensor) -> None:
        """Start the model from the counts of labelled mentions."""
        model.counts.copy_(model.labelled_counts(model.evidence(batch), labels))

    def has_converged(self, progress: dict[str, Tensor]) -> bool:
        return bool(progress["change"] < self.tolerance)

    def converge(
        self, model: GenerativeModel, evidence: Sequence[Evidence], after_each: Callable[[], None] = lambda: None
    ) -> tuple[int, bool]:
        """Iterate in this process, with no logs or saved state. Returns the iterations, and whether EM converged."""
        start = model.counts.clone()
        for done in range(1, self.iterations + 1):
            progress = self.iterate(model, start, evidence)
            after_each()
            if self.has_converged(progress):
                return done, True
        return self.iterations, False

    def iterate(
        self,
        model: GenerativeModel,
        start: Tensor,
        evidence: Iterable[Evidence],
        summed: Callable[[Tensor], Tensor] = lambda counts: counts,
    ) -> dict[str, Tensor]:
        """An E-step and an M-step. Returns the largest change of a probability, and the best partitions' score."""
        before = torch.cat(model.multinomials(), 1)
        counts, log_score = torch.zeros_like(start), start.new_zeros(())
        for own_counts, own_score in map(model.expected_counts, evidence):
            counts += own_counts
            log_score += own_score
        model.counts.copy_(summed(counts) + self.start_weight * start)
        change = (torch.cat(model.multinomials(), 1) - before).abs().max()
        return {"change": change, "log_score": summed(log_score)}


class EMTraining(Rounds):
    start: Tensor

    def __init__(self, system: System, method: EM, settings: Settings) -> None:
        super().__init__(system, settings)
        self.method = method
        self.register_buffer("start", self.model.counts.clone())
        self.evidence: list[Evidence] | None = None

    @property
    def model(self) -> GenerativeModel:
        assert isinstance(self.system.model, GenerativeModel)
        return self.system.model

    def round(self, examples: list[Example]) -> dict[str, Tensor]:
        if self.evidence is None:
            self.evidence = list(map(self.model.evidence, batches(self.system, examples)))
        progress = self.method.iterate(self.model, self.start, self.evidence, self.summed)
        self.trainer.should_stop = self.method.has_converged(progress)
        return progress
