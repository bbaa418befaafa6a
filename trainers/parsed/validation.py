"""Runs a system on examples that are parsed already, to score it and to calibrate it."""

from collections.abc import Iterator, Sequence

import torch

from corefnn.decoding.greedy import OwnLinks
from corefnn.parsed.engine import as_scored
from corefnn.parsed.system import Prepared, System
from corefnn.pipeline import decode
from corefnn.trainers import validation
from corefnn.trainers.parsed.examples import Example, in_batches
from corefnn.trainers.validation import Answer


def prepare(system: System, examples: Sequence[Example]) -> Prepared:
    """Make a batch, of the examples' settled mentions if they have them, and otherwise of the detector's."""
    found = [example.found for example in examples if example.found is not None]
    return system.prepare([example.parse for example in examples], found or None)


@torch.no_grad()
def answers(system: System, examples: Sequence[Example]) -> Iterator[Answer]:
    for batch in in_batches(examples):
        for example, decision in zip(batch, system.decide(prepare(system, batch)), strict=True):
            scored = as_scored(example.document, example.parse, decision, system)
            yield Answer.of(example.document, decode(scored, OwnLinks()))


def calibrate(system: System, answers: Sequence[Answer]) -> float:
    """Fit the system's confidences, and return their calibration error on the same answers."""
    fitted, error = validation.calibrate(answers[0].prediction.scored.calibration, validation.judge_links(answers))
    system.calibration.weights.copy_(torch.from_numpy(fitted.weights))
    return error
