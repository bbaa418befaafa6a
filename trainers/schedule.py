"""The learning rate's course, for any engine."""

from typing import Any

import pytorch_lightning as pl
import torch


def with_linear_decay(optimizer: torch.optim.Optimizer, trainer: pl.Trainer, warm_up: float) -> dict[str, Any]:
    """What ``configure_optimizers`` returns for a rate that rises over a share of the steps, and then falls to zero."""
    steps = int(trainer.estimated_stepping_batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (warm_up * steps + 1), 1 - step / steps)
    )
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
