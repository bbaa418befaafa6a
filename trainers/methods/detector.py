"""Trains the mention detector alone, for a model that has nothing to learn."""

from corefnn.errors import CorefnnError
from corefnn.parsed.system import System
from corefnn.trainers.methods import Method
from corefnn.trainers.parsed.config import METHODS
from corefnn.trainers.parsed.job import Job


@METHODS.register("detector")
class DetectorOnly(Method):
    def fit(self, system: System, job: Job) -> System:
        if system.model.state_dict():
            raise CorefnnError(f"the method 'detector' would leave the model {system.design.model['name']!r} untrained")
        job.with_mentions(system, job.train)
        return system
