"""What a training run of any engine needs: a device, a folder, and a Lightning trainer that resumes."""

import logging
import os
import shutil
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import LearningRateMonitor, ModelCheckpoint, RichProgressBar
from pytorch_lightning.plugins.environments import ClusterEnvironment, LightningEnvironment, TorchElasticEnvironment
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities import rank_zero_only

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.support.devices import choose_device
from corefnn.trainers.config import RunConfig
from corefnn.trainers.data.digest import digest
from corefnn.trainers.loggers import make_logger
from corefnn.trainers.resuming import WholeStates, resumable, users_code

_GPU_STEPS_PER_LOG = 20
"""Logging a value waits for the device."""


class Run:
    def __init__(self, config: RunConfig, *, progress: bool = False) -> None:
        self.config, self.progress = config, progress
        if ":" in config.device and config.devices > 1:
            raise CorefnnError(
                f"device {config.device} is one GPU, but devices is {config.devices}: "
                "set device to cuda, and choose the GPUs with CUDA_VISIBLE_DEVICES"
            )
        self.device, self._cluster = choose_device(config.device), _cluster(config)
        if self.device.type != "cpu" and config.devices > (present := torch.accelerator.device_count()):
            raise CorefnnError(f"devices is {config.devices}, but this machine has {present}")
        self.folder = config.output.resolve().with_name(f"{config.output.resolve().name}.run")
        """Logs and the state to resume from, beside the checkpoint."""
        self._states: list[Path] = []

    @property
    def is_first_process(self) -> bool:
        """Under DDP, the one that writes."""
        return getattr(rank_zero_only, "rank", 0) == 0

    def say(self, message: str) -> None:
        if self.is_first_process:
            print(message, file=sys.stderr)

    @property
    def identity(self) -> str:
        """Changes with every setting that bears on the result."""
        config = self.config
        start = checkpoint.read_config(checkpoint.locate(config.init)).get("weights_sha256") if config.init else None
        return digest(
            config.model_dump(
                mode="json", exclude={"engine", "device", "logger", "description", "notes", "data", "workers"}
            ),
            start,
        )

    def fit(
        self, module: pl.LightningModule, data: pl.LightningDataModule, *, epochs: int, **options: Any
    ) -> pl.Trainer:
        """Run Lightning, from where an interrupted run of the same config, data and code stopped if there is one.

        ``data.identity``, if it has one, tells one set of data from another. ``options`` go to the ``Trainer``.
        """
        config = self.config
        identity = digest(self.identity, getattr(data, "identity", None), users_code(module, config.plugins))
        self._states.append(state := self.folder / f"state-{identity[:12]}")
        if last := resumable(state / "last.ckpt"):
            self.say(f"Resuming the interrupted run from {last}")
        elif set(self.folder.glob("state-*")) - set(self._states):
            self.say(f"Starting afresh: the interrupted run in {self.folder} had other settings, data or code")
        saver = ModelCheckpoint(state, "last", save_on_train_epoch_end=True, enable_version_counter=False)
        logger = make_logger(config.logger, self.folder)
        logger.log_hyperparams(config.model_dump(mode="json", exclude={"logger"}))  # which may hold a key
        several = config.devices * config.nodes > 1
        trainer = pl.Trainer(
            accelerator=self.device.type,
            devices=[self.device.index] if self.device.index is not None else config.devices,
            num_nodes=config.nodes,
            strategy=DDPStrategy(find_unused_parameters=True) if several else "auto",
            use_distributed_sampler=False,
            max_epochs=epochs,
            logger=logger,
            callbacks=[
                saver,
                LearningRateMonitor(),
                *options.pop("callbacks", ()),
                *([RichProgressBar(console_kwargs={"stderr": True})] if self.progress else []),
            ],
            plugins=[WholeStates(), *self._cluster],
            enable_progress_bar=self.progress,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            log_every_n_steps=1 if self.device.type == "cpu" else _GPU_STEPS_PER_LOG,
            **options,
        )
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(module, datamodule=data, ckpt_path=last, weights_only=True)
        except SystemExit as exit:
            if isinstance(exit.__context__, KeyboardInterrupt):
                # Lightning has turned it into a status of 1, and would leave Ctrl-C ignored.
                signal.signal(signal.SIGINT, on_interrupt)
                raise KeyboardInterrupt from None
            raise
        trainer.strategy.barrier()
        return trainer

    def discard_state(self) -> None:
        """Until this is called, running again repeats no epoch of any `fit` so far."""
        for state in self._states if self.is_first_process else ():
            shutil.rmtree(state, ignore_errors=True)


def _cluster(config: RunConfig) -> list[ClusterEnvironment]:
    """Lightning takes SLURM's tasks for its processes, even where srun didn't start them."""
    if "SLURM_NTASKS" not in os.environ or TorchElasticEnvironment.detect():
        return []
    tasks = int(os.environ.get("SLURM_STEP_NUM_TASKS", "1"))
    if tasks == config.nodes == 1:
        return [LightningEnvironment()]
    if tasks != config.devices * config.nodes or os.environ.get("SLURM_NTASKS_PER_NODE") != str(config.devices):
        raise CorefnnError(
            f"SLURM's tasks don't match devices {config.devices} and nodes {config.nodes}: "
            "start the command with srun --nodes=N --ntasks-per-node=D, and give it --nodes N --devices D"
        )
    return []


def quiet_lightning() -> None:
    """Silence Lightning's tips, which concern an API that users of our commands never see."""
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", module=name)
