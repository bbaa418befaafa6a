import math
from collections import Counter

import pytest
import torch

from corefnn.decoding.batched import gibbs
from tests.helpers import given_batch, marked_example, untrained
from tests.parsed.ng import reference

VARIANTS = {
    "basic": {"pronoun_model": False, "salience": "none"},
    "pronouns": {"salience": "none"},
    "salience": {},
    "relaxed heads": {"relaxed_heads": True},
    "agreement": {"agreement": True},
    "pronoun salience": {"salience": "pronouns"},
    "packaged": {
        "relaxed_heads": True,
        "agreement": True,
        "salience": "pronouns",
        "speakers": True,
        "vocabulary": "document",
    },
}


def sampler(examples, **settings):
    system = untrained(model={"name": "haghighi-klein", **settings})
    return system.model, given_batch(system, examples)[0]


@pytest.mark.parametrize("variant", VARIANTS)
def test_conditionals_against_a_plain_loop(variant, examples):
    model, batch = sampler(examples[:3], chains=2, **VARIANTS[variant])
    (sampling,) = model.start(batch)
    plain = [chain for document in reference.chains_of(model, sampling) for chain in document]
    sweep = gibbs.Sweep(sampling.seen, sampling.group.real, sampling.group.active, model.prior(), sampling.chains, 1.0)
    for mention in range(len(sampling.group.active)):
        weights, new = sweep.conditional(mention)
        chosen = []
        for chain, own, own_new in zip(plain, weights, new[:, 0], strict=False):
            expected, expected_new = chain.conditional(mention)
            total = sum(expected.values()) + expected_new
            shares = [expected.get(slot, 0) / total for slot in range(len(own))]
            assert (own / (own.sum() + own_new)).tolist() == pytest.approx(shares, abs=1e-9)
            chosen.append(max(expected, key=expected.get, default=chain.slots[mention]))
            chain.join(mention, chosen[-1])
        sweep.join(mention, torch.tensor(chosen)[:, None])


def test_annealed_sweeps_and_soft_counts_against_a_plain_loop(examples):
    model, batch = sampler(examples[:3], chains=2, sweeps=3, agreement=True)
    (sampling,) = model.start(batch)
    plain, counts = reference.chains_of(model, sampling), 0
    for number in range(3):
        sampling, own = model.sweep(sampling, number)
        counts += own
        for chains, slots in zip(plain, sampling.chains.slots, strict=True):
            for chain, uniforms, found in zip(chains, model.uniforms(number, sampling.group).T, slots, strict=True):
                chain.sweep(uniforms.tolist(), math.exp(1.5 * number / 2))
                assert found[: len(chain.slots)].tolist() == chain.slots
    expected = sum(torch.tensor(chain.counts, dtype=torch.float64) for chains in plain for chain in chains) / 2
    torch.testing.assert_close(counts, expected)


def test_the_basic_model_samples_the_exact_posterior(parser):
    example = marked_example(parser, "[A cat] saw [a dog]. [The cat] ran to [a tree].")
    settings = {"chains": 4000, "sweeps": 12, "annealing": 0, "concentration": 0.3, "vocabulary": "document"}
    model, batch = sampler([example], **VARIANTS["basic"], **settings)
    heads, alpha, posterior = ["cat", "dog", "cat", "tree"], 0.4, {}
    for labels in reference.all_partitions(4):
        weight, seen = 1.0, []
        for head, label in zip(heads, labels, strict=True):
            own = [word for word, other in seen if other == label]
            weight *= (len(own) or alpha) * (own.count(head) + 0.3) / (len(own) + 3 * 0.3)
            seen.append((head, label))
        posterior[tuple(labels)] = weight
    (sampling,) = model.start(batch)
    for number in range(model.sweeps):
        sampling, _ = model.sweep(sampling, number)
    drawn = Counter(map(tuple, model.partitions(batch, [sampling]).tolist()))
    for labels, weight in posterior.items():
        assert drawn[labels] / 4000 == pytest.approx(weight / sum(posterior.values()), abs=0.02)


def test_a_document_samples_alike_in_any_batch(examples):
    alone, among = (
        sampler(own, sweeps=4, concentration=1e-4, **VARIANTS["packaged"]) for own in (examples[:1], examples[2::-1])
    )
    labels = alone[0].partition(alone[1])
    assert labels.equal(among[0].partition(among[1])[-len(labels) :] - (len(among[1]) - len(labels)))


def test_blocks_of_a_long_document_are_tied_by_names(parser):
    example = marked_example(parser, "[Nadia Popov] met [Tom Reyes] in [Lima]. " * 8)
    model, batch = sampler([example], block=6, concentration=1e-4, **VARIANTS["packaged"])
    assert model.partition(batch).tolist() == [0, 1, 2] * 8
