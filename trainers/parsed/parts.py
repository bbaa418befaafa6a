"""Trains the parts of a larger system one by one. Finished ones are kept, so a stopped run goes on with the next."""

import torch
from torch import Tensor

from corefnn.parsed import storage
from corefnn.parsed.system import System
from corefnn.trainers.data.digest import digest
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import cache_encodings
from corefnn.trainers.parsed.job import Job


def train_part(job: Job, start: dict[str, Tensor] | None = None) -> System:
    """From a job made by `Job.for_part`, and whatever weights there are to start with."""
    saved = job.folder / digest(job.identity, [(e.document.text, list(e.answers.items())) for e in job.train])[:12]
    if saved.exists():
        return storage.load(saved)
    torch.manual_seed(job.config.seed)
    part = System(job.config.design).to(job.device)
    cache_encodings(part)
    part.load_state_dict(start or {}, strict=False)
    part = METHODS.build(job.config.method).fit(part, job).eval()
    if job.is_first_process:
        storage.save(part, saved)
    return part


def train_copies(system: System, job: Job) -> System:
    """Each copy is a run of its own, from the next seed."""
    weights = system.state_dict()
    for number in range(job.config.copies):
        own = f".copies.{number}."
        start = {name.replace(own, "."): weight for name, weight in weights.items() if own in name and job.config.init}
        trained = train_part(job.for_part(f"copy {number + 1}", copies=1, seed=job.config.seed + number), start)
        for part in ("encoder", "detector", "model.scorer"):
            weights |= trained.get_submodule(part).state_dict(prefix=part + own)
    system.load_state_dict(weights)
    return system
