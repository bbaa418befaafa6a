"""Trains the parts of a larger system one by one. Finished ones are kept, so a stopped run goes on with the next."""

import torch

from corefnn import checkpoint
from corefnn.detectors import Detector
from corefnn.system import System
from corefnn.trainers.config import METHODS
from corefnn.trainers.examples import cache_encodings, digest
from corefnn.trainers.job import Job


def train_part(job: Job, detector: Detector | None = None) -> System:
    """From a job made by `Job.for_part`, and a trained detector to start with."""
    saved = job.folder / digest(job.identity, [(e.document.text, list(e.answers.items())) for e in job.train])[:12]
    if saved.exists():
        return checkpoint.load(saved)
    torch.manual_seed(job.config.seed)
    part = System(job.config.design).to(job.device)
    cache_encodings(part)
    if detector:
        part.detector.load_state_dict(detector.state_dict())
    part = METHODS.build(job.config.method).fit(part, job).eval()
    if job.is_first_process:
        checkpoint.save(part, saved)
    return part


def train_copies(system: System, job: Job) -> System:
    """Each copy is a run of its own, from the next seed."""
    weights = system.state_dict()
    for number in range(job.config.copies):
        trained = train_part(job.for_part(f"copy {number + 1}", copies=1, seed=job.config.seed + number))
        for part in ("encoder", "detector", "model.scorer"):
            weights |= trained.get_submodule(part).state_dict(prefix=f"{part}.copies.{number}.")
    system.load_state_dict(weights)
    return system
