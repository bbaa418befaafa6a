import subprocess
import sys
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from corefnn import metrics
from corefnn.errors import CorefnnError
from corefnn.metrics import assignment
from corefnn.metrics.counts import PARTS
from tests.metrics.documents import labelled


def by_definition(key_labels, response_labels):
    """Each part's recall, from sets and pairs."""
    key, response = (
        [set(np.flatnonzero(labels == label)) for label in set(labels) - {-1}]
        for labels in (key_labels, response_labels)
    )
    wanted, given = set().union(*key), set().union(*response)

    def links(entities):
        return {pair for entity in entities for pair in combinations(sorted(entity), 2)}

    def non_links(entities):
        return links([set().union(*entities)]) - links(entities)

    def best(similarity):
        padded = response + [set()] * (len(key) - len(response))
        return max(sum(map(similarity, key, order)) for order in permutations(padded, len(key)))

    def resolved(k):
        return k in response if len(k) == 1 else len(links([k]) & links(response)) / len(links([k]))

    cuts = [sum(bool(k & r) for r in response) + len(k - given) for k in key]
    return {
        "muc": (len(wanted) - sum(cuts), len(wanted) - len(key)),
        "bcub": (sum(len(k & r) / len(k) for k in key for m in k for r in response if m in r), len(wanted)),
        "ceafm": (best(lambda k, r: len(k & r)), len(wanted)),
        "ceafe": (best(lambda k, r: 2 * len(k & r) / (len(k) + len(r))), len(key)),
        "lea": (sum(len(k) * resolved(k) for k in key), len(wanted)),
        "mentions": (len(wanted & given), len(wanted)),
        "links": (len(links(key) & links(response)), len(links(key))),
        "non_links": (len(non_links(key) & non_links(response)), len(non_links(key))),
    }


def test_counts_follow_the_definitions():
    random = np.random.default_rng(0)
    for _ in range(200):
        key, response = random.integers(-1, random.integers(1, 6), (2, random.integers(0, 14)))
        recall, precision = by_definition(key, response), by_definition(response, key)
        expected = [number for part in PARTS for number in (*recall[part], *precision[part])]
        assert metrics.count_partitions(key, response).array == pytest.approx(expected)
        assert metrics.count(labelled(key), labelled(response)).array == pytest.approx(expected)


@pytest.mark.parametrize("edges_per_call", [5, 2000])
def test_sparse_matching_is_as_heavy_as_the_dense_one(monkeypatch, edges_per_call):
    monkeypatch.setattr(assignment, "EDGES_PER_CALL", edges_per_call)
    random = np.random.default_rng(1)
    for _ in range(50):
        shape = random.integers(1, 40, 2)
        dense = random.integers(1, 4, shape) / 3 * (random.random(shape) < random.random() / 6)
        rows, columns = dense.nonzero()
        chosen = assignment.best_matching(rows, columns, dense[rows, columns])
        assert len(set(rows[chosen])) == len(set(columns[chosen])) == len(chosen)
        best = dense[linear_sum_assignment(dense, maximize=True)].sum()
        assert dense[rows[chosen], columns[chosen]].sum() == pytest.approx(best)


def test_counts_are_summed_before_dividing():
    found, missed = metrics.count_partitions([0] * 4, [0] * 4), metrics.count_partitions([0, 0], [0, 1])
    assert metrics.report(sum([found, missed]))["muc"]["recall"] == 75
    assert metrics.report(metrics.Counts(found.array + 3 * missed.array))["muc"]["recall"] == 50


def test_singletons_are_dropped_from_both_sides():
    key, response = labelled([0, 0, 1, -1]), labelled([0, 0, -1, 2])
    assert metrics.score([key], [response])["mentions"]["f1"] == pytest.approx(200 / 3)
    assert metrics.score([key], [response], metrics.Settings(singletons="drop"))["conll"] == 100


def test_only_twinless_singletons_are_dropped():
    key, response = labelled([0, 0, -1, -1, 1]), labelled([0, 1, 2, 3, 3])
    counts = metrics.count(key, response, metrics.Settings(drop_twinless_singletons=True))
    assert (counts.array == metrics.count(key, labelled([0, 1, -1, 3, 3])).array).all()


def test_all_singleton_key_gives_numbers():
    key = labelled([0, 1, 2])
    assert metrics.score([key], [key])["conll"] == pytest.approx(200 / 3)
    assert metrics.score([key], [key], metrics.Settings(singletons="drop"))["conll"] == 0


def test_bad_arguments_are_named():
    with pytest.raises(CorefnnError, match="match is 'fuzzy': choose from exact, head, partial"):
        metrics.Settings("fuzzy")
    with pytest.raises(CorefnnError, match="one length"):
        metrics.count_partitions([0, 0], [0])


def test_scoring_and_viewing_import_nothing_heavy():
    code = "import sys, corefnn.metrics, corefnn.views; print({'torch', 'spacy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
