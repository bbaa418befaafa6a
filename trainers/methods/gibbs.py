"""Fits what is global in Haghighi & Klein's model: α, the size of the vocabulary, and the pronoun table."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import torch
from pydantic import PositiveFloat
from torch import Tensor

from corefnn.decoding.batched.gibbs import Chains
from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.models.haghighi_klein import HaghighiKlein, Sampling
from corefnn.parsed.system import System
from corefnn.text.grammar import Kind
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import Example
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.unsupervised import Rounds, Shards, Unsupervised, batches, with_labels


@METHODS.register("gibbs")
class Gibbs(Unsupervised):
    def __init__(
        self, *, alpha: Literal["singletons", "mean-length"] | PositiveFloat = "singletons", **settings: Any
    ) -> None:
        """``alpha`` is Ng's share of the labelled document's mentions that are singletons, or Haghighi & Klein's
        0.4 times the mean number of mentions in a document, or a number.
        """
        super().__init__(**settings)
        self.alpha = alpha

    def fit(self, system: System, job: Job) -> System:
        if not isinstance(model := system.model, HaghighiKlein):
            raise CorefnnError(f"the model {system.design.model['name']!r} is not trained by the method 'gibbs'")
        unlabelled, labelled = self.examples(system, job)
        gold_labels = [with_labels(system, [example])[1] for example in labelled]
        self.estimate(model, batches(system, unlabelled), gold_labels)
        # Resolving samples afresh, so the dev documents are scored once, at the end.
        job.fit(GibbsTraining(system), Shards(unlabelled, labelled, []), epochs=model.sweeps, limit_val_batches=0)
        return system

    def estimate(self, model: HaghighiKlein, unlabelled: Iterable[ParsedBatch], gold_labels: Sequence[Tensor]) -> None:
        """Set α and the size of the vocabulary. ``gold_labels`` are those of the labelled documents."""
        heads: set[int] = set()
        lengths: list[int] = []
        for batch in unlabelled:
            m = batch.mentions
            words = m.string if model.relaxed_heads else m.head_word
            heads.update(words[(m.kind != Kind.PRONOUN) | (not model.pronoun_model)].tolist())
            lengths += batch.lengths
        if not lengths:
            raise CorefnnError("nothing to train on: the unlabelled text has no mentions")
        model.vocabulary_size.fill_(max(len(heads), 1))
        if self.alpha == "mean-length":
            model.alpha.fill_(0.4 * sum(lengths) / len(lengths))
        elif self.alpha != "singletons":
            model.alpha.fill_(self.alpha)
        elif mentions := sum(map(len, gold_labels)):
            singletons = sum(int((labels.unique(return_counts=True)[1] == 1).sum()) for labels in gold_labels)
            model.alpha.fill_(max(singletons, 1) / mentions)

    def sample(self, model: HaghighiKlein, batch: ParsedBatch) -> Tensor:  # [chains, M]
        """Run every sweep in this process, with no logs or saved state, and return each chain's last partition."""
        samplings, start = list(model.start(batch)), model.pronoun_counts.clone()
        for number in range(model.sweeps):
            sweep(model, start, samplings, number)
        return model.partitions(batch, samplings)


def sweep(
    model: HaghighiKlein,
    start: Tensor,
    samplings: list[Sampling],
    number: int,
    summed: Callable[[Tensor], Tensor] = lambda counts: counts,
) -> None:
    """Advance the samplings in place. Only then is the pronoun table refreshed, from ``start`` and their counts."""
    counts = torch.zeros_like(start)
    for place, sampling in enumerate(samplings):
        samplings[place], own = model.sweep(sampling, number)
        counts += own
    model.pronoun_counts.copy_(start + summed(counts))


class GibbsTraining(Rounds):
    start: Tensor

    def __init__(self, system: System) -> None:
        super().__init__(system, Settings())
        self.register_buffer("start", self.model.pronoun_counts.clone())
        self.samplings: list[Sampling] = []
        self.resumed: list[list[Tensor]] = []

    @property
    def model(self) -> HaghighiKlein:
        assert isinstance(self.system.model, HaghighiKlein)
        return self.system.model

    def round(self, examples: list[Example]) -> dict[str, Tensor]:
        if not self.samplings:
            self.samplings = [own for batch in batches(self.system, examples) for own in self.model.start(batch)]
            for place, state in enumerate(self.resumed):
                chains = Chains._make(tensor.to(self.device) for tensor in state)
                self.samplings[place] = self.samplings[place]._replace(chains=chains)
        sweep(self.model, self.start, self.samplings, self.current_epoch, self.summed)
        entities = self.start.new_zeros(())
        for group, _, chains in self.samplings:
            used = torch.zeros_like(chains.slots).scatter_add(
                2, chains.slots, group.real[:, None].expand_as(chains.slots).long()
            )
            entities += used.count_nonzero() / self.model.chains
        return {"entities": self.summed(entities), "power": entities.new_tensor(self.model.power(self.current_epoch))}

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        own = [[tensor.cpu() for tensor in sampling.chains] for sampling in self.samplings]
        checkpoint["chains"] = [self.trainer.strategy.broadcast(own, rank) for rank in range(self.trainer.world_size)]

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.resumed = checkpoint["chains"][self.global_rank]
