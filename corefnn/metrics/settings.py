"""The choices that a score depends on."""

from dataclasses import dataclass

from corefnn.errors import CorefnnError

CHOICES = {"match": ("exact", "head", "partial"), "singletons": ("keep", "drop"), "convention": ("conll", "corefud")}


@dataclass(frozen=True)
class Settings:
    """How a response is compared with its key."""

    match: str = "exact"
    """When two mentions are twins: ``exact``, ``head`` or ``partial``."""
    singletons: str = "keep"
    """Whether to ``keep`` or ``drop`` both sides' entities of one mention."""
    drop_twinless_singletons: bool = False
    """Drop the response's singletons that have no twin in the key, as Rahman and Ng (2011) do."""
    convention: str = "conll"
    """Which official scorer to follow where the two disagree: ``conll`` or ``corefud``."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise CorefnnError(f"{name} is {getattr(self, name)!r}: choose from {', '.join(choices)}")


DEFAULT = Settings()
