"""Fits an ensemble's combination on held-out documents, from its members' cached decisions."""

from collections.abc import Sequence

import torch
from torch import Tensor

from corefnn import metrics
from corefnn.decoding.batched import partition, voting
from corefnn.parsed.features.np_types import NP_TYPES, np_types
from corefnn.parsed.models.ensemble import Combination, Ensemble
from corefnn.parsed.system import System
from corefnn.support.keys import major_of, pair_key
from corefnn.trainers.parsed.examples import Example, pack_labels
from corefnn.trainers.parsed.validation import prepare


class HeldOut:
    """Annotated documents with the members' decisions on them, so that any combination is cheap to score."""

    @torch.no_grad()
    def __init__(self, system: System, examples: Sequence[Example], settings: metrics.Settings) -> None:
        assert isinstance(system.model, Ensemble)
        self.ensemble, self.settings = system.model, settings
        prepared = prepare(system.eval(), examples)
        self.batch, self.polled = prepared.batch, self.ensemble.poll(prepared.batch)
        document = self.batch.text.document[self.batch.mentions.head]
        self.labels = pair_key(document, pack_labels(examples, prepared.found, system.device))  # [M]
        found = [set(own.spans) for own in prepared.found]
        twins = [span in e.answers for e, own in zip(examples, prepared.found, strict=True) for span in own.spans]
        missed = [
            pair_key(number, entity)
            for number, example in enumerate(examples)
            for span, entity in example.answers.items()
            if span not in found[number]
        ]
        # The key's entities, over the mentions found and then those missed.
        key = torch.cat(
            [
                self.labels.cpu().masked_fill(~torch.tensor(twins, dtype=torch.bool), -1),
                torch.tensor(missed, dtype=torch.long),
            ]
        )
        self.key = key.masked_fill(_alone(key), -1) if settings.singletons == "drop" else key
        self.documents = torch.cat([document.cpu(), major_of(key[len(document) :])])

    def response(self, antecedents: Tensor) -> Tensor:
        labels = partition.from_links(antecedents).cpu()
        unscored = _alone(labels) & (self.settings.singletons == "drop")
        if self.settings.drop_twinless_singletons:
            unscored |= _alone(labels) & (self.key[: len(labels)] < 0)
        return torch.cat([labels.masked_fill(unscored, -1), labels.new_full((len(self.key) - len(labels),), -1)])

    def f1(self, antecedents: Tensor, metric: str) -> float:
        score = metrics.report(metrics.count_partitions(self.key, self.response(antecedents)))[metric]
        return score if metric == "conll" else score["f1"]

    def counts_by_document(self, antecedents: Tensor) -> list[metrics.Counts]:
        response = self.response(antecedents)
        parts = (self.documents == number for number in range(len(self.batch.lengths)))
        return [metrics.count_partitions(self.key[own], response[own]) for own in parts]

    def combined(self, combine: Combination) -> Tensor:  # [M]
        return self.ensemble.decide(self.batch, self.polled, combine).antecedents

    def right(self) -> Tensor:  # [N, M]
        """Whether each member links each mention into its entity, or rightly starts one."""
        index, choices = self.batch.index, self.polled.antecedents
        first = partition.canonical(self.labels) == index
        return torch.where(choices == index, first, self.labels[choices] == self.labels)

    def fit(self, metric: str, grid: Sequence[float]) -> None:
        ensemble, ballot = (self.ensemble, voting.cluster_ballot(self.polled.antecedents, self.batch.candidates))
        ensemble.best_per_type.copy_(voting.best_members(self.right(), np_types(self.batch), len(NP_TYPES)))

        def quality(weights: list[float]) -> float:
            return self.f1(voting.elect(ballot, ensemble.weights.new_tensor(weights))[0], metric)

        if ensemble.combine == "weighted-voting":
            ensemble.weights.copy_(torch.tensor(voting.hill_climb(quality, len(ensemble.members), grid)))


def _alone(labels: Tensor) -> Tensor:
    _, inverse, sizes = labels.unique(return_inverse=True, return_counts=True)
    return sizes[inverse] == 1
