"""Left to right, each mention joins the entity whose members hold most of its probability, or starts one."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from corefnn.text.grammar import Kind, Number
from corefnn.tuned.decoding.entity import Growing, Joiner
from corefnn.tuned.decoding.groups import parties
from corefnn.tuned.decoding.kin import Kin
from corefnn.tuned.decoding.namesakes import Namesakes
from corefnn.tuned.decoding.profiles import Profile
from corefnn.tuned.scoring import Scored

_NEGLIGIBLE = -4.0
_FAR_NAMESAKE = 1.0
"""The log odds that a name is that of an entity last named too long ago for the network to judge."""
_PRONOUN_BIAS = 0.4
"""Training pieces begin in mid-text, so the network has seen too many pronouns with no antecedent."""
_DOUBT = 1.5
"""How much a doubtful span loses. A pronoun is still better off with it than with someone else."""
_ECHO = 0.15
"""The weight of a link to a pronoun, which mostly repeats the evidence of its own antecedent."""
_RECENT, _MISFIT = 4, 0.4
_SELF_OWNED = 0.02
_SAME_RELATIVE = 2.5
"""The log odds that someone's father or wife is the one already known."""
_PARTICIPANT, _DECLARED = 2.5, 0.5
"""The log odds that "you" or a name is a speaker, and "he" the last one declared male, beside the network's links."""


class Choice(NamedTuple):
    """Why a mention is in its entity."""

    probability: float
    """Of that entity, among those that it could join and "new entity"."""
    forced: bool = False
    """Whether its name or its speaker decided, against the network's choice."""


