"""The tuned engine's Lightning module."""

import math
from pathlib import Path
from typing import Any, Self

import pytorch_lightning as pl
import torch
from pytorch_lightning.strategies import ParallelStrategy
from torch import Tensor

from corefnn import checkpoint, metrics
from corefnn.engine import Request
from corefnn.errors import CorefnnError
from corefnn.trainers.schedule import with_linear_decay
from corefnn.trainers.tuned import finishing, frozen
from corefnn.trainers.tuned.config import Config, config_for
from corefnn.trainers.tuned.data import CorefDataModule, DevBatch
from corefnn.trainers.tuned.labels import LabelledBatch
from corefnn.trainers.tuned.losses import WEIGHTS, losses
from corefnn.trainers.tuned.rounding import round_embeddings, round_encoder
from corefnn.trainers.validation import Answer
from corefnn.tuned.batch import Batch
from corefnn.tuned.design import Design
from corefnn.tuned.engine import TunedEngine, stored_ranker
from corefnn.tuned.network import saving
from corefnn.tuned.scoring import Output
from corefnn.tuned.storage import Stored
from corefnn.tuned.torch_runtime import TorchRuntime

_WARM_UP = 0.04
_SANITY_DOCUMENTS = 2
_PRETRAINED = "network.encoder.model."
_OWN_KEYS = {
    *Design.model_fields,
    "method",
    "ranker",
    "seed",
    "export",
    "half",
    "description",
    "notes",
    "scheme",
    "singletons",
    "data",
}


