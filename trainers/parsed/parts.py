"""Trains the parts of a larger system one by one. Finished ones are kept, so a stopped run goes on with the next."""

import torch
from torch import nn

from corefnn.parsed import storage
from corefnn.parsed.system import System
from corefnn.trainers.data.digest import digest
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.examples import cache_encodings
from corefnn.trainers.parsed.job import Job


def train_part(job: Job, start: dict[str, nn.Module] | None = None) -> System:
    """Train the system of a job from `Job.for_part`. ``start`` has modules, by path, whose weights it begins with."""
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
