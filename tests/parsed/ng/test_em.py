import math
from itertools import product

import numpy as np
import pytest
import torch

from corefnn.parsed.models.em import Evidence, GenerativeModel
from tests.decoding.test_bell_tree import log_score, random_pairs
from tests.helpers import given_batch, marked_example, untrained
from tests.parsed.ng import reference


def random_model(**settings):
    lengths, generator = (5, 1, 0, 4), torch.Generator().manual_seed(0)
    model, (_, candidates) = GenerativeModel(0, **settings), random_pairs(lengths, 0)
    model.counts.copy_(20 * torch.rand(model.counts.shape, generator=generator))
    patterns = torch.randint(math.prod(model.sizes), candidates.shape, generator=generator)
    return model, Evidence(patterns, candidates, lengths)


def columns(model, pattern):
    return np.cumsum([0, *model.sizes[:-1]]) + np.unravel_index(int(pattern), model.sizes)


def plain_counts(model, evidence, first, labels):
    counts = torch.zeros_like(model.counts)
    for k, label in enumerate(labels):
        closest = max((j for j in range(k) if labels[j] == label), default=k)
        for j in range(closest if model.pairs == "closest" else 0, k):
            counts[int(labels[j] == label), columns(model, evidence.patterns[first + k, k - j - 1])] += 1
    return counts


def test_log_odds_follow_bayes_rule_with_add_one_smoothing():
    model, evidence = random_model(prior=0.2)
    tables = torch.cat([(own + 1) / (own + 1).sum(1, keepdim=True) for own in model.counts.split(model.sizes, 1)], 1)
    for k, place in product(range(10), range(4)):
        apart, together = tables[:, columns(model, evidence.patterns[k, place])].prod(1)
        assert model.log_odds(evidence)[k, place] == pytest.approx(math.log(0.2 * together / (0.8 * apart)), abs=1e-5)


@pytest.mark.parametrize("pairs", ["all", "closest"])
def test_the_e_step_weighs_the_n_best_of_all_partitions(pairs):
    model, evidence = random_model(pairs=pairs, partitions=10)
    expected, first = 0, 0
    for probabilities in reference.probabilities_of(model.log_odds(evidence), *evidence[1:]):
        partitions = reference.all_partitions(len(probabilities))
        best = sorted(((math.exp(log_score(own, probabilities, 0.8)), own) for own in partitions), reverse=True)[:10]
        total = sum(weight for weight, _ in best)
        expected += sum(weight / total * plain_counts(model, evidence, first, own) for weight, own in best)
        first += len(probabilities)
    torch.testing.assert_close(model.expected_counts(evidence)[0], expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("pairs", ["all", "closest"])
def test_counts_of_a_labelled_document(pairs):
    model, evidence = random_model(pairs=pairs)
    labels = [7, 3, 7, 7, 3, 7, 3, 7, 1, 3]
    expected = plain_counts(model, evidence, 0, labels[:5]) + plain_counts(model, evidence, 6, labels[6:])
    assert model.labelled_counts(evidence, torch.tensor(labels)).equal(expected)


def test_the_heuristic_links_by_string_alias_and_apposition_only(parser):
    text = "[Maria Okoro], [the mayor], opened [a bridge]. [She] praised [the bridge]. [Okoro] left. [She] smiled."
    system = untrained(model="heuristic")
    batch, _ = given_batch(system, [marked_example(parser, text)])
    assert system.model.partition(batch).tolist() == [0, 0, 2, 3, 2, 0, 6]
