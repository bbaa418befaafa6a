"""Trains the mention detector alone, for a model that has nothing to learn."""

from corefnn.errors import CorefnnError
from corefnn.parsed.system import System
from corefnn.trainers.config import METHODS
from corefnn.trainers.job import Job
from corefnn.trainers.methods import Method


@METHODS.register("detector")
class DetectorOnly(Method):
    def fit(self, system: System, job: Job) -> System:
        if system.model.state_dict():
            raise CorefnnError(f"the method 'detector' would leave the model {system.design.model['name']!r} untrained")
        job.with_mentions(system, job.train)
        return system
