"""The contract that every registered scorer keeps, under each model and loss."""

import pytest
import torch

from corefnn.parsed import storage
from corefnn.parsed.models.losses import Objective, targets
from corefnn.support.registry import SCORERS
from tests.helpers import given_batch, untrained


@pytest.mark.parametrize("loss", ["hinge", "likelihood"])
@pytest.mark.parametrize("model", ["mention-pair", "mention-ranking", "cluster-ranking"])
@pytest.mark.parametrize("scorer", SCORERS.names())
def test_contract(scorer, model, loss, examples, tmp_path):
    encoder = {"name": "spacy", "width": 16, "depth": 1, "word_buckets": 64}
    system = untrained(encoder=encoder, model={"name": model, "scorer": scorer, "features": "combined", "hash_bits": 8})
    batch, labels = given_batch(system, examples[:2])
    target = targets(labels, batch.candidates, torch.ones(len(batch), dtype=torch.bool))
    optimizer, losses = torch.optim.Adam(system.model.parameters(), 0.01), []
    for _ in range(15):
        optimizer.zero_grad()
        losses.append(system.model.loss(batch, labels, target, Objective(loss)))
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < 0.8 * losses[0]

    scores, first = system.model.scores(batch), given_batch(system, examples[:1])[0]
    assert scores[:, 1:].isfinite().equal(batch.candidates >= 0)
    alone = system.model.scores(first)
    torch.testing.assert_close(scores[: len(alone), : alone.shape[1]], alone, atol=1e-4, rtol=1e-4)

    storage.save(system, tmp_path / "model")
    assert storage.load(tmp_path / "model").model(batch).antecedents.equal(system.model(batch).antecedents)
