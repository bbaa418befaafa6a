"""Trains any of the three supervised models, with any scorer, by gradient descent."""

from typing import Annotated, Literal

import torch
from pydantic import Field, PositiveFloat, PositiveInt

from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed.models.ensemble import Ensemble, Member
from corefnn.parsed.models.losses import Objective
from corefnn.parsed.models.supervised import Supervised
from corefnn.parsed.system import System
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.distillation import Distillation
from corefnn.trainers.parsed.examples import in_batches
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.supervised import ExampleBatches, Optimization, SupervisedTraining
from corefnn.trainers.parsed.validation import prepare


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
        window: PositiveInt | None = None,
        raw_text: bool = False,
        teacher: str | None = None,
        keep: Literal["best", "last"] = "best",
        precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto",
    ) -> None:
        """The objective is ``½‖w‖² + C · Σ loss`` over the scorer's weights, or without C the loss alone.

        ``window`` replaces the system's while it trains: a narrow one is cheaper, and the scorer carries over.
        """
        self.objective = Objective(loss, antecedent, missed_link_cost, false_link_cost)
        self.optimization = Optimization(C, learning_rate, encoder_learning_rate, weight_decay)
        self.epochs, self.batch_tokens, self.clip, self.window = epochs, batch_tokens, clip, window
        self.raw_text, self.teacher, self.keep, self.precision = raw_text, teacher, keep, precision

    def fit(self, system: System, job: Job) -> System:
        if isinstance(system.model, Ensemble) and job.config.init:
            return self._fine_tune_members(system, job)
        if not isinstance(system.model, Supervised):
            raise CorefnnError(
                f"the model {system.design.model['name']!r} is not trained by the method 'gradient': "
                "start from its own config, or from adapt-em or adapt-haghighi-klein"
            )
        self._train(system.with_window(self.window) if self.window else system, job)
        return system

    def _train(self, system: System, job: Job) -> None:
        assert isinstance(system.model, Supervised)
        forms = job.train_detector(system, raw_text=self.raw_text)
        if lexical := system.model.featurizer.lexical:
            with torch.no_grad():
                lexical.learn(prepare(system, batch).batch.mentions for batch in in_batches(forms[0]))

        data = ExampleBatches(forms, job.dev, tokens=self.batch_tokens, seed=job.config.seed, epochs=self.epochs)
        module = SupervisedTraining(
            system.train(), self.objective, self.optimization, data, Settings(singletons=job.config.singletons)
        )
        module.distillation = Distillation(system, self.teacher) if self.teacher else None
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

    def _fine_tune_members(self, system: System, job: Job) -> System:
        """Fine-tune each supervised member in turn, with the shared detector. The voting weights stay as they are."""
        assert isinstance(system.model, Ensemble)
        for member, design in zip(system.model.members, system.design.model["members"], strict=True):
            if isinstance(member, Member) and isinstance(member.model, Supervised):
                part = job.for_part(member.label, **{key: design[key] for key in ("model", "encoder", "copies")})
                alone = System(part.config.design)
                alone.encoder, alone.detector, alone.model = (
                    member.encoder or system.encoder,
                    system.detector,
                    member.model,
                )
                self.fit(alone.to(job.device), part)
        return system
