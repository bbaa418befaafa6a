"""Training with Lightning. Inference never imports this package."""

from corefnn.trainers.config import load_config, train

__all__ = ["load_config", "train"]
