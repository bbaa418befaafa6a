import math

import pytest
import torch

from corefnn.decoding.batched import bell_tree, blocks, partition
from corefnn.decoding.batched.partition import closure
from tests.parsed.ng import reference


def random_pairs(lengths, seed, window=None):
    position = torch.cat([torch.arange(length) for length in lengths])
    back = torch.arange(1, (window or max(*lengths, 2) - 1) + 1)
    candidates = (torch.arange(len(position))[:, None] - back).masked_fill(back > position[:, None], -1)
    return 2 * torch.randn(candidates.shape, generator=torch.Generator().manual_seed(seed)) - 1, candidates


def log_score(labels, probabilities, penalty):
    total = 0
    for i, label in list(enumerate(labels))[1:]:
        row = probabilities[i][:i]
        inside = [p for p, other in zip(row, labels, strict=False) if other == label]
        total += math.log(max(inside) if inside else penalty * (1 - max(row)))
    return total


@pytest.mark.parametrize("seed", range(4))
def test_finds_the_best_of_all_partitions(seed):
    lengths = (7, 0, 3, 1, 6)
    log_odds, candidates = random_pairs(lengths, seed)
    found = bell_tree.n_best(log_odds, candidates, lengths, 50, 0.8)
    first = 0
    for number, probabilities in enumerate(reference.probabilities_of(log_odds, candidates, lengths)):
        scored = [(log_score(own, probabilities, 0.8), own) for own in reference.all_partitions(lengths[number])]
        scores, partitions = zip(*sorted(scored, reverse=True)[:50], strict=True)
        labels = found.labels[: len(scores), first : first + lengths[number]] - first
        assert labels.tolist() == list(partitions)
        assert found.log_scores[: len(scores), number].tolist() == pytest.approx(scores, abs=1e-4)
        assert found.log_scores[len(scores) :, number].isinf().all()
        first += lengths[number]


@pytest.mark.parametrize("window", [None, 5])
def test_agrees_with_the_papers_beam_on_longer_documents(window):
    lengths = (40, 17)
    log_odds, candidates = random_pairs(lengths, 1, window)
    found = bell_tree.n_best(log_odds, candidates, lengths, 20, 0.8)
    for number, probabilities in enumerate(reference.probabilities_of(log_odds, candidates, lengths)):
        scores, clusters = zip(*reference.bell_tree(probabilities, 20, 0.8), strict=True)
        labels = found.labels.split(lengths, 1)[number] - sum(lengths[:number])
        assert labels.tolist() == list(map(reference.as_labels, clusters))
        assert found.log_scores[:, number].tolist() == pytest.approx(scores, abs=1e-4)


def test_the_best_partition_needs_no_search():
    log_odds, candidates = random_pairs((30, 12), 2)
    greedy = partition.from_links(bell_tree.best(log_odds, candidates).antecedents)
    assert greedy.equal(bell_tree.n_best(log_odds, candidates, (30, 12)).labels[0])


def test_short_documents_are_not_padded_to_a_long_one():
    lengths = [3] * 500 + [900]
    groups = list(blocks.groups(lengths, 1000, "cpu"))
    assert sorted(number for group in groups for number in group.documents) == list(range(501))
    assert sum(group.mentions.numel() for group in groups) == sum(lengths)
    assert blocks.cut([10, 0, 3], 4) == [3, 3, 4, 3]


@pytest.mark.parametrize("seed", range(3))
def test_closure_against_merging_sets(seed):
    log_odds, candidates = random_pairs((25, 9), seed)
    related, labels = (log_odds > 2.5) & (candidates >= 0), list(range(34))
    for k, column in related.nonzero().tolist():
        kept, merged = sorted((labels[k], labels[candidates[k, column]]))
        labels = [kept if label == merged else label for label in labels]
    assert closure(related, candidates).tolist() == labels
