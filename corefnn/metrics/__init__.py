"""Coreference metrics. The torchmetrics classes are in `corefnn.metrics.modules`, which is slow to import."""

from corefnn.metrics import bootstrap
from corefnn.metrics.alignment import align, pair_documents
from corefnn.metrics.counts import Counts, Settings, report
from corefnn.metrics.matching import match_mentions
from corefnn.metrics.scoring import count, count_partitions, score

__all__ = [
    "Counts",
    "Settings",
    "align",
    "bootstrap",
    "count",
    "count_partitions",
    "match_mentions",
    "pair_documents",
    "report",
    "score",
]
