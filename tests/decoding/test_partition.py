import pytest
import torch

from corefnn.decoding.batched import links, partition


@pytest.mark.parametrize("count", [0, 1, 2, 33])
def test_partitions_against_plain_loops(count):
    rows = torch.randint(-2, 4, (3, count), generator=torch.Generator().manual_seed(count))
    for row, labels, chained in zip(rows.tolist(), partition.canonical(rows), partition.to_links(rows), strict=True):
        assert labels.tolist() == [row.index(label) for label in row]
        assert chained.tolist() == [max((j for j in range(k) if row[j] == row[k]), default=k) for k in range(count)]


def test_the_longest_chain_is_followed_to_its_end():
    assert not partition.from_links((torch.arange(64) - 1).clamp(min=0)).any()


def test_closest_first_and_best_first_break_ties_toward_the_nearest():
    scores = torch.tensor([[0, -1, 1, 3, 3], [0, -1, -2, -torch.inf, -torch.inf]])
    assert links.closest_first(scores).tolist() == [2, 0]
    assert links.best_first(scores).tolist() == [3, 0]
