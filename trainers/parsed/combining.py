"""Fits an ensemble's combination on held-out documents, from its members' cached decisions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from corefnn import metrics
from corefnn.decoding.batched import partition, voting
from corefnn.parsed.models.ensemble import NP_TYPES, Ensemble, np_types
from corefnn.parsed.system import System
from corefnn.support.keys import pair_key
from corefnn.trainers.parsed.examples import Example, pack_labels
from corefnn.trainers.parsed.validation import labelled_key, prepare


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
        self.key = labelled_key(examples, prepared, settings)

    def response(self, antecedents: Tensor) -> np.ndarray:
        return self.key.response(partition.from_links(antecedents).cpu().numpy())

    def f1(self, antecedents: Tensor, metric: str) -> float:
        return self.key.f1(partition.from_links(antecedents).cpu().numpy(), metric)

    def counts_by_document(self, antecedents: Tensor) -> np.ndarray:  # [documents, SIZE]
        return self.key.counts_by_document(partition.from_links(antecedents).cpu().numpy())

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
