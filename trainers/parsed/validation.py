"""Scores a system on annotated examples, and calibrates it on them."""

from collections.abc import Iterator, Sequence

import torch

from corefnn import metrics
from corefnn.document import Document
from corefnn.metrics.confidence import calibration_error
from corefnn.parsed.assembly import analysis
from corefnn.parsed.system import Prepared, System
from corefnn.result import assemble
from corefnn.trainers.parsed.examples import Example, in_batches, pack_labels


def prepare(system: System, examples: Sequence[Example]) -> Prepared:
    """Make a batch, of the examples' settled mentions if they have them, and otherwise of the detector's."""
    found = [example.found for example in examples if example.found is not None]
    return system.prepare([example.parse for example in examples], found or None)


@torch.no_grad()
def responses(system: System, examples: Sequence[Example]) -> Iterator[Document]:
    for batch in in_batches(examples):
        for example, prediction in zip(batch, system.decide(prepare(system, batch)), strict=True):
            found = analysis(example.document, example.parse, prediction, singletons=True)
            yield assemble(example.document, found, singletons=True).document


def score(system: System, examples: Sequence[Example], settings: metrics.Settings) -> dict:
    pairs = zip(examples, responses(system, examples), strict=True)
    return metrics.report(
        sum((metrics.count(example.document, response, settings) for example, response in pairs), metrics.Counts())
    )


def calibrate(system: System, examples: Sequence[Example]) -> float:
    """Fit the system's confidences, and return their calibration error on the same examples."""
    columns = []
    with torch.no_grad():
        for batch in in_batches(examples):
            prepared = prepare(system, batch)
            _, evidence, previous = system.link(prepared)
            labels, linked = (pack_labels(batch, prepared.found, system.device), previous != prepared.batch.index)
            columns.append(
                (evidence[linked], prepared.batch.mentions.kind[linked], (labels == labels[previous])[linked])
            )
    evidence, kinds, right = map(torch.cat, zip(*columns, strict=True))
    system.calibration.fit(evidence, kinds, right)
    return calibration_error(list(zip(system.calibration(evidence, kinds).tolist(), right.tolist(), strict=True)))
