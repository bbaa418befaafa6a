import pytest
import torch

from corefnn import metrics
from corefnn.metrics import modules
from tests.metrics.documents import labelled

PAIRS = [
    (labelled([0, 0, 1, 1, 1, -1]), labelled([0, 0, 0, 1, 1, 1])),
    (labelled([0, 1, 0, 2]), labelled([0, 1, 1, -1])),
    (labelled([0, 0, 0]), labelled([0, 1, 0])),
]
EXPECTED = metrics.report(sum(metrics.count(*pair) for pair in PAIRS))
NAMES = {
    modules.MUC: "muc",
    modules.BCubed: "bcub",
    modules.CEAFm: "ceafm",
    modules.CEAFe: "ceafe",
    modules.BLANC: "blanc",
    modules.LEA: "lea",
    modules.MentionF1: "mentions",
    modules.CoNLL: "conll",
}


def fed(metric, pairs):
    for pair in pairs:
        metric.update(*pair)
    return metric


@pytest.mark.parametrize("kind", NAMES)
def test_each_class_gives_its_part_of_the_report(kind):
    assert fed(kind(), PAIRS).compute() == EXPECTED[NAMES[kind]]


def test_uneven_shards_sum_exactly():
    other = fed(modules.CorefScores(), PAIRS[2:])
    metric = modules.CorefScores(
        distributed_available_fn=lambda: True, dist_sync_fn=lambda state, group: [state, other.counts]
    )
    assert fed(metric, PAIRS[:2]).compute() == EXPECTED


def test_calling_scores_one_document_and_keeps_the_total():
    metric = modules.CoNLL().float()
    assert [metric(*pair) for pair in PAIRS] == [metrics.score([k], [r])["conll"] for k, r in PAIRS]
    assert metric.compute() == EXPECTED["conll"]
    metric.reset()
    assert metric.counts.dtype == torch.float64 and not metric.counts.any()
