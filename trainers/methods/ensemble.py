"""Trains or loads an ensemble's members, and fits their combination on the dev documents."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat

from corefnn import checkpoint
from corefnn.ensemble import VotingEngine
from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed import storage
from corefnn.parsed.detectors.candidates import CandidateClassifier
from corefnn.parsed.models.ensemble import Ensemble, Member
from corefnn.parsed.system import System
from corefnn.support.registry import EncoderSpec, ModelSpec, Spec
from corefnn.trainers.ensemble import join
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.combining import HeldOut
from corefnn.trainers.parsed.config import METHODS, Config
from corefnn.trainers.parsed.examples import cache_encodings
from corefnn.trainers.parsed.job import Job, train_part


class MemberRecipe(BaseModel):
    """A checkpoint whose model joins as it is, or a model to train on the ensemble's data and mentions."""

    model_config = ConfigDict(extra="forbid", validate_default=True)

    checkpoint: str | None = None
    model: ModelSpec | None = None
    encoder: EncoderSpec | None = None
    method: Annotated[Spec, METHODS.validator()] = {"name": "gradient"}


@METHODS.register("ensemble")
class Ensembling(Method):
    def __init__(
        self,
        *,
        members: Annotated[dict[str, MemberRecipe], Field(min_length=1)],
        metric: Literal["bcub", "conll"] = "bcub",
        drop_twinless_singletons: bool = True,
        grid: Sequence[NonNegativeFloat] = (0, 0.5, 1, 2, 3, 5),
        raw_text: bool = False,
    ) -> None:
        """``metric`` is what hill climbing raises, and ``grid`` the weights that it tries.

        ``raw_text`` trains the shared detector as the members' setting of that name does.
        """
        self.members = {label: MemberRecipe.model_validate(recipe) for label, recipe in members.items()}
        self.metric, self.drop_twinless_singletons, self.grid, self.raw_text = (
            metric,
            drop_twinless_singletons,
            grid,
            raw_text,
        )

    @property
    def joins_whole_checkpoints(self) -> bool:
        """Whether some member isn't the parsed engine's, and so can't share the others' mentions and features."""
        folders = (checkpoint.locate(recipe.checkpoint) for recipe in self.members.values() if recipe.checkpoint)
        return any(checkpoint.engine_of(checkpoint.read_config(folder)) != "parsed" for folder in folders)

    def join_checkpoints(self, config: Config) -> VotingEngine:
        folders = {}
        for label, recipe in self.members.items():
            if recipe.model or not recipe.checkpoint:
                raise CorefnnError(f"member {label!r}: beside a tuned member, it must be a checkpoint: train it first")
            folders[label] = checkpoint.locate(recipe.checkpoint)
        if config.model["name"] != "ensemble":
            raise CorefnnError("the method 'ensemble' needs the model 'ensemble'")
        combine, settings = config.model["combine"], self._settings(config)
        return join(folders, config, combine, metric=self.metric, grid=self.grid, settings=settings)

    def _settings(self, config: Config) -> Settings:
        return Settings(singletons=config.singletons, drop_twinless_singletons=self.drop_twinless_singletons)

    def fit(self, system: System, job: Job) -> System:
        if not isinstance(system.model, Ensemble) or not job.dev:
            raise CorefnnError("the method 'ensemble' needs the model 'ensemble', and dev documents to fit it on")
        if not job.config.init:
            if not isinstance(system.detector, CandidateClassifier):
                raise CorefnnError(
                    "an ensemble trains only the detector 'candidates': for another, set init to a checkpoint"
                )
            job.train_detector(system, raw_text=self.raw_text)
        trained = {label: self._member(label, recipe, system, job) for label, recipe in self.members.items()}
        ensemble = _join(system, trained)
        HeldOut(ensemble, job.dev, self._settings(job.config)).fit(self.metric, self.grid)
        return ensemble

    def _member(self, label: str, recipe: MemberRecipe, system: System, job: Job) -> System:
        if (recipe.checkpoint is None) == (recipe.model is None):
            raise CorefnnError(f"member {label!r}: give either a checkpoint or a model")
        if recipe.checkpoint:
            return storage.load(recipe.checkpoint)
        own = job.for_part(label, model=recipe.model, encoder=recipe.encoder, method=recipe.method, copies=1)
        return train_part(own, {"detector": system.detector} if job.config.init else None)


def _join(system: System, members: dict[str, System]) -> System:
    """Make the ensemble from the system's detector and the members' models."""
    designs = [
        {"label": label} | member.design.model_dump(include={"model", "encoder", "copies"})
        for label, member in members.items()
    ]
    joined = System(system.design.model_copy(update={"model": system.design.model | {"members": designs}}))
    joined.encoder, joined.detector = system.encoder, system.detector
    assert isinstance(joined.model, Ensemble)
    for slot, member in zip(joined.model.members, members.values(), strict=True):
        assert isinstance(slot, Member)
        slot.encoder, slot.model = member.encoder, member.model
    cache_encodings(joined)
    return joined.to(system.device)
