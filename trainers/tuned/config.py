"""The keys of a config that has ``engine: tuned``."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from corefnn import checkpoint
from corefnn.decoding.ranker_weights import ANAPHOR_CLASSES
from corefnn.errors import CorefnnError
from corefnn.support.registry import SCORERS
from corefnn.trainers.config import RunConfig, load_config
from corefnn.trainers.data.sources import Source, as_sources
from corefnn.tuned.design import Design

Chance = Annotated[float, Field(ge=0, le=1)]


class SchemeSource(Source):
    scheme: str | None = None
    """Which of the model's schemes it teaches; None is the default for each document's language."""
    teacher: str | None = None
    """A tuned checkpoint whose scores on these texts are learnt, in place of any annotation."""
    repeated_only: bool | None = None
    """Whether it leaves out the phrases that are mentioned once. The network's own stand in for them. With ``replay``,
    the default is whether it has no such phrase."""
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
    """Shorter pieces share a step until they have this many words, each counted as one and a half."""
    learning_rate: PositiveFloat = 8e-4
    encoder_learning_rate: PositiveFloat = 4e-4
    weight_decay: Annotated[float, Field(ge=0)] = 0.02
    clip: PositiveFloat | None = 1.0
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto"
    """``auto`` is ``bf16-mixed`` on a GPU, and on a CPU that has instructions for it."""
    int8: bool = False
    """Whether a CPU multiplies by the frozen weights in int8, which trains adapters faster."""
    vary: Variation = Variation()


class Ranker(BaseModel):
    """How the cluster ranker is fitted, once the network is trained."""

    model_config = ConfigDict(extra="forbid")

    train: Annotated[list[SchemeSource], BeforeValidator(as_sources)] = []
    """Annotated texts that the network hasn't learnt from. By default the dev documents, if they are enough."""
    init: str | None = None
    """The checkpoint whose ranker it starts from, if not the config's own ``init``."""
    epochs: Annotated[int, Field(ge=0)] = 1
    """With 0, it stays as it starts."""
    penalty: PositiveFloat = 100.0
    """On the squared distance from the starting weights, each scaled by its feature's size."""
    merge_cost: Annotated[float, Field(ge=0)] = 1.4
    """How much more a wrong merge of two entities costs, by the log of the pronouns that it misnames."""
    boldness: Annotated[float, Field(allow_inf_nan=False)] = 0.7
    """How much less any other wrong link costs than a missed one, in log odds."""
    anaphors: list[Literal[ANAPHOR_CLASSES]] = list(ANAPHOR_CLASSES)  # type: ignore[valid-type]
    """The classes of mention whose weights are learnt."""


class Config(Design, RunConfig):
    engine: str = "tuned"
    train: Annotated[list[SchemeSource], BeforeValidator(as_sources)] = []  # type: ignore[assignment]
    dev: Annotated[list[SchemeSource], BeforeValidator(as_sources)] = []  # type: ignore[assignment]
    method: Method = Method()
    ranker: Ranker = Ranker()
    replay: Annotated[float, Field(ge=0)] = 0
    """How many words of our own corpus an epoch has for each word of ``train``, against forgetting."""
    compare: bool = False
    """Whether to print the scores of ``init`` and of the result, on held-back texts and on general ones."""
    workers: Annotated[int, Field(ge=0)] | None = None
    """The processes that make batches. By default none on a CPU, and several for each GPU."""
    export: bool | None = None
    """Whether to write the checkpoint as ``corefnn export`` does. By default, if ``init`` is exported."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.scorer = SCORERS.complete(self.scorer)
        for source in (*self.train, *self.dev, *self.ranker.train):
            if source.scheme not in (None, *self.schemes):
                raise ValueError(f"{source.path}: its scheme {source.scheme!r} is not among {', '.join(self.schemes)}")
        return self

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})


def config_for(model: str | Path | None, settings: dict[str, Any]) -> Config:
    """The config ``finetune`` for this checkpoint, changed by a caller's keyword arguments."""
    if "plugins" in settings:  # a Lightning checkpoint holds these arguments, and must name no code
        raise CorefnnError("plugins: import the module that registers your scorer instead")
    overrides = {f"method.{key}" if key in Method.model_fields else key: value for key, value in settings.items()}
    if model and checkpoint.engine_of(checkpoint.read_config(checkpoint.locate(model))) != "tuned":
        raise CorefnnError(f"{model}: is not a checkpoint of the tuned engine: train it with corefnn.trainers.train")
    seed = int(os.environ.get("PL_GLOBAL_SEED", "0"))  # as seed_everything sets it, in every process
    return load_config("finetune", {"seed": seed} | overrides | {"init": model and str(model)})