class Joining:
    def __init__(self, scored: Scored, profiles: Sequence[Profile], link_bias: float) -> None:
        self.options, self.profiles, self.link_bias = scored.antecedents, profiles, link_bias
        spans = scored.reading.spans
        self.sentences: list[int] = scored.reading.sentences[spans.start].tolist()
        self._doubts: list[float] = (_DOUBT * np.logaddexp(0, -spans.logit)).tolist()
        self.groups: dict[int, list[int]] = {}
        """The mentions that each split antecedent sums up."""
        self.entity_of: list[Growing] = []
        self.choices: list[Choice] = []
        self._joiners: Sequence[Joiner] = ()
        self._counts: list[int] = []  # of each mention's options that are worth weighing
        self._homes: dict[Hashable, int] = {}  # a mention of each character and each speaker
        self._namesakes, self._kin = Namesakes(scored.passage.words), Kin()
        self._speaker_entities: dict[str, Growing] = {}  # each one's "I", or till then their name or "you"
        self._last_declared: dict[str, Growing] = {}  # by "he" or "she"

    def run(self, joiners: Sequence[Joiner]) -> None:
        self._joiners = joiners
        self._counts = (self.options.scores > _NEGLIGIBLE).sum(1).tolist()
        for joiner in joiners:
            self._join(joiner, self._given_owner(joiner, self._odds(joiner)))
            self._remember(joiner, self.entity_of[-1])

    def _remember(self, joiner: Joiner, entity: Growing) -> None:
        profile = joiner.profile
        self._namesakes.add(joiner.mention, profile)
        if profile.name:
            self._kin.add_name(profile.name, entity)
        owned = joiner.mention - 1
        if self._owns(joiner.mention, owned) and self.profiles[owned].kin and not joiner.is_guest:
            self._kin.add(entity, self.profiles[owned].kin, self.entity_of[owned])
        if profile.declared and profile.pronouns != "it":
            self._last_declared[profile.pronouns] = entity
        if joiner.speaker and profile.is_speaker:
            self._speaker_entities[joiner.speaker] = entity
        elif joiner.participant:
            self._speaker_entities.setdefault(joiner.participant, entity)

    def _join(self, joiner: Joiner, odds: dict[Growing, float]) -> None:
        new = math.exp(-self.link_bias - self._bias(joiner))
        best = max((entity for entity in odds if odds[entity] > new), key=odds.__getitem__, default=None)
        if joiner.profile.is_pronoun and joiner.profile.phrase.plural and self._starts_group(joiner, best):
            best = None
        entity = self._home(joiner) or best or Growing()
        share = odds.get(entity, 0) if entity.members else 1
        self.choices.append(Choice(share / (1 + sum(odds.values())), bool(entity.members) and entity is not best))
        self.entity_of.append(entity)
        entity.add(joiner)

    def _bias(self, joiner: Joiner) -> float:
        profile = joiner.profile
        if not profile.is_pronoun:
            return -self._doubts[joiner.mention]
        may_be_empty = profile.pronouns in ("", "it") and not profile.phrase.possessive
        return 0 if may_be_empty else _PRONOUN_BIAS

    def _home(self, joiner: Joiner) -> Growing | None:
        """A character's name and a speaker's "I" go where they went the first time."""
        key = joiner.character or (joiner.speaker if joiner.profile.is_speaker else None)
        first = joiner.mention if key is None else self._homes.setdefault(key, joiner.mention)
        return None if first == joiner.mention else self.entity_of[first]

    def _odds(self, joiner: Joiner) -> dict[Growing, float]:
        """Each entity's so far, against 1 for "new entity"."""
        count = self._counts[joiner.mention]
        if not (count or joiner.profile.phrase.kind == Kind.NAME or joiner.profile.is_pronoun):
            return {}
        scores = dict(zip(*(column[joiner.mention, :count].tolist() for column in self.options), strict=True))
        odds: dict[Growing, float] = defaultdict(float)
        for mention, score in scores.items():
            other = self._joiners[mention]
            if mention < len(self.entity_of) and (joiner.is_guest or not other.is_guest):
                entity = self.entity_of[mention]
                is_echo = other.profile.is_pronoun and other.profile.phrase.person == 3 and len(entity.members) > 1
                doubt = 0 if joiner.profile.is_pronoun else self._doubts[mention]
                odds[entity] += math.exp(min(score, 30) - doubt) * (_ECHO if is_echo else 1)
        costs = {entity: entity.objection(joiner) + self._misfit(entity, scores) for entity in odds}
        odds = {entity: own * math.exp(-costs[entity]) for entity, own in odds.items()}
        for mention in self._namesakes.far_before(joiner.mention, joiner.profile):
            namesake = self.entity_of[mention]
            odds[namesake] = max(odds.get(namesake, 0), math.exp(_FAR_NAMESAKE - namesake.objection(joiner)))
        expected, prior = self._expected(joiner)
        if expected:
            odds[expected] = odds.get(expected, 0) + math.exp(prior - expected.objection(joiner))
        return odds

    def _expected(self, joiner: Joiner) -> tuple[Growing | None, float]:
        """Whom the turns suggest, or else a marriage for a name, and the user's table of names for a pronoun."""
        if party := joiner.speaker if joiner.profile.is_speaker else joiner.participant:
            return self._speaker_entities.get(party), _PARTICIPANT
        if joiner.profile.name:
            return self._kin.described_before(joiner.profile.name), _SAME_RELATIVE
        return self._last_declared.get(joiner.profile.pronouns) if joiner.profile.is_pronoun else None, _DECLARED

    def _given_owner(self, joiner: Joiner, odds: dict[Growing, float]) -> dict[Growing, float]:
        """Whoever "her" is tells who "her sister" may be. The phrase comes first, and so must look ahead."""
        if self._owns(joiner.mention, joiner.mention - 1):
            owned = self.entity_of[joiner.mention - 1]
            return {entity: own * (_SELF_OWNED if entity is owned else 1) for entity, own in odds.items()}
        role = joiner.profile.kin
        if not ((odds or role) and self._owns(joiner.mention + 1, joiner.mention)):
            return odds
        owners = self._odds(self._joiners[joiner.mention + 1])
        total, odds = 1 + sum(owners.values()), dict(odds)
        if not role:  # then only the owner itself is ruled out
            return {entity: own * (1 - owners.get(entity, 0) / total) for entity, own in odds.items()}
        for owner, own in owners.items():
            if only := self._kin.only(owner, role):
                odds[only] = odds.get(only, 0) + own / total * math.exp(_SAME_RELATIVE - only.objection(joiner))
        for entity in odds:
            odds[entity] *= (
                1 - sum(owners[owner] for owner in owners if self._kin.rules_out(owner, role, entity)) / total
            )
        return odds

    def _owns(self, owner: int, owned: int) -> bool:
        if owned < 0 or owner >= len(self.profiles):
            return False
        inner, outer = self.profiles[owner].phrase, self.profiles[owned].phrase
        return inner.possessive and inner.start == outer.start and inner.end <= outer.head

    def _misfit(self, entity: Growing, scores: dict[int, float]) -> float:
        """One good link counts for less if the network rejects the entity's other recent members."""
        recent = [member for member in entity.members[-_RECENT:] if not self._joiners[member].is_guest]
        return -_MISFIT * sum(min(scores.get(member, _NEGLIGIBLE), 0) for member in recent) / max(len(recent), 1)

    def _starts_group(self, joiner: Joiner, best: Growing | None) -> bool:
        """A plural pronoun does, if it has no better antecedent than one of the parties just mentioned."""
        if best is not None and (best.numbers[Number.PLURAL] or best.pronouns["they"]):
            return False
        if joiner.profile.pronouns != "they" and joiner.profile.phrase.person != 1:
            return False
        members = parties(joiner.mention, self.profiles, self.sentences, self.entity_of)
        if members and (best is None or any(self.entity_of[member] is best for member in members)):
            self.groups[joiner.mention] = members
        return joiner.mention in self.groups
