"""Fits an ensemble's combination on held-out documents, from its members' cached decisions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from corefnn import metrics
from corefnn.decoding.batched import partition, voting
from corefnn.parsed.models.ensemble import NP_TYPES, Ensemble, np_types
from corefnn.parsed.system import System
from corefnn.support.keys import major_of, pair_key
from corefnn.trainers.parsed.examples import Example, pack_labels
from corefnn.trainers.parsed.validation import prepare
from corefnn.trainers.validation import LabelledKey


class HeldOut:
    """Annotated documents with the members' decisions on them, so that any combination is cheap to score."""

    @torch.no_grad()
    def __init__(self, system: System, examples: Sequence[Example], settings: metrics.Settings) -> None:
        assert isinstance(system.model, Ensemble)
        self.ensemble = system.model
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
        self.key = LabelledKey(self.labels.cpu().numpy(), key.numpy(), settings)
        self.documents = torch.cat([document.cpu(), major_of(key[len(document) :])]).numpy()

    def response(self, antecedents: Tensor) -> np.ndarray:
        return self.key.response(partition.from_links(antecedents).cpu().numpy())

    def f1(self, antecedents: Tensor, metric: str) -> float:
        return self.key.f1(partition.from_links(antecedents).cpu().numpy(), metric)

    def counts_by_document(self, antecedents: Tensor) -> list[metrics.Counts]:
        response = self.response(antecedents)
        parts = (self.documents == number for number in range(len(self.batch.lengths)))
        return [metrics.count_partitions(self.key.labels[own], response[own]) for own in parts]

    def combined(self, combine: voting.Combination) -> Tensor:  # [M]
        return self.ensemble.decide(self.batch, self.polled, combine).antecedents

    def right(self) -> Tensor:  # [N, M]
        return voting.right_choices(self.polled.antecedents, self.labels)

    def fit(self, metric: str, grid: Sequence[float]) -> None:
        ensemble, ballot = (self.ensemble, voting.cluster_ballot(self.polled.antecedents, self.batch.candidates))
        ensemble.best_per_type.copy_(voting.best_members(self.right(), np_types(self.batch), len(NP_TYPES)))

        def quality(weights: list[float]) -> float:
            return self.f1(voting.elect(ballot, ensemble.weights.new_tensor(weights))[0], metric)

        if ensemble.combine == "weighted-voting":
            ensemble.weights.copy_(torch.tensor(voting.hill_climb(quality, len(ensemble.members), grid)))
