"""Hands each process its steps of training pieces, and its dev documents."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any

import pytorch_lightning as pl

from corefnn.document import Document
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.loader import Loader
from corefnn.trainers.tuned.config import Config
from corefnn.trainers.tuned.examples import Example
from corefnn.trainers.tuned.pieces import plan_epoch


class Pieces(pl.LightningDataModule):
    def __init__(self, groups: Sequence[Sequence[Example]], dev: Sequence[Document], config: Config) -> None:
        super().__init__()
        self.groups, self.dev, self.method, self.seed = groups, dev, config.method, config.seed
        self.identity = digest([_identity(example) for group in groups for example in group])
        self.steps = len(plan_epoch(groups, self.method, self.seed, 0))

    def train_dataloader(self) -> Loader:
        """Every epoch and process has as many steps, which may take a few pieces twice or leave a few out."""
        assert self.trainer is not None
        trainer, processes = self.trainer, self.trainer.world_size
        count = -(-self.steps // processes)

        def steps() -> Iterator[list[Example]]:
            planned = cycle(plan_epoch(self.groups, self.method, self.seed, trainer.current_epoch))
            return islice(planned, trainer.global_rank, count * processes, processes)

        return Loader(steps, count)

    def val_dataloader(self) -> Loader:
        assert self.trainer is not None
        own = list(self.dev[self.trainer.global_rank :: self.trainer.world_size])
        return Loader(lambda: iter([own]), 1)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # pieces are plain Python, and the losses make their own tensors


def _identity(example: Example) -> str:
    return digest(example.passage.words, [list(annotation.entities.items()) for annotation in example.annotations])
