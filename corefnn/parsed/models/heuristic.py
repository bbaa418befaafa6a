"""Ng's heuristic baseline: two mentions corefer if a strong indicator holds. It learns nothing."""

from corefnn.decoding.batched import partition
from corefnn.decoding.batched.links import Links
from corefnn.decoding.batched.partition import closure
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import ng
from corefnn.parsed.models import Model
from corefnn.support.registry import MODELS


@MODELS.register("heuristic")
class Heuristic(Model):
    def __init__(self, vectors: int) -> None:
        super().__init__()

    def forward(self, batch: ParsedBatch) -> Links:
        """The evidence for a link is a string match with an earlier mention, the surest of the three."""
        labels = closure(ng.strong(batch), batch.candidates)
        matches = (ng.code(batch, "same_nonpronoun_string") > 0) & (batch.candidates >= 0)
        return Links(partition.to_links(labels), 1.0 + matches.any(1))
