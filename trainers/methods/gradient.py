"""Trains any of the three supervised models, with any scorer, by gradient descent."""

import copy
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import pytorch_lightning as pl
import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor

from corefnn.detectors.candidates import CandidateClassifier
from corefnn.detectors.selection import Found, select
from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.metrics.modules import CorefScores
from corefnn.models.losses import Objective, targets
from corefnn.models.supervised import Supervised
from corefnn.system import Prepared, System
from corefnn.trainers.config import METHODS
from corefnn.trainers.data import Examples
from corefnn.trainers.detection import detection_loss
from corefnn.trainers.examples import Example, as_raw_text, in_batches, pack_labels
from corefnn.trainers.job import Job
from corefnn.trainers.methods import Method
from corefnn.trainers.validation import prepare, responses


@METHODS.register("gradient")
class Gradient(Method):
    def __init__(
        self,
        *,
        loss: Literal["hinge", "likelihood"] = "hinge",
        antecedent: Literal["closest", "any"] = "closest",
        missed_link_cost: PositiveFloat = 1.0,
        false_link_cost: PositiveFloat = 1.0,
        C: PositiveFloat | None = 0.02,
        epochs: PositiveInt = 10,
        batch_tokens: PositiveInt = 800,
        learning_rate: PositiveFloat = 0.02,
        encoder_learning_rate: PositiveFloat = 2e-5,
        weight_decay: Annotated[float, Field(ge=0)] = 0.0,
        clip: PositiveFloat | None = None,
        raw_text: bool = False,
        keep: Literal["best", "last"] = "best",
        precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto",
    ) -> None:
        """The objective is ``½‖w‖² + C · Σ loss`` over the scorer's weights, or without C the loss alone."""
        self.objective = Objective(loss, antecedent, missed_link_cost, false_link_cost)
        self.C, self.epochs, self.batch_tokens = C, epochs, batch_tokens
        self.learning_rate, self.encoder_learning_rate = learning_rate, encoder_learning_rate
        self.weight_decay, self.clip, self.raw_text, self.keep, self.precision = (
            weight_decay,
            clip,
            raw_text,
            keep,
            precision,
        )

    def fit(self, system: System, job: Job) -> System:
        if not isinstance(system.model, Supervised):
            raise CorefnnError(
                f"the model {system.design.model['name']!r} is not trained by the method 'gradient'"
            )
        count = len(job.train)
        examples = job.with_mentions(
            system, [*job.train, *(as_raw_text(job.train, job.config.pipeline) if self.raw_text else ())]
        )
        forms = [examples[start : start + count] for start in range(0, len(examples), count)]
        if lexical := system.model.featurizer.lexical:
            with torch.no_grad():
                lexical.learn(prepare(system, batch).batch.mentions for batch in in_batches(forms[0]))

        data = Examples(forms, job.dev, tokens=self.batch_tokens, seed=job.config.seed, epochs=self.epochs)
        module = SupervisedTraining(
            system.train(), self, data.steps, Settings(singletons=job.config.singletons)
        )
        automatic = "bf16-mixed" if job.device.type == "cuda" and system.encoder else "32-true"
        job.fit(
            module,
            data,
            epochs=self.epochs,
            precision=automatic if self.precision == "auto" else self.precision,
            gradient_clip_val=self.clip,
            limit_val_batches=None if job.dev else 0,
        )
        if self.keep == "best" and module.best_weights:
            system.load_state_dict(module.best_weights)
        return system


class SupervisedTraining(pl.LightningModule):
    def __init__(self, system: System, method: Gradient, steps_per_epoch: int, settings: Settings) -> None:
        super().__init__()
        self.system, self.method, self.steps_per_epoch = system, method, steps_per_epoch
        self.scores = CorefScores(settings)
        self.best_score = -1.0
        self.best_weights: dict[str, Tensor] = {}

    def training_step(self, examples: list[Example], _: int) -> Tensor:
        system, method = self.system, self.method
        model = system.model
        assert isinstance(model, Supervised)
        prepared, loss = self._mentions(examples)
        if len(batch := prepared.batch):
            labels = pack_labels(examples, prepared.found, self.device)
            complete = torch.tensor([not example.partial for example in examples], device=self.device)[
                batch.text.document[batch.mentions.head]
            ]
            loss = loss + model.loss(
                batch, labels, targets(labels, batch.candidates, complete), method.objective
            )
        # Each step carries an equal share of the penalty, so that an epoch sums to the objective over C.
        penalty = (
            sum(weight.square().sum() for weight in model.scorer.parameters()) / 2
            if method.C or not len(batch)
            else 0
        )
        loss = (loss + penalty / ((method.C or torch.inf) * self.steps_per_epoch)) / method.batch_tokens
        self.log("loss", loss, prog_bar=True, on_step=False, on_epoch=True, batch_size=1, sync_dist=True)
        return loss

    def _mentions(self, examples: Sequence[Example]) -> tuple[Prepared, Tensor | float]:
        """The mentions to learn from, and the detector's loss if it learns here too."""
        system, parses = self.system, [example.parse for example in examples]
        text, vectors = system.encode(parses)
        found = [example.found for example in examples if example.found is not None]
        loss: Tensor | float = 0.0
        if not found or not isinstance(system.detector, CandidateClassifier):
            scored = system.detector(text, vectors)
            loss = detection_loss(scored, examples)
        if not found:
            found = select(scored, system.detector.threshold, parses)
            if self.current_epoch == 0:  # the detector can't find them yet
                found = [
                    Found.of(dict.fromkeys(example.answers, -1.0) | dict(zip(*own, strict=True)))
                    for example, own in zip(examples, found, strict=True)
                ]
        return system.featurize(parses, text, vectors, found), loss

    def validation_step(self, examples: list[Example], _: int) -> None:
        for example, response in zip(examples, responses(self.system, examples), strict=True):
            self.scores.update(example.document, response)

    def on_validation_epoch_end(self) -> None:
        report = self.scores.compute()
        self.scores.reset()
        self.log_dict(
            {f"dev_{name}": scores["f1"] for name, scores in report.items() if isinstance(scores, dict)}
        )
        self.log("dev_conll", report["conll"], prog_bar=True)
        if report["conll"] > self.best_score:
            self.best_score, self.best_weights = (
                float(report["conll"]),
                copy.deepcopy(self.system.state_dict()),
            )

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["best"] = (self.best_score, self.best_weights)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.best_score, self.best_weights = checkpoint["best"]

    def on_train_epoch_start(self) -> None:
        # So that a resumed run draws the dropout that an unbroken one would have.
        torch.manual_seed(self.trainer.datamodule.seed + 1000 * self.current_epoch + self.global_rank)  # type: ignore[attr-defined]

    def configure_optimizers(self) -> Any:
        method = self.method
        named = list(self.system.named_parameters())
        groups = [
            {"params": [weight for name, weight in named if not name.startswith("encoder.tuned.")]},
            {
                "params": [weight for name, weight in named if name.startswith("encoder.tuned.")],
                "lr": method.encoder_learning_rate,
            },
        ]
        optimizer = torch.optim.AdamW(
            groups, method.learning_rate, weight_decay=method.weight_decay, fused=self.device.type == "cpu"
        )
        steps = int(self.trainer.estimated_stepping_batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.03 * steps + 1), 1 - step / steps)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
