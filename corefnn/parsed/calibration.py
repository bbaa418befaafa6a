"""Turns a model's link scores into probabilities, by a logistic regression fitted on held-out documents.

A link is right if the mention and the one before it in its entity are both annotated, and corefer.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefnn.parsed import partition
from corefnn.scorers.batch import Batch
from corefnn.text.grammar import Kind

_FEATURES = 6


class Calibration(nn.Module):
    weights: Tensor  # [kinds of mention, features]

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("weights", torch.zeros(len(Kind), _FEATURES))
        self.weights[:, 1] = 1

    def forward(self, evidence: Tensor, kinds: Tensor) -> Tensor:  # [M]
        return (evidence * self.weights[kinds]).sum(1).sigmoid()

    def fit(self, evidence: Tensor, kinds: Tensor, right: Tensor) -> None:
        """Fit the weights to links marked right or wrong.

        A penalty keeps each kind's weights near shared ones, and those near the present ones, so a few links suffice.
        """
        shared, own = (torch.zeros_like(start, requires_grad=True) for start in (self.weights[0], self.weights))
        optimizer = torch.optim.LBFGS([shared, own], max_iter=100, line_search_fn="strong_wolfe")

        def objective() -> Tensor:
            optimizer.zero_grad()
            logits = (evidence * (self.weights + shared + own)[kinds]).sum(1)
            loss = functional.binary_cross_entropy_with_logits(logits, right.float(), reduction="sum")
            loss = loss + shared.square().sum() + 5 * own.square().sum()
            loss.backward()
            return loss

        optimizer.step(objective)
        self.weights += (shared + own).detach()


def evidence(batch: Batch, antecedents: Tensor, scores: Tensor, rerouted: Tensor) -> tuple[Tensor, Tensor]:
    """The ``[M, features]`` inputs to calibration, and the ``[M]`` mention before each in its entity."""
    previous = partition.to_links(partition.from_links(antecedents))
    detected = functional.logsigmoid(batch.detection)
    columns = [
        torch.ones_like(scores),
        scores.clamp(-8, 8) * ~rerouted,
        detected,
        detected[previous],
        previous != antecedents,
        rerouted,
    ]
    return torch.stack([column.float() for column in columns], 1), previous
