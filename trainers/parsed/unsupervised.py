"""What EM and Gibbs sampling share: rounds over unlabelled text, whose counts are summed across processes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pytorch_lightning as pl
import torch
from pydantic import TypeAdapter
from torch import Tensor

from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.system import System
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.sources import Sources
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.examples import Example, in_batches, pack_labels
from corefnn.trainers.parsed.job import Job
from corefnn.trainers.parsed.validation import Training, prepare

_TOKENS_AT_ONCE = 50_000


def batches(system: System, examples: Sequence[Example]) -> Iterator[ParsedBatch]:
    for some in in_batches(examples, _TOKENS_AT_ONCE):
        with torch.no_grad():
            batch = prepare(system, some).batch
        if len(batch):
            yield batch


@torch.no_grad()
def with_labels(system: System, examples: Sequence[Example]) -> tuple[ParsedBatch, Tensor]:
    prepared = prepare(system, examples)
    return prepared.batch, pack_labels(examples, prepared.found, system.device)


class Unsupervised(Method):
    def __init__(self, *, labelled: Sources = [], detector_data: Sources = []) -> None:  # noqa: B006
        """The config's ``train`` is unlabelled, and ``labelled`` is the annotated document to start from.

        The mention detector is that of ``init``, or else learns from ``detector_data``, or from ``labelled``.
        """
        self.labelled, self.detector_data = map(TypeAdapter(Sources).validate_python, (labelled, detector_data))

    def examples(self, system: System, job: Job) -> tuple[list[Example], list[Example]]:
        """Settle the detector, and return the unlabelled and the labelled examples."""
        config = job.config
        if not self.labelled and not config.init:
            raise CorefnnError(
                "nothing to start from: set --method.labelled to an annotated document, or --init to a checkpoint"
            )
        if not (unlabelled := job.load(config.train, annotated=False)):
            raise CorefnnError("nothing to train on: set --train to a file or a folder of text")
        if not (labelled := job.load(self.labelled)) and self.labelled:
            raise CorefnnError(f"{self.labelled[0].path}: has no words to learn from")
        if not config.init:
            job.with_mentions(system, job.load(self.detector_data) or labelled)
        if config.mentions == "predicted":
            return unlabelled, labelled
        for example in unlabelled:
            if example.document.mentions is None:
                raise CorefnnError(f"{example.document.place} has no mentions of its own: set --mentions predicted")
        return [replace(e, found=e.given) for e in unlabelled], [replace(e, found=e.given) for e in labelled]


class Shards(pl.LightningDataModule):
    """Gives each process all its documents as an epoch's single step, so shares may be uneven or empty."""

    def __init__(self, unlabelled: list[Example], labelled: list[Example], dev: list[Example]) -> None:
        super().__init__()
        self.unlabelled, self.dev = unlabelled, dev
        self.identity = digest(
            [example.document.text for example in unlabelled],
            [(example.document.text, list(example.gold_spans.items())) for example in labelled],
        )

    def train_dataloader(self) -> Any:
        return self._loader(self.unlabelled)

    def val_dataloader(self) -> Any:
        return self._loader(self.dev)

    def _loader(self, examples: list[Example]) -> Any:
        assert self.trainer is not None
        own: Any = [examples[self.trainer.global_rank :: self.trainer.world_size]]
        return torch.utils.data.DataLoader(own, batch_size=None, collate_fn=list)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # the system makes its tensors on its own device


class Rounds(Training):
    """Training with no optimizer: each epoch is one `round`."""

    def __init__(self, system: System, settings: Settings) -> None:
        super().__init__(system.eval(), settings)
        self.automatic_optimization = False

    def round(self, examples: list[Example]) -> dict[str, Tensor]:
        """Update the model from this process's examples, and return what to log."""
        raise NotImplementedError

    def summed(self, counts: Tensor) -> Tensor:
        return self.trainer.strategy.reduce(counts, reduce_op="sum")

    def training_step(self, examples: list[Example], _: int) -> None:
        with torch.no_grad():
            self.log_dict(self.round(examples), prog_bar=True, on_step=False, on_epoch=True, batch_size=1)
        # Lightning counts steps, and so saves the state to resume from, only if its stand-in optimizer steps.
        self.optimizers().step()  # type: ignore[union-attr]

    def configure_optimizers(self) -> None:
        return None
