"""The Lightning modules of the three supervised models, whatever their scorer, encoder and detector."""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any
from weakref import WeakKeyDictionary

import pytorch_lightning as pl
import torch
from torch import Tensor

from corefnn.metrics import Settings
from corefnn.parsed.detectors import Detected, select
from corefnn.parsed.models.losses import Objective, Targets, ranking_loss, targets
from corefnn.parsed.models.supervised import Supervised
from corefnn.parsed.system import Prepared, System
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.loader import Loader
from corefnn.trainers.parsed.detection import PhraseTypes, detection_loss
from corefnn.trainers.parsed.distillation import Distillation
from corefnn.trainers.parsed.examples import Example, in_batches, pack_labels
from corefnn.trainers.parsed.validation import Training, prepare
from corefnn.trainers.schedule import with_linear_decay

_WARM_UP = 0.03
_SHORT_TOKENS = 200  # shorter documents cost less to featurize anew together than to score one by one
_UNFOUND_LOGIT = -1.0
# Features that training can't change are computed once, for all epochs and all members of an ensemble.
_FIXED: WeakKeyDictionary[Example, dict[int | None, Prepared]] = WeakKeyDictionary()


def prepared_once(system: System, example: Example) -> Prepared:
    """The batch of an example whose mentions are settled, for a system with no encoder."""
    by_window, window = _FIXED.setdefault(example, {}), system.design.window
    if window not in by_window:
        by_window[window] = prepare(system, [example])
    return by_window[window]


@dataclass(frozen=True)
class Optimization:
    C: float | None
    learning_rate: float
    encoder_learning_rate: float
    weight_decay: float


