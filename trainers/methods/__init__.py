"""Ways of fitting a system, one file each. A config's ``method`` names one and gives its settings."""

from corefnn.parsed.system import System
from corefnn.trainers.parsed.job import Job


class Method:
    """One way of training a system. Its settings are its constructor's keyword-only arguments."""

    def fit(self, system: System, job: Job) -> System:
        """Return the trained system: the given one, unless training settles a part of its design."""
        raise NotImplementedError
