"""Runs a system on examples that are parsed already, to score it during training and to calibrate it after."""

from collections.abc import Iterator, Sequence

import pytorch_lightning as pl
import torch

from corefnn.decoding.greedy import OwnLinks
from corefnn.metrics import Settings
from corefnn.metrics.modules import CorefScores
from corefnn.parsed.engine import as_scored
from corefnn.parsed.system import Prepared, System
from corefnn.pipeline import decode
from corefnn.trainers import validation
from corefnn.trainers.parsed.examples import Example, in_batches
from corefnn.trainers.validation import Answer, LabelledKey


def prepare(system: System, examples: Sequence[Example]) -> Prepared:
    """Make a batch, of the examples' settled mentions if they have them, and otherwise of the detector's."""
    found = [example.found for example in examples if example.found is not None]
    return system.prepare([example.parse for example in examples], found or None)


def labelled_key(examples: Sequence[Example], prepared: Prepared, settings: Settings) -> LabelledKey:
    return LabelledKey([example.gold_spans for example in examples], [own.spans for own in prepared.found], settings)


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


class Training(pl.LightningModule):
    """What every Lightning module of this engine does: hold a system, and score it on the dev documents."""

    def __init__(self, system: System, settings: Settings) -> None:
        super().__init__()
        self.system, self.scores = system, CorefScores(settings)

    def validation_step(self, examples: list[Example], _: int) -> None:
        for key, response, _prediction in answers(self.system, examples):
            self.scores.update(key, response)

    def on_validation_epoch_end(self) -> None:
        report = self.scores.compute()
        self.scores.reset()
        self.log_dict({f"dev_{name}": scores["f1"] for name, scores in report.items() if name != "conll"})
        self.log("dev_conll", report["conll"], prog_bar=True)
        self.on_scored(float(report["conll"]))

    def on_scored(self, conll: float) -> None:
        """Called after each validation."""
