"""What every training method works with: a run with its parsed examples, and jobs for the parts of a larger system."""

import copy
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.parsed import storage
from corefnn.parsed.detectors.candidates import CandidateClassifier
from corefnn.parsed.system import System
from corefnn.trainers.data.digest import digest
from corefnn.trainers.data.sources import Source
from corefnn.trainers.parsed.config import METHODS, Config
from corefnn.trainers.parsed.detection import jackknife
from corefnn.trainers.parsed.examples import Example, as_raw_text, cache_encodings, load_examples
from corefnn.trainers.run import Run


class Job(Run):
    config: Config

    def __init__(self, config: Config, *, progress: bool = False) -> None:
        super().__init__(config, progress=progress)
        self._detected: dict[bool, tuple[list[Example], dict[str, Tensor]]] = {}
        """By ``raw_text``: the examples with their mentions, and the weights of the detector that found them."""

    def fit(self, module: pl.LightningModule, data: pl.LightningDataModule, **options: Any) -> pl.Trainer:
        """Lightning leaves the module on the CPU, but its parts may be shared with a system that goes on."""
        trainer = super().fit(module, data, **options)
        self.discard_state()
        module.to(self.device)
        return trainer

    def load(self, sources: Sequence[Source], *, annotated: bool = True) -> list[Example]:
        examples = load_examples(sources, self.config.data, self.config.pipeline)
        for example in examples if annotated else ():
            if example.document.entities is None and not example.partial:
                raise CorefnnError(f"{example.document.place} has no annotated entities to learn from")
        return examples

    @cached_property
    def train(self) -> list[Example]:
        if not (examples := self.load(self.config.train)):
            raise CorefnnError("nothing to train on: set --train to an annotated file")
        sizes = [len(e.mentions) for own in examples if not own.partial for e in own.document.entities or ()]
        if self.config.singletons == "drop" and sizes.count(1) > len(sizes) / 4:
            advice = "to find and score them, add --singletons keep --detector.threshold 0.4"
            warnings.warn(f"the training data has entities of one mention: {advice}", CorefnnWarning, stacklevel=1)
        return examples

    @cached_property
    def dev(self) -> list[Example]:
        examples = self.load(self.config.dev)
        return (
            [replace(example, found=example.given) for example in examples]
            if self.config.mentions == "given"
            else examples
        )

    def with_mentions(self, system: System, examples: Sequence[Example]) -> list[Example]:
        """Train a detector that can be trained on its own, and settle the mentions that the model learns from.

        A neural detector, or one being fine-tuned, learns along with the model instead.
        """
        if self._trains_apart(system):
            examples = jackknife(system, examples, self.config.seed)
        if self.config.mentions == "given":
            return [replace(example, found=example.given) for example in examples]
        return list(examples)

    def train_detector(self, system: System, *, raw_text: bool) -> list[list[Example]]:
        """Run `with_mentions` on the training examples, once for all the parts of a system.

        Returns the examples as they were given and, with ``raw_text``, a second list of them as raw text.
        """
        is_shared = self._trains_apart(system)
        if is_shared and raw_text in self._detected:
            examples, weights = self._detected[raw_text]
            system.detector.load_state_dict(weights)
        else:
            bare = as_raw_text(self.train, self.config.pipeline) if raw_text else []
            examples = self.with_mentions(system, [*self.train, *bare])
            if is_shared:
                self._detected[raw_text] = examples, copy.deepcopy(system.detector.state_dict())
        count = len(self.train)
        return [examples[:count], examples[count:]] if raw_text else [examples]

    def _trains_apart(self, system: System) -> bool:
        """Whether the detector is trained before the model, rather than along with it."""
        return isinstance(system.detector, CandidateClassifier) and not self.config.init

    def for_part(self, name: str, **changes: Any) -> "Job":
        """The job of training one part of this system, on the same examples. The dev documents stay held out."""
        _ = self.train  # loaded now, so that all parts share it
        part = copy.copy(self)
        part.config, part.folder, part.dev = (
            self.config.model_copy(update=changes),
            self.folder / re.sub(r"\W+", "-", name),
            [],
        )
        return part


def train_part(job: Job, start: dict[str, nn.Module] | None = None) -> System:
    """Train the system of a job from `Job.for_part`. A finished one is kept, so a stopped run goes on with the next.

    ``start`` has modules, by path, whose weights it begins with.
    """
    saved = job.folder / digest(job.identity, [(e.document.text, list(e.gold_spans.items())) for e in job.train])[:12]
    if saved.exists():
        return storage.load(saved)
    torch.manual_seed(job.config.seed)
    part = System(job.config.design).to(job.device)
    cache_encodings(part)
    for path, module in (start or {}).items():
        part.get_submodule(path).load_state_dict(module.state_dict())
    part = METHODS.build(job.config.method).fit(part, job).eval()
    if job.is_first_process:
        storage.save(part, saved)
    return part


def train_copies(system: System, job: Job) -> System:
    """Train each of the system's averaged copies as a system of its own, from successive seeds."""
    for number in range(job.config.copies):
        own_job = job.for_part(f"copy {number + 1}", copies=1, seed=job.config.seed + number)
        modules = system.copy_parts(number)
        trained = train_part(own_job, modules if job.config.init else None)
        for path, module in modules.items():
            module.load_state_dict(trained.get_submodule(path).state_dict())
    return system
