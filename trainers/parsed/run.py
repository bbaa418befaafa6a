"""One training run, from a config to a checkpoint."""

from typing import Any

import torch

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.metrics import Settings
from corefnn.parsed import storage
from corefnn.parsed.engine import ParsedEngine
from corefnn.parsed.system import System
from corefnn.pipeline import Pipeline
from corefnn.trainers import card
from corefnn.trainers.methods.ensemble import Ensembling
from corefnn.trainers.parsed.config import METHODS, Config
from corefnn.trainers.parsed.examples import cache_encodings
from corefnn.trainers.parsed.job import Job, train_copies
from corefnn.trainers.parsed.validation import answers, calibrate
from corefnn.trainers.validation import report


def train(config: Config, *, progress: bool = False) -> Pipeline:
    """Train, calibrate on the dev documents if there are any, and write the checkpoint to ``config.output``."""
    checkpoint.check_replaceable(config.output)
    method = METHODS.build(config.method)
    if isinstance(method, Ensembling) and method.joins_whole_checkpoints:
        return method.join_checkpoints(config)
    job = Job(config, progress=progress)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(config.seed)
        system = _start(config).to(job.device)
        system = train_copies(system, job) if config.copies > 1 else method.fit(system, job)
        system.to(job.device).eval()
    if job.is_first_process:
        cache_encodings(system)
        dev = list(answers(system, job.dev))
        error = calibrate(system, dev) if dev else None
        facts = card.about(config, report(dev, Settings(singletons=config.singletons)) if dev else None, error)
        storage.save(system, config.output, facts, model_card(config, facts), half=config.half)
    return ParsedEngine(system)


def _start(config: Config) -> System:
    system = System(config.design)
    if config.init:
        try:
            start = storage.load(config.init)
            if (start.design.copies > 1) != (config.copies > 1):
                raise CorefnnError(
                    f"{config.init}: has {start.design.copies} copies, which can't become {config.copies}"
                )
            # Not strict: a frozen encoder may now be tuned, which adds weights.
            system.load_state_dict(start.state_dict(), strict=False)
        except RuntimeError as error:
            raise CorefnnError(
                f"{config.init}: its weights don't fit the changed design: {str(error).splitlines()[1].strip()}"
            ) from error
    cache_encodings(system)
    return system


def model_card(config: Config, facts: dict[str, Any]) -> str:
    parts = (("Encoder", config.encoder), ("Mention detector", config.detector), ("Model", config.model))
    details = [
        f"**Language:** English, parsed by spaCy's `{config.pipeline}`.",
        f"**Annotation scheme:** {config.scheme}.",
        *(f"**{role}:** `{spec['name']}`." for role, spec in parts if spec),
    ]
    if teacher := config.method.get("teacher"):
        details.append(f"**Teacher:** the checkpoint `{teacher}`, by which the training data is also model-labelled.")
    return card.model_card(config, facts, details)