class CorefModule(pl.LightningModule):
    """Trains a tuned network on the batches of a `CorefDataModule`, in any ``Trainer``.

    It logs ``loss`` and its parts at each step, and ``dev_conll`` after each validation.

    Args:
        model: The checkpoint to start from, as `corefnn.load` takes it. None starts from ``encoder.pretrained``.
        **settings: Keys of a config, such as ``scorer="bilinear"``, or of its ``method``, such as
            ``learning_rate=1e-4``. The defaults are those of ``corefnn train finetune``.
    """

    def __init__(self, model: str | Path | None = "default", **settings: Any) -> None:
        super().__init__()
        self.config = config = config_for(model, settings)
        self.save_hyperparameters({"model": config.init} | config.model_dump(mode="json", include=_OWN_KEYS))
        self.parent = Stored.open(checkpoint.locate(config.init)) if config.init else None
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self.network = saving.load(self.parent, config.design) if self.parent else saving.fresh(config.design)
        self.network.train()
        self._trainable = self._requiring_gradients()  # a user may freeze some of these later
        self.strict_loading = False  # frozen weights come from the parent: see `on_save_checkpoint`

    @classmethod
    def from_config(cls, config: Config) -> Self:
        """A module with a config's design and method.

        Args:
            config: What `corefnn.trainers.load_config` gave.
        """
        return cls(config.init, **config.model_dump(mode="json", include=_OWN_KEYS))

    def forward(self, batch: Batch) -> Output:
        """Every stage's scores.

        Args:
            batch: One that a `CorefDataModule` made.
        """
        return self.network(batch)

    def losses(self, batch: LabelledBatch) -> dict[str, Tensor]:
        """The weighted sum as ``loss``, and its parts.

        Args:
            batch: One that a `CorefDataModule` made.
        """
        totals, zero = losses(batch, self.network(batch)), torch.zeros((), device=self.device)
        parts = torch.stack([totals.get(name, zero) for name in WEIGHTS]) / batch.batch_words
        loss = sum((weight * part for weight, part in zip(WEIGHTS.values(), parts, strict=True)), zero)
        return {"loss": loss, **dict(zip(WEIGHTS, parts.detach(), strict=True))}

    def training_step(self, batch: LabelledBatch, _: int) -> Tensor:
        found = self.losses(batch)
        self.log_dict(found, on_step=True, batch_size=1)
        if found["loss"].requires_grad and not isinstance(self.trainer.strategy, ParallelStrategy):
            return found["loss"]
        # DDP wants a gradient for every weight, and a step may have nothing to teach some of them, or any.
        return found["loss"] + 0 * sum(weight.flatten()[0] for weight in self.parameters() if weight.requires_grad)

    def validation_step(self, batch: DevBatch, _: int) -> None:
        keys = batch.keys[:_SANITY_DOCUMENTS] if self.trainer.sanity_checking else batch.keys
        requests = [Request(key.question(given=batch.given), batch.given, scheme=batch.scheme) for key in keys]
        counts = metrics.Counts()
        for key, prediction in zip(keys, self.engine().predict(requests), strict=True):
            counts += metrics.count(key, Answer.of(key, prediction).response, batch.settings)
        total = self.trainer.strategy.reduce(torch.tensor(counts.array, device=self.device), reduce_op="sum")
        conll = metrics.report(metrics.Counts(total.cpu().numpy()), batch.settings)["conll"]
        self.log("dev_conll", conll, prog_bar=True, batch_size=1, sync_dist=True)

    def engine(self) -> TunedEngine:
        """The network as it is now, for `corefnn.Resolver`. Call ``eval()`` first."""
        fitted = (self.parent.calibration, stored_ranker(self.parent)) if self.parent else ({}, {})
        return TunedEngine(TorchRuntime(self.network), *fitted)

    def save(self, folder: str | Path) -> None:
        """Write a checkpoint for `corefnn.load`, calibrated on the data module's dev documents if they are enough.

        Under DDP, only the first process writes.

        Args:
            folder: A new one, or a checkpoint to replace.
        """
        if self.global_rank:
            return
        config, dev = self.config.model_copy(update={"output": Path(folder)}), []
        checkpoint.check_replaceable(config.output)
        if config.encoder.rounded and not self.network.encoder.rounded_files:
            raise CorefnnError("the encoder is not rounded yet: that happens as fit starts, so call it before save")
        if data := self._data:
            config, dev = data.credited(config), data.dev
        frozen.restore(self.network)
        finishing.write(finishing.pack(self.network, config, self.parent), config, self.parent, dev)

    @property
    def _data(self) -> CorefDataModule | None:
        data = getattr(self._trainer, "datamodule", None)
        return data if isinstance(data, CorefDataModule) else None

    def setup(self, stage: str) -> None:
        if stage != "fit":
            return
        frozen.restore(self.network)
        if self.config.encoder.rounded and not self.network.encoder.rounded_files:
            if not self._data:
                raise CorefnnError("rounding an encoder takes a sample of text: pass a CorefDataModule to fit")
            round_encoder(self.network.eval(), self._data.passages())
        if self.config.encoder.embedding_bits < 8:
            round_embeddings(self.network)
        self.network.train()
        on_cpu, precision = self.trainer.strategy.root_device.type == "cpu", self.trainer.precision
        may_use_int8 = on_cpu and precision in ("32-true", "bf16-mixed") and torch.backends.mkldnn.is_available()
        if self.config.method.int8 and may_use_int8:
            frozen.quantize(self.network)
        elif precision == "bf16-mixed":
            frozen.to_bfloat16(self.network)

    def teardown(self, stage: str) -> None:
        frozen.restore(self.network)
        torch.set_flush_denormal(False)

    def on_train_start(self) -> None:
        torch.set_flush_denormal(True)  # the tiny gradients of sure decisions would slow a CPU

    def on_train_epoch_start(self) -> None:
        # So that a resumed run draws the dropout that an unbroken one would have.
        torch.manual_seed(self.config.seed + 1000 * self.current_epoch + self.global_rank)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        # Frozen weights are most of a network with adapters, and are left out.
        kept, state = self._trainable | self._requiring_gradients(), checkpoint["state_dict"]
        checkpoint["state_dict"] = {
            name: weight for name, weight in state.items() if name in kept or not name.startswith(_PRETRAINED)
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if missing := sorted(self._trainable.difference(checkpoint["state_dict"])):
            raise CorefnnError(f"the saved state has no tensor {missing[0]!r}: it has another design or scorer")
        checkpoint["state_dict"] = self.state_dict() | checkpoint["state_dict"]  # or Lightning lists all that it lacks

    def _requiring_gradients(self) -> set[str]:
        return {name for name, weight in self.named_parameters() if weight.requires_grad}

    def configure_optimizers(self) -> Any:
        """AdamW, its rate rising briefly and then falling to zero."""
        method, trained = self.config.method, [weight for weight in self.parameters() if weight.requires_grad]
        encoder = set(self.network.encoder.model.parameters())
        groups: list[dict[str, Any]] = [
            {"name": "heads", "params": [weight for weight in trained if weight not in encoder]},
            {
                "name": "encoder",
                "params": [weight for weight in trained if weight in encoder],
                "lr": method.encoder_learning_rate,
            },
        ]
        # A fused step unscales the gradients itself, which would be after they are clipped.
        fused = self.device.type in ("cpu", "cuda") and not getattr(self.trainer.precision_plugin, "scaler", None)
        optimizer = torch.optim.AdamW(groups, method.learning_rate, weight_decay=method.weight_decay, fused=fused)
        has_end = 0 < self.trainer.estimated_stepping_batches < math.inf
        return with_linear_decay(optimizer, self.trainer, _WARM_UP) if has_end else optimizer

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: float | None = None, gradient_clip_algorithm: str | None = None
    ) -> None:
        # Lightning's own refuses a fused optimizer.
        plugin, limit = self.trainer.precision_plugin, gradient_clip_val
        clip = plugin.clip_grad_by_value if gradient_clip_algorithm == "value" else plugin.clip_grad_by_norm
        if limit := self.config.method.clip if limit is None else limit:
            clip(optimizer, limit)
