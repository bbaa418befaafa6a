"""Training with Lightning. Inference never imports this package."""

from corefnn.trainers.config import load_config
from corefnn.trainers.run import train

__all__ = ["load_config", "train"]
