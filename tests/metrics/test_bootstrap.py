import json

import numpy as np
import pytest

from corefnn import CorefnnError, metrics
from corefnn.metrics.bootstrap import f1_scores, paired_bootstrap

KEY = [0, 0, 2, 2]
GOOD, POOR = (metrics.count_partitions(KEY, response).array for response in (KEY, [0, 1, 2, 3]))


def random_counts(documents, seed, most=8):
    chance = np.random.default_rng(seed)
    sizes = chance.integers(1, most, documents)
    return np.stack([metrics.count_partitions(*chance.integers(-1, 3, (2, size))).array for size in sizes])


@pytest.mark.parametrize("convention", ["conll", "corefud"])
def test_batched_scores_are_the_reports(convention):
    counts, settings = random_counts(100, 0, most=5), metrics.Settings(convention=convention)
    found = f1_scores(counts, settings)
    for number, own in enumerate(counts):
        report = metrics.report(metrics.Counts(own), settings)
        expected = {name: score if name == "conll" else score["f1"] for name, score in report.items()}
        assert {name: scores[number] for name, scores in found.items()} == pytest.approx(expected)


def test_against_a_plain_loop():
    a, b, chance = random_counts(15, 1), random_counts(15, 2), np.random.default_rng(3)

    def conll(counts):
        return metrics.report(metrics.Counts(counts.sum(0)))["conll"]

    plain = np.array([conll(a[drawn]) - conll(b[drawn]) for drawn in chance.integers(0, 15, (3000, 15))])
    found = paired_bootstrap(a, b)["conll"]
    assert found[:3] == pytest.approx((conll(a), conll(b), conll(a) - conll(b)))
    assert [found.low, found.high] == pytest.approx(np.percentile(plain, [2.5, 97.5]), abs=plain.std() / 5)
    assert found.p_one_sided == pytest.approx((plain <= 0).mean(), abs=0.03)
    assert found.p == pytest.approx(2 * min((plain <= 0).mean(), (plain >= 0).mean()), abs=0.06)


def test_a_steady_gain_is_told_from_none():
    assert paired_bootstrap([GOOD] * 10, [POOR] * 10)["bcub"].p < 0.001
    assert paired_bootstrap([POOR] * 10, [GOOD] * 10)["bcub"].p < 0.001
    assert paired_bootstrap([GOOD, POOR] * 5, [POOR, GOOD] * 5)["bcub"].p > 0.9


def test_documents_are_paired():
    counts = random_counts(10, 4)
    assert paired_bootstrap(counts, counts)["conll"][2:] == (0, 0, 0, 1, 1)


def test_a_gain_that_depends_on_the_run_is_not_significant():
    lucky_once = [[GOOD] * 10] + [[POOR] * 10] * 4
    found = paired_bootstrap(lucky_once, [POOR] * 10)["muc"]
    assert (found.difference, found.low) == (20, 0) and found.p > 0.5
    assert paired_bootstrap(lucky_once, lucky_once)["muc"].high == 0


def test_counts_of_other_documents_are_refused():
    with pytest.raises(CorefnnError, match="the same documents"):
        paired_bootstrap([GOOD] * 3, [GOOD] * 4)


@pytest.fixture
def write(tmp_path):
    def write(name, linked):
        """``linked`` says, by id, whether each document's two mentions are one entity."""
        clusters = {True: [[[0, 3], [10, 13]]], False: [[[0, 3]], [[10, 13]]]}
        records = [{"id": id, "text": f"Ana said: she won {id}", "clusters": clusters[own]} for id, own in linked]
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
        return tmp_path / name

    return write


def test_the_command_agrees_with_score_and_pairs_documents_by_id(write, run):
    key = write("key.jsonl", [(f"d{n}", True) for n in range(12)])
    answers = [(f"d{n}", n < 6) for n in range(12)]
    a, reordered = write("a.jsonl", answers), write("b.jsonl", answers[::-1])
    result = json.loads(run("compare", key, a, reordered, "--json")[1])
    assert result["conll"]["a"] == pytest.approx(json.loads(run("score", key, a, "--json")[1])["conll"])
    assert (result["conll"]["low"], result["conll"]["high"], result["conll"]["p"]) == (0, 0, 1)

    status, table, errors = run("compare", key, key, a)
    assert (status, errors) == (0, "")
    assert table.splitlines()[1].split()[:4] == ["MUC", "100.00", "66.67", "+33.33"]
    assert table.endswith("documents: 12, resamples: 10000, seed: 0\n")


def test_one_document_is_refused_and_a_few_are_warned_of(write, run):
    one, two = (write(f"{count}.jsonl", [(f"d{n}", True) for n in range(count)]) for count in (1, 2))
    status, _, errors = run("compare", one, one, one)
    assert status == 1 and "1.jsonl: a bootstrap needs at least two documents" in errors
    status, _, errors = run("compare", two, two, two)
    assert status == 0 and "only 2 documents" in errors
    status, _, errors = run("compare", two, two, one)
    assert status == 1 and "d1" in errors
