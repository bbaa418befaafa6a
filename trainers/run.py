"""What a training run of any engine needs: a device, a folder, and a Lightning trainer that resumes."""

import logging
import shutil
import signal
import warnings
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import ModelCheckpoint, RichProgressBar
from pytorch_lightning.loggers import CSVLogger, TensorBoardLogger
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities import rank_zero_only

from corefnn import checkpoint
from corefnn.errors import import_extra
from corefnn.support.devices import choose_device
from corefnn.trainers.config import RunConfig
from corefnn.trainers.data.digest import digest
from corefnn.trainers.resuming import WholeStates, resumable


class Run:
    def __init__(self, config: RunConfig, *, progress: bool = False) -> None:
        self.config, self.progress = config, progress
        self.device = choose_device(config.device)
        self.folder = config.output.resolve().with_name(f"{config.output.resolve().name}.run")
        """Logs and the state to resume from, beside the checkpoint."""
        self._state: Path | None = None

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
            config.model_dump(mode="json", exclude={"engine", "device", "logger", "description", "notes", "data"}),
            start,
        )

    def fit(
        self, module: pl.LightningModule, data: pl.LightningDataModule, *, epochs: int, **options: Any
    ) -> pl.Trainer:
        """Run Lightning, from where an interrupted run of the same config and data stopped if there is one.

        ``data.identity``, if it has one, tells one set of data from another. ``options`` go to the ``Trainer``.
        """
        config = self.config
        self._state = state = self.folder / f"state-{digest(self.identity, getattr(data, 'identity', None))[:12]}"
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
            plugins=[WholeStates()],
            enable_progress_bar=self.progress,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            log_every_n_steps=1,
            **options,
        )
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(module, datamodule=data, ckpt_path=resumable(state / "last.ckpt"), weights_only=True)
        except SystemExit as exit:
            if isinstance(exit.__context__, KeyboardInterrupt):
                # Lightning has turned it into a status of 1, and would leave Ctrl-C ignored.
                signal.signal(signal.SIGINT, on_interrupt)
                raise KeyboardInterrupt from None
            raise
        trainer.strategy.barrier()
        return trainer

    def discard_state(self) -> None:
        """Until this is called, running again repeats no epoch of the last `fit`."""
        if self._state and self.is_first_process:
            shutil.rmtree(self._state, ignore_errors=True)


def quiet_lightning() -> None:
    """Silence Lightning's tips, which concern an API that users of our commands never see."""
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", module=name)
