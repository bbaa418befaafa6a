"""What is known of an entity so far, and how much that speaks against a mention's joining it."""

import math
from collections import Counter
from typing import NamedTuple

from corefnn.text.english.people import Likeness, likeness
from corefnn.text.grammar import Number
from corefnn.text.names import Name
from corefnn.tuned.decoding.cast import Character
from corefnn.tuned.decoding.profiles import Profile

NEVER = math.inf
COSTS = {
    "other gender": 8.0,
    "it for a person": 2.5,
    "they for he or she": 3.0,
    "other number": 1.5,
    "contradictory name": 8.0,
    "unrelated name": 2.0,
    "you for the speaker": 4.0,
}
"""In log odds. None is forbidden outright, since the tags and the earlier links may be wrong."""
_GENDERED = ("he", "she")


class Joiner(NamedTuple):
    """A mention, with what the whole text says of it."""

    mention: int
    profile: Profile
    character: Character | None
    speaker: str | None
    """Who says it: "" for the narrator, and None inside a quotation or where that is unknown."""
    is_guest: bool = False
    """Whether it is a quotation's "I", "you" or "my dear", which may yet be moved, and so ties nothing together."""
    participant: str | None = None
    """The speaker whom a name fits, or to whom a "you" in a short turn is said."""


class Growing:
    __slots__ = ("addressed_by", "character", "declared", "members", "names", "numbers", "pronouns", "speaker")

    def __init__(self) -> None:
        self.members: list[int] = []
        self.pronouns: Counter[str] = Counter()
        self.declared = ""
        self.numbers = [0, 0, 0]
        self.names: set[Name] = set()
        self.character: Character | None = None
        self.speaker: str | None = None
        """The speaker whose "I" it holds."""
        self.addressed_by: set[str] = set()

    def add(self, joiner: Joiner) -> None:
        profile = joiner.profile
        self.members.append(joiner.mention)
        if joiner.is_guest:
            return
        if profile.pronouns:
            self.pronouns[profile.pronouns] += 1
            self.declared = profile.pronouns if profile.declared else self.declared
        if profile.pronouns != "they":  # which one person may go by
            self.numbers[profile.number] += 1
        if profile.name:
            self.names.add(profile.name)
            self.character = self.character or joiner.character
        if joiner.speaker is not None and profile.is_speaker:
            self.speaker = joiner.speaker
        if joiner.speaker and profile.is_addressee:
            self.addressed_by.add(joiner.speaker)

    @property
    def goes_by(self) -> str:
        """The nominative of its pronouns, if it has any."""
        settled = self.declared or (self.character.gender if self.character else "")
        return settled or max(self.pronouns, key=self.pronouns.__getitem__, default="")

    def objection(self, joiner: Joiner) -> float:
        profile = joiner.profile
        cost = self._on_pronouns(joiner) + self._on_speakers(joiner)
        if profile.number and profile.pronouns != "they" and self.numbers[profile.number] < max(self.numbers[1:]) / 2:
            cost += COSTS["other number"]
        if profile.name and self.names:
            if joiner.character and self.character:
                return cost if joiner.character is self.character else NEVER
            found = [likeness(profile.name, name) for name in self.names]
            if Likeness.CONTRADICTORY in found and Likeness.SAME not in found:
                cost += COSTS["contradictory name"]
            elif max(found) == Likeness.UNRELATED:
                cost += COSTS["unrelated name"] * (3 if joiner.character or self.character else 1)
        return cost

    def _on_pronouns(self, joiner: Joiner) -> float:
        theirs = (joiner.character.gender if joiner.character else "") or joiner.profile.pronouns
        if not theirs or theirs == (own := self.goes_by):
            return 0
        if not own:
            return COSTS["it for a person"] if theirs == "it" and self.names else 0
        if (self.declared or joiner.profile.declared) and "they" not in (own, theirs):
            return NEVER
        if own in _GENDERED and theirs in _GENDERED:
            return COSTS["other gender"] if not (self.character and self.character.gender) else NEVER
        if own in _GENDERED or theirs in _GENDERED:
            return COSTS["it for a person" if "it" in (own, theirs) else "they for he or she"]
        return 0

    def _on_speakers(self, joiner: Joiner) -> float:
        if joiner.speaker is None:
            return 0
        if joiner.profile.is_speaker:
            is_plural = self.numbers[Number.PLURAL] > self.numbers[Number.SINGULAR]
            if self.speaker not in (None, joiner.speaker) or is_plural:
                return NEVER
            return COSTS["you for the speaker"] * (joiner.speaker in self.addressed_by)
        if joiner.profile.is_addressee and joiner.speaker:
            return COSTS["you for the speaker"] * (self.speaker == joiner.speaker)
        return 0
