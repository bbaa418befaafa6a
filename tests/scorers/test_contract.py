"""The contract that every registered scorer keeps, under each parsed model and loss, and in the tuned engine."""

import pytest
import torch

from corefnn import CorefnnError
from corefnn.parsed import storage
from corefnn.parsed.models.losses import Objective, targets
from corefnn.support.registry import SCORERS
from corefnn.tuned.design import Design
from corefnn.tuned.features import PAIR_LEVELS
from corefnn.tuned.network.links import FineLinks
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


@pytest.mark.parametrize("scorer", [name for name in SCORERS.names() if name != "span"])
def test_contract_in_the_tuned_engine(scorer):
    """It learns which candidate has a telling feature, and scores an anaphor the same whatever shares its call."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        fine = FineLinks(Design(width=16, scorer=scorer))
        vectors, detection, anaphors = torch.randn(12, 16), torch.randn(12), torch.arange(4, 12)
        options, right = anaphors[:, None] - torch.arange(1, 5), torch.randint(4, (8,))
    codes = torch.arange(len(PAIR_LEVELS)).repeat(8, 4, 1) + 1
    codes[torch.arange(8), right, 0] = 0
    optimizer, losses = torch.optim.Adam(fine.parameters(), 0.05), []
    for _ in range(15):
        optimizer.zero_grad()
        losses.append(torch.nn.functional.cross_entropy(fine(vectors, detection, anaphors, options, codes), right))
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < 0.8 * losses[0]

    scores = fine.eval()(vectors, detection, anaphors, options, codes)
    assert scores.shape == options.shape and scores.isfinite().all()
    torch.testing.assert_close(
        fine(vectors, detection, anaphors[:3], options[:3], codes[:3]), scores[:3], atol=1e-4, rtol=1e-4
    )


def test_the_tuned_engine_refuses_the_scorer_that_reads_a_parse():
    with pytest.raises(CorefnnError, match="span scorer reads a parse, which only the parsed engine has"):
        FineLinks(Design(width=16, scorer="span"))
