"""What every Lightning module here does: hold a system, and score it on the dev documents."""

import pytorch_lightning as pl

from corefnn.metrics import Settings
from corefnn.metrics.modules import CorefScores
from corefnn.parsed.system import System
from corefnn.trainers.parsed.examples import Example
from corefnn.trainers.parsed.validation import answers


class Training(pl.LightningModule):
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
