"""The config of a run that trains the parsed engine."""

from typing import Annotated

from corefnn.parsed.system import Design
from corefnn.support.registry import Registry, Spec
from corefnn.trainers.config import RunConfig

METHODS = Registry(
    "training method", group="corefnn.trainers.methods", own=["corefnn.trainers.methods"], default="gradient"
)


class Config(RunConfig, Design):
    """A `Design`, and how to train it."""

    method: Annotated[Spec, METHODS.validator()] = {"name": "gradient"}

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})