class ExampleBatches(pl.LightningDataModule):
    """Batches for gradient descent. ``forms`` are versions of the same documents; each epoch draws one of each."""

    def __init__(
        self, forms: Sequence[Sequence[Example]], dev: Sequence[Example], *, tokens: int, seed: int, epochs: int
    ) -> None:
        super().__init__()
        self.train, self.dev, self.seed, self.tokens = forms[0], dev, seed, tokens
        self.identity = digest([(example.document.text, list(example.gold_spans.items())) for example in forms[0]])
        self.tokens_per_epoch = sum(len(example.parse) * example.share for example in forms[0])
        chance = random.Random(seed)
        self.epochs = []
        for _ in range(epochs):
            drawn = [chance.choice(forms_of_one) for forms_of_one in zip(*forms, strict=True)]
            drawn = [example for example in drawn if chance.random() < example.share] or drawn
            chance.shuffle(drawn)
            self.epochs.append(list(in_batches(drawn, tokens)))
        self.steps = max(map(len, self.epochs))

    def train_dataloader(self) -> Loader:
        """Gives every epoch and process the same number of steps, repeating a few batches if it must."""
        assert self.trainer is not None
        trainer, processes = self.trainer, self.trainer.world_size
        steps = -(-self.steps // processes)
        return Loader(
            lambda: islice(
                cycle(self.epochs[trainer.current_epoch]), trainer.global_rank, steps * processes, processes
            ),
            steps,
        )

    def val_dataloader(self) -> Loader:
        """Gives each process its share of dev. Shares may be uneven, since only their final counts are summed."""
        assert self.trainer is not None
        batches = list(in_batches(self.dev[self.trainer.global_rank :: self.trainer.world_size])) or [[]]
        return Loader(lambda: iter(batches), len(batches))

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # the system makes its tensors on its own device


class SupervisedTraining(Training):
    def __init__(
        self, system: System, objective: Objective, optimization: Optimization, data: ExampleBatches, settings: Settings
    ) -> None:
        super().__init__(system, settings)
        self.objective, self.optimization, self.data = objective, optimization, data
        self.types = PhraseTypes(system.encoder.width, data.train) if system.encoder else None
        self.distillation: Distillation | None = None
        self.best_score = -1.0
        self.best_weights: dict[str, Tensor] = {}

    @property
    def model(self) -> Supervised:
        assert isinstance(self.system.model, Supervised)
        return self.system.model

    def on_train_start(self) -> None:
        torch.set_flush_denormal(True)  # the tiny gradients of sure decisions would cost a CPU a quarter of its time

    def on_train_end(self) -> None:
        torch.set_flush_denormal(False)

    def on_train_epoch_start(self) -> None:
        # So that a resumed run draws the dropout that an unbroken one would have.
        torch.manual_seed(self.data.seed + 1000 * self.current_epoch + self.global_rank)

    def training_step(self, examples: list[Example], _: int) -> Tensor:
        if self.system.encoder is None and examples[0].found is not None:
            short = [example for example in examples if len(example.parse) < _SHORT_TOKENS]
            losses = [
                self._linking_loss([example], prepared_once(self.system, example))
                for example in examples
                if example not in short
            ]
            loss = sum(
                losses,
                self._linking_loss(short, prepare(self.system, short))
                if short
                else torch.zeros((), device=self.device),
            )
        else:
            loss = self._joint_loss(examples)
        # Each step carries its tokens' share of the penalty, so that an epoch sums to the objective over C.
        share = sum(len(example.parse) for example in examples) / self.data.tokens_per_epoch
        penalty = sum(weight.square().sum() for weight in self.model.scorer.parameters()) / 2
        loss = (loss + share * penalty / (self.optimization.C or torch.inf)) / self.data.tokens
        self.log("loss", loss, prog_bar=True, on_step=False, on_epoch=True, batch_size=1, sync_dist=True)
        return loss

    def _joint_loss(self, examples: Sequence[Example]) -> Tensor:
        """The detector learns too, and the model learns from the mentions that it finds at this moment."""
        system, parses = self.system, [example.parse for example in examples]
        text, vectors = system.encode(parses)
        with torch.set_grad_enabled(bool(self.distillation) or not all(example.partial for example in examples)):
            scored = system.detector(text, vectors)
        found = []
        for example, own in zip(examples, select(scored, system.detector.threshold, parses), strict=True):
            unfound = example.gold_spans if self.current_epoch == 0 and not example.partial else ()
            logits = dict.fromkeys(unfound, _UNFOUND_LOGIT) | dict(zip(*own, strict=True))
            found.append(example.found or Detected.of(logits))
        prepared = system.featurize(parses, text, vectors, found)
        loss = detection_loss(scored, examples)
        if self.types and vectors is not None:
            loss = loss + self.types.loss(vectors, examples)
        if not self.distillation:
            return loss + self._linking_loss(examples, prepared)
        if not len(batch := prepared.batch):
            return loss + self.distillation.loss(parses, batch, scored, None)
        scores, (labels, target) = self.model.scores(batch), self._targets(examples, prepared)
        loss = loss + ranking_loss(scores, self.model.instances(batch, labels, target, self.objective), self.objective)
        return loss + self.distillation.loss(parses, batch, scored, scores)

    def _linking_loss(self, examples: Sequence[Example], prepared: Prepared) -> Tensor:
        if not len(batch := prepared.batch):
            return batch.detection.sum()
        return self.model.loss(batch, *self._targets(examples, prepared), self.objective)

    def _targets(self, examples: Sequence[Example], prepared: Prepared) -> tuple[Tensor, Targets]:
        batch, labels = prepared.batch, pack_labels(examples, prepared.found, self.device)
        complete = torch.tensor([not example.partial for example in examples], device=self.device)
        return labels, targets(labels, batch.candidates, complete[batch.text.document[batch.mentions.head]])

    def on_scored(self, conll: float) -> None:
        if conll > self.best_score:
            self.best_score, self.best_weights = conll, copy.deepcopy(self.system.state_dict())

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["best"] = (self.best_score, self.best_weights)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.best_score, self.best_weights = checkpoint["best"]

    def configure_optimizers(self) -> Any:
        """AdamW, its rate rising briefly and then falling to zero, which lets a hinge loss converge."""
        named = list(self.named_parameters())
        pretrained = [weight for name, weight in named if name.startswith("system.encoder.tuned.")]
        fresh = [weight for name, weight in named if not name.startswith("system.encoder.tuned.")]
        groups: list[dict[str, Any]] = [
            {"params": fresh},
            {"params": pretrained, "lr": self.optimization.encoder_learning_rate},
        ]
        optimizer = torch.optim.AdamW(
            groups,
            self.optimization.learning_rate,
            weight_decay=self.optimization.weight_decay,
            # Lightning can't clip a fused optimizer's gradients in mixed precision.
            fused=self.device.type == "cpu" and self.trainer.precision == "32-true",
        )
        return with_linear_decay(optimizer, self.trainer, _WARM_UP)
