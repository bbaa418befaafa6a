"""The tuned engine's Lightning module."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from corefnn.document import Document
from corefnn.metrics import Settings
from corefnn.metrics.modules import CorefScores
from corefnn.trainers.schedule import with_linear_decay
from corefnn.trainers.tuned.annotated import AnnotatedLosses
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.examples import Example
from corefnn.trainers.tuned.losses import WEIGHTS, Losses
from corefnn.trainers.tuned.taught import TaughtLosses
from corefnn.trainers.tuned.teachers import Teachers
from corefnn.trainers.tuned.validation import answer, settings_for
from corefnn.tuned.engine import TunedEngine
from corefnn.tuned.features import word_kinds
from corefnn.tuned.network import Network
from corefnn.tuned.network.words import Tagged
from corefnn.tuned.passage import Passage
from corefnn.tuned.torch_runtime import TorchRuntime

_WARM_UP = 0.04


class Training(pl.LightningModule):
    def __init__(self, network: Network, config: Config) -> None:
        super().__init__()
        self.network, self.method, self.seed, self.given = (
            network,
            config.method,
            config.seed,
            config.mentions == "given",
        )
        self.scores = CorefScores(settings_for(config.dev[0], config) if config.dev else Settings())
        self.teachers = Teachers()
        self.scheme = config.dev[0].scheme if config.dev else None
        self.strict_loading = False  # frozen weights are left out of the state to resume from

    def on_train_start(self) -> None:
        torch.set_flush_denormal(True)  # the tiny gradients of sure decisions would slow a CPU

    def on_train_end(self) -> None:
        torch.set_flush_denormal(False)

    def on_train_epoch_start(self) -> None:
        # So that a resumed run draws the dropout that an unbroken one would have.
        torch.manual_seed(self.seed + 1000 * self.current_epoch + self.global_rank)

    def training_step(self, pieces: list[Example], _: int) -> Tensor:
        totals: dict[str, Tensor] = defaultdict(lambda: torch.zeros((), device=self.device))
        tagged = self._read([piece.passage for piece in pieces])
        # The heads cost little, and their sums need the precision.
        with torch.autocast(self.device.type, enabled=False):
            for piece, words in zip(pieces, tagged, strict=True):
                for losses in self._losses(piece, words):
                    for name, loss in losses.items():
                        totals[name] = totals[name] + loss / self.method.batch_words
        # The zero term keeps a step with nothing to learn in the graph, as DDP needs.
        loss = sum((WEIGHTS[name] * totals[name] for name in WEIGHTS), 0 * tagged[0].vectors.sum())
        self.log_dict({"loss": loss, **totals}, on_step=True, batch_size=1)
        return loss

    def _losses(self, piece: Example, words: Tagged) -> Iterator[Losses]:
        if piece.annotations:
            yield from AnnotatedLosses(self.network, piece.passage, words)(piece)
        for teacher, scheme in piece.taught:
            lesson = self.teachers.lesson(teacher, piece.original or piece.passage, scheme, self.device)
            yield TaughtLosses(self.network, piece.passage, words)(lesson, scheme)

    def _read(self, passages: list[Passage]) -> list[Tagged]:
        network, design = self.network, self.network.design.encoder
        subwords = [network.vocabulary.encode(passage) for passage in passages]
        windows = [network.vocabulary.windows(own, design.window, design.overlap) for own in subwords]
        flat = [window for own in windows for window in own]
        ids, shapes, mask = (
            pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True).to(self.device)
            for rows in zip(*((w.ids, w.shapes, np.ones_like(w.ids)) for w in flat), strict=True)
        )
        rows = iter(network.encoder(ids, shapes, mask if len(passages) > 1 else None).float().unbind())
        tagged = []
        with torch.autocast(self.device.type, enabled=False):
            for passage, own, own_windows in zip(passages, subwords, windows, strict=True):
                states = torch.cat([next(rows)[window.kept] for window in own_windows])
                edges, kinds = (
                    torch.from_numpy(array).to(self.device)
                    for array in (np.stack([own.first, own.last], 1), word_kinds(passage, own))
                )
                tagged.append(network.words(torch.nn.functional.embedding(edges, states).flatten(1), kinds))
        return tagged

    def validation_step(self, keys: list[Document], _: int) -> None:
        engine = TunedEngine(TorchRuntime(self.network), {})
        for key in keys:
            self.scores.update(key, answer(engine, key, self.scheme, given=self.given).response)

    def on_validation_epoch_end(self) -> None:
        self.log("dev_conll", self.scores.compute()["conll"], prog_bar=True)
        self.scores.reset()

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimizer under mixed precision.
        if self.method.clip:
            torch.nn.utils.clip_grad_norm_(self.parameters(), self.method.clip)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        trained = {name for name, weight in self.named_parameters() if weight.requires_grad}
        checkpoint["state_dict"] = {
            name: weight for name, weight in checkpoint["state_dict"].items() if name in trained
        }

    def configure_optimizers(self) -> Any:
        """AdamW, its rate rising briefly and then falling to zero."""
        encoder = {weight for weight in self.network.encoder.model.parameters() if weight.requires_grad}
        trained = [weight for weight in self.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in trained if weight not in encoder]},
            {"params": [weight for weight in trained if weight in encoder], "lr": self.method.encoder_learning_rate},
        ]
        optimizer = torch.optim.AdamW(
            groups, self.method.learning_rate, weight_decay=self.method.weight_decay, fused=self.device.type == "cpu"
        )
        return with_linear_decay(optimizer, self.trainer, _WARM_UP)
