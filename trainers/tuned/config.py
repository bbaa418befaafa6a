"""The keys of a config that has ``engine: tuned``."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from corefnn.support.registry import SCORERS
from corefnn.trainers.config import RunConfig
from corefnn.trainers.data.sources import Source, as_sources
from corefnn.tuned.design import Design

Chance = Annotated[float, Field(ge=0, le=1)]


class SchemeSource(Source):
    scheme: str | None = None
    """Which of the model's schemes it teaches; None is the default for each document's language."""
    teacher: str | None = None
    """A tuned checkpoint whose scores on these texts are learnt, in place of any annotation."""
    repeated_only: bool = False
    """Whether it leaves out the phrases that are mentioned once. The network's own stand in for them."""
    raw_text: bool = False
    """Whether to learn from our own words of its text, as users will bring it, rather than from the corpus's."""
    singletons: Literal["keep", "drop"] | None = None
    """For scoring a dev corpus; None is the config's own setting."""


class Variation(BaseModel):
    """The chance that a training piece is changed in each way, to be more like what users bring."""

    model_config = ConfigDict(extra="forbid")

    short: Chance = 0.15
    """Of being cut into pieces of a few sentences."""
    other_names: Chance = 0.2
    other_genders: Chance = 0.15
    lower_case: Chance = 0.05
    no_paragraphs: Chance = 0.2
    no_speakers: Chance = 0.15


class Method(BaseModel):
    model_config = ConfigDict(extra="forbid")

    epochs: Annotated[int, Field(ge=0)] = 5
    """With 0, the weights of ``init`` are only calibrated and scored again."""
    piece_words: Annotated[int, Field(ge=20, le=3000)] = 700
    """The longest stretch of a document that is learnt from at once."""
    batch_words: PositiveInt = 450
    """Shorter pieces share a step until they have this many words."""
    learning_rate: PositiveFloat = 8e-4
    encoder_learning_rate: PositiveFloat = 4e-4
    weight_decay: Annotated[float, Field(ge=0)] = 0.02
    clip: PositiveFloat | None = 1.0
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto"
    """``auto`` is ``bf16-mixed`` on a GPU, and on a CPU that has instructions for it."""
    int8: bool = False
    """Whether a CPU multiplies by the frozen weights in int8, which trains adapters faster."""
    vary: Variation = Variation()


class Config(Design, RunConfig):
    engine: str = "tuned"
    train: Annotated[list[SchemeSource], BeforeValidator(as_sources)] = []  # type: ignore[assignment]
    dev: Annotated[list[SchemeSource], BeforeValidator(as_sources)] = []  # type: ignore[assignment]
    method: Method = Method()
    export: bool | None = None
    """Whether to write the checkpoint as ``corefnn export`` does. By default, if ``init`` is exported."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.scorer = SCORERS.complete(self.scorer)
        for source in (*self.train, *self.dev):
            if source.scheme not in (None, *self.schemes):
                raise ValueError(f"{source.path}: its scheme {source.scheme!r} is not among {', '.join(self.schemes)}")
        return self

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})
