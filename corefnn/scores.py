"""What passes between an engine and a decoder: link scores and facts about mentions in, a partition out.

It is all numbers and labels, in numpy. ``M`` counts one document's mentions, which are in text order: by first token,
and the longer first. ``K`` counts each mention's candidate antecedents.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from corefnn.text.grammar import Determiner, Gender, Kind, Likeness, Number

NARRATOR, UNNAMED = -1, -2
"""The speaker of a text that has no turns, and of the words outside the turns of one that has."""

RankerWeights = Mapping[str, Mapping[str, float]]
"""The cluster ranker's weights, by class of anaphor and then by feature."""


@dataclass(frozen=True, eq=False)
class Partition:
    """Which mentions corefer, as a link from each mention to an earlier one."""

    antecedents: np.ndarray  # [M]; an entity's first mention is its own antecedent
    log_odds: np.ndarray  # [M], of each decision, before calibration
    forced: np.ndarray  # [M], whether a rule made the link against the scores
    groups: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """Split antecedents: the mentions that each plural pronoun sums up."""

    @cached_property
    def labels(self) -> np.ndarray:  # [M]
        """The first mention of each mention's entity, so that equal partitions have equal labels."""
        return _roots(self.antecedents)

    @cached_property
    def previous(self) -> np.ndarray:  # [M]
        """The mention before each in its entity, or itself."""
        return links_from_labels(self.labels.tolist())


@dataclass(frozen=True, eq=False)
class LinkScores:
    """Each mention's candidate antecedents, the best first, scored in log odds against starting a new entity."""

    candidates: np.ndarray  # [M, K]
    log_odds: np.ndarray  # [M, K]; -inf where a mention has fewer than K candidates
    detection: np.ndarray  # [M], the log odds that it is a mention at all
    vectors: np.ndarray | None = None  # [M, width], from a tuned checkpoint
    ranker_weights: RankerWeights | None = None
    """Those that the checkpoint learnt for these scores, if any."""
    link_bias: float = 0.0
    """What the checkpoint's setting has added to all the log odds. It moves decisions, and not confidences."""
    chosen: Partition | None = None
    """The model's own links, where decoding is part of the model, as in the papers."""

    def __len__(self) -> int:
        return len(self.detection)

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros((0, 1), np.int64), np.zeros((0, 1)), np.zeros(0))

    def partition(self, antecedents: Sequence[int] | np.ndarray) -> Partition:
        """The partition that these links make, with each link's log odds worked out from the scores.

        Args:
            antecedents: For each mention an earlier one, or itself if it starts an entity.
        """
        antecedents = np.asarray(antecedents, np.int64)
        if antecedents.shape != (len(self),) or not ((antecedents >= 0) & (antecedents <= np.arange(len(self)))).all():
            raise ValueError("give one antecedent for each mention: an earlier mention's index, or its own")
        labels = _roots(antecedents)
        inside = labels[self.candidates] == labels[:, None]
        support = np.logaddexp.reduce(np.where(inside, self.log_odds, -np.inf), axis=1)
        return Partition(antecedents, support - self.log_odds_outside(inside), np.zeros(len(self), bool))

    def log_odds_outside(self, inside: np.ndarray) -> np.ndarray:  # [M, K] -> [M]
        """The summed odds of a new entity and of each candidate that isn't ``inside``.

        Args:
            inside: Whether each of the ``candidates`` is in the mention's own entity.
        """
        return np.logaddexp.reduce(np.where(inside, -np.inf, self.log_odds), axis=1, initial=0)


class MentionInfo(NamedTuple):
    """What a decoder may know of one mention. Words, names and speakers are numbers, within one document."""

    start: int
    end: int
    """In tokens."""
    sentence: int = 0
    kind: int = Kind.NOMINAL
    person: int = 3
    """Grammatical."""
    number: Number = Number.UNKNOWN
    gender: Gender = Gender.UNKNOWN
    """By its pronoun, title or noun, or as the user declared it."""
    is_declared: bool = False
    is_epicene: bool = False
    """Whether it is a pronoun that leaves gender open: "they", "xe" or "ze"."""
    type: str = ""
    """Such as ``person``. A pronoun has none."""

    determiner: Determiner = Determiner.NONE
    head: int = -1
    """Its head noun, in the singular."""
    modifiers: frozenset[int] = frozenset()
    """The words that tell it from others with that head."""
    labels: frozenset[int] = frozenset()
    """Those of them that are names or numbers, as in "the Leeds office" and "room 4"."""
    is_subject: bool = False
    subject: int | None = None
    """The subject of its clause, if it is another part of that."""
    is_reflexive: bool = False
    is_possessive: bool = False
    owner: int | None = None
    """The possessive that it starts with: "her" for "her sister"."""
    relative: str = ""
    """The relative that it describes, such as ``father``."""
    actors: frozenset[str] = frozenset()
    """Which of ``person`` and ``organization`` it may be, if a later "they" could count it among its members."""

    name: int | None = None
    """A person's."""
    usual_gender: Gender = Gender.UNKNOWN
    """That of most people with its first name."""
    name_words: frozenset[int] = frozenset()
    """Those of any proper name that it is, or has in apposition."""
    acronyms: frozenset[int] = frozenset()
    initials: frozenset[int] = frozenset()
    """The acronyms that it is or has in brackets, and those that its words could make."""
    aliases: tuple[int, ...] = ()
    """The last mentions with its name or its acronym."""
    same_as: int | None = None
    """The entity that the user declared its name to be."""
    namesakes: tuple[int, ...] = ()
    """Earlier uses of its name that lie too far back for the engine to judge."""
    character: int | None = None
    """The recurring person that its name stands for throughout the text."""
    character_gender: Gender = Gender.UNKNOWN

    speaker: int | None = None
    """Who says it. None inside a quotation."""
    is_speaker: bool = False
    """Whether it is "I"."""
    is_addressee: bool = False
    """Whether it is "you", or a word such as "madam" that is said to someone."""
    is_quoted_deictic: bool = False
    """Whether it is one of those two inside a quotation, and so depends on a speaker who is chosen after decoding."""
    participant: int | None = None
    """The speaker whom its name fits, or to whom its "you" is said."""

    @property
    def is_pronoun(self) -> bool:
        return self.kind == Kind.PRONOUN

    @property
    def has_named_speaker(self) -> bool:
        return self.speaker not in (None, NARRATOR, UNNAMED)


@dataclass(frozen=True, eq=False)
class MentionTable:
    """One document's mentions."""

    rows: Sequence[MentionInfo]
    likeness: Callable[[int, int], Likeness]
    """Compares two names by their numbers."""
    spouses: Mapping[int, tuple[int, str]] = field(default_factory=dict)
    """By a name such as Mr. Hale, the name Mrs. Hale and the relative ``wife``."""

    def column(self, name: str) -> np.ndarray:  # [M]
        """One field or property of `MentionInfo`, for every mention.

        Args:
            name: Such as ``kind`` or ``is_pronoun``.
        """
        return np.array([getattr(row, name) for row in self.rows])


def links_from_labels(labels: Iterable[Hashable]) -> np.ndarray:  # [M]
    """Link each mention to the nearest earlier one with its label."""
    links, last = [], dict[Hashable, int]()
    for mention, label in enumerate(labels):
        links.append(last.get(label, mention))
        last[label] = mention
    return np.array(links, np.int64)


def _roots(antecedents: np.ndarray) -> np.ndarray:
    roots = antecedents.tolist()
    for mention, antecedent in enumerate(roots):
        roots[mention] = roots[antecedent]
    return np.array(roots, np.int64)
