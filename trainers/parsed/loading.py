"""Hands batches of examples to Lightning."""

import random
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import pytorch_lightning as pl

from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.loader import Loader
from corefnn.trainers.parsed.examples import Example, in_batches


class Examples(pl.LightningDataModule):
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
