"""What every training method works with: the config, the data, and a Lightning trainer that resumes."""

import copy
import re
import shutil
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import ModelCheckpoint, RichProgressBar
from pytorch_lightning.loggers import CSVLogger, TensorBoardLogger
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities import rank_zero_only

from corefnn import checkpoint
from corefnn.errors import CorefnnError, CorefnnWarning, import_extra
from corefnn.parsed.detectors import Detector
from corefnn.parsed.detectors.candidates import CandidateClassifier
from corefnn.parsed.system import System
from corefnn.support.devices import choose_device
from corefnn.trainers.config import Config, Source
from corefnn.trainers.detection import jackknife
from corefnn.trainers.examples import Example, as_raw_text, digest, load_examples


class Job:
    def __init__(self, config: Config, *, progress: bool = False) -> None:
        self.config, self.progress = config, progress
        self.device = choose_device(config.device)
        self.folder = config.output.resolve().with_name(f"{config.output.resolve().name}.run")
        """Logs and the state to resume from, beside the checkpoint."""
        self._forms: dict[bool, tuple[list[Example], Detector]] = {}

    def load(self, sources: Sequence[Source], *, annotated: bool = True) -> list[Example]:
        examples = load_examples(sources, self.config.data, self.config.pipeline)
        for example in examples if annotated else ():
            if example.document.entities is None and not example.partial:
                raise CorefnnError(f"{example.document.place} has no annotated entities to learn from")
        return examples

    @cached_property
    def train(self) -> list[Example]:
        if not (examples := self.load(self.config.train)):
            raise CorefnnError("nothing to train on: set --train to an annotated file")
        sizes = [len(e.mentions) for own in examples if not own.partial for e in own.document.entities or ()]
        if self.config.singletons == "drop" and sizes.count(1) > len(sizes) / 4:
            advice = "to find and score them, add --singletons keep --detector.threshold 0.4"
            warnings.warn(f"the training data has entities of one mention: {advice}", CorefnnWarning, stacklevel=1)
        return examples

    @cached_property
    def dev(self) -> list[Example]:
        examples = self.load(self.config.dev)
        return (
            [replace(example, found=example.given) for example in examples]
            if self.config.mentions == "given"
            else examples
        )

    def with_mentions(self, system: System, examples: Sequence[Example]) -> list[Example]:
        """Train a detector that can be trained on its own, and settle the mentions that the model learns from.

        A neural detector, or one being fine-tuned, learns along with the model instead.
        """
        if isinstance(system.detector, CandidateClassifier) and not self.config.init:
            examples = jackknife(system, examples, self.config.seed)
        if self.config.mentions == "given":
            return [replace(example, found=example.given) for example in examples]
        return list(examples)

    def forms(self, system: System, *, raw_text: bool) -> list[list[Example]]:
        """The training examples as they were given, and if asked also as raw text, `with_mentions`."""
        if raw_text not in self._forms or not isinstance(system.detector, CandidateClassifier) or self.config.init:
            bare = as_raw_text(self.train, self.config.pipeline) if raw_text else []
            self._forms[raw_text] = self.with_mentions(system, [*self.train, *bare]), system.detector
        examples, system.detector = self._forms[raw_text]
        return [examples[start : start + len(self.train)] for start in range(0, len(examples), len(self.train))]

    def for_part(self, name: str, **changes: Any) -> "Job":
        """The job of training one part of this system, on the same examples. The dev documents stay held out."""
        _ = self.train  # loaded now, so that all parts share it
        part = copy.copy(self)
        part.config, part.folder, part.dev = (
            self.config.model_copy(update=changes),
            self.folder / re.sub(r"\W+", "-", name),
            [],
        )
        return part

    @property
    def is_first_process(self) -> bool:
        """Under DDP, the one that writes."""
        return getattr(rank_zero_only, "rank", 0) == 0

    @property
    def identity(self) -> str:
        """Changes with every setting that bears on the result."""
        config = self.config
        start = checkpoint.read_config(checkpoint.locate(config.init)).get("weights_sha256") if config.init else None
        return digest(
            config.model_dump(mode="json", exclude={"device", "logger", "description", "notes", "data"}), start
        )

    def fit(
        self, module: pl.LightningModule, data: pl.LightningDataModule, *, epochs: int, **options: Any
    ) -> pl.Trainer:
        """Run Lightning, from where an interrupted run of the same config and data stopped if there is one."""
        config = self.config
        state = self.folder / f"state-{digest(self.identity, getattr(data, 'identity', None))[:12]}"
        saver = ModelCheckpoint(state, "last", save_on_train_epoch_end=True, enable_version_counter=False)
        if config.logger == "tensorboard":
            import_extra("tensorboard", "tensorboard")
        several = config.devices * config.nodes > 1
        trainer = pl.Trainer(
            accelerator=self.device.type,
            devices=[self.device.index] if self.device.index is not None else config.devices,
            num_nodes=config.nodes,
            strategy=DDPStrategy(find_unused_parameters=True) if several else "auto",
            use_distributed_sampler=False,
            max_epochs=epochs,
            logger=(TensorBoardLogger if config.logger == "tensorboard" else CSVLogger)(self.folder, "logs"),
            callbacks=[
                saver,
                *options.pop("callbacks", ()),
                *([RichProgressBar(console_kwargs={"stderr": True})] if self.progress else []),
            ],
            enable_progress_bar=self.progress,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            log_every_n_steps=1,
            **options,
        )
        last: Path = state / "last.ckpt"
        trainer.fit(module, datamodule=data, ckpt_path=last if last.exists() else None, weights_only=True)
        trainer.strategy.barrier()
        if trainer.is_global_zero:
            shutil.rmtree(state, ignore_errors=True)
        return trainer
