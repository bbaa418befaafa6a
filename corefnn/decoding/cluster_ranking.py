"""Left to right, each mention joins the cluster whose members hold most of its probability, or starts one."""

import math
from collections import defaultdict

import numpy as np

from corefnn.decoding import Decoder, register
from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.scores import Likeness, LinkScores, MentionInfo, MentionTable, Partition, links_from_labels
from corefnn.text.grammar import Gender, Kind, Number

NEVER = math.inf
PENALTIES = {
    "other gender": 8.0,
    "it for a person": 2.5,
    "they for he or she": 3.0,
    "other number": 1.5,
    "contradictory name": 8.0,
    "unrelated name": 2.0,
    "you for the speaker": 4.0,
}
"""In log odds. None is forbidden outright, since the tags and the earlier links may be wrong."""
_GENDERED = (Gender.MALE, Gender.FEMALE)
_NEGLIGIBLE = -4.0
_FAR_NAMESAKE = 1.0
_PRONOUN_BIAS = 0.4
_DOUBT = 1.5
_ECHO = 0.15
_RECENT, _MISFIT = 4, 0.4
_SELF_OWNED = 0.02
_SAME_RELATIVE = 2.5
_PARTICIPANT, _DECLARED = 2.5, 0.5


@register("cluster-ranking")
class ClusterRanking(Decoder):
    def __call__(self, links: LinkScores, mentions: MentionTable) -> Partition:
        ranking = _Ranking(links, mentions)
        clusters, log_odds, forced, groups = ranking.clusters, [], [], {}
        for mention, info in enumerate(mentions.rows):
            odds = ranking.given_owner(mention, ranking.odds(mention))
            new = math.exp(-ranking.bias(mention))
            best = max((cluster for cluster in odds if odds[cluster] > new), key=odds.__getitem__, default=None)
            if members := ranking.group(mention, best):
                groups[mention], best = members, None
            cluster = clusters.required(info) or best or Cluster()
            own = odds.get(cluster, 0) if cluster.members else 1
            log_odds.append(math.log(max(own, 1e-9) / max(1 + sum(odds.values()) - own, 1e-9)))
            forced.append(bool(cluster.members) and cluster is not best)
            clusters.add(mention, cluster)
        return Partition(links_from_labels(clusters.of.values()), np.array(log_odds), np.array(forced, bool), groups)


class _Ranking:
    def __init__(self, links: LinkScores, mentions: MentionTable) -> None:
        self.links, self.mentions, self.rows, self.clusters = links, mentions, mentions.rows, Clusters(mentions)
        self.doubts = (_DOUBT * np.logaddexp(0, -links.detection)).tolist()
        self.counts = (links.log_odds > _NEGLIGIBLE).sum(1).tolist()

    def bias(self, mention: int) -> float:
        info = self.rows[mention]
        if not info.is_pronoun:
            return -self.doubts[mention]
        may_be_empty = info.gender not in _GENDERED and not (info.is_epicene or info.is_possessive)
        return 0 if may_be_empty else _PRONOUN_BIAS

    def odds(self, mention: int) -> dict[Cluster, float]:
        info, count, clusters = self.rows[mention], self.counts[mention], self.clusters
        columns = self.links.candidates, self.links.log_odds
        scores = dict(zip(*(column[mention, :count].tolist() for column in columns), strict=True))
        odds: dict[Cluster, float] = defaultdict(float)
        for candidate, score in scores.items():
            other = self.rows[candidate]
            if candidate in clusters.of and (info.is_quoted_deictic or not other.is_quoted_deictic):
                cluster = clusters.of[candidate]
                is_echo = other.is_pronoun and other.person == 3 and len(cluster.members) > 1
                doubt = 0 if info.is_pronoun else self.doubts[candidate]
                odds[cluster] += math.exp(min(score, 30) - doubt) * (_ECHO if is_echo else 1)
        odds = {c: own * math.exp(-self.penalty(info, c) - self.misfit(c, scores)) for c, own in odds.items()}
        for namesake in map(clusters.of.get, info.namesakes):
            if namesake:
                odds[namesake] = max(odds.get(namesake, 0), math.exp(_FAR_NAMESAKE - self.penalty(info, namesake)))
        expected, prior = self.expected(info)
        if expected and (count or info.kind == Kind.NAME or info.is_pronoun):
            odds[expected] = odds.get(expected, 0) + math.exp(prior - self.penalty(info, expected))
        return odds

    def expected(self, info: MentionInfo) -> tuple[Cluster | None, float]:
        if party := info.speaker if info.is_speaker else info.participant:
            return self.clusters.by_participant.get(party), _PARTICIPANT
        if info.name is not None:
            return self.clusters.unnamed_spouse(info.name), _SAME_RELATIVE
        return self.clusters.last_declared.get(info.gender) if info.is_pronoun else None, _DECLARED

    def given_owner(self, mention: int, odds: dict[Cluster, float]) -> dict[Cluster, float]:
        info, clusters = self.rows[mention], self.clusters
        if self.rows[mention - 1].owner == mention:
            return {c: own * (_SELF_OWNED if c is clusters.of[mention - 1] else 1) for c, own in odds.items()}
        if info.owner is None or not (odds or info.relative):
            return odds
        owners = self.odds(info.owner)
        total = 1 + sum(owners.values())
        if not info.relative:
            return {c: own * (1 - owners.get(c, 0) / total) for c, own in odds.items()}
        for owner, own in owners.items():
            if only := clusters.only_relative(owner, info.relative):
                odds[only] = odds.get(only, 0) + own / total * math.exp(_SAME_RELATIVE - self.penalty(info, only))
        for c in odds:
            odds[c] *= 1 - sum(owners[o] for o in owners if clusters.has_other_tie(o, info.relative, c)) / total
        return odds

    def misfit(self, cluster: Cluster, scores: dict[int, float]) -> float:
        recent = [member for member in cluster.members[-_RECENT:] if not self.rows[member].is_quoted_deictic]
        return -_MISFIT * sum(min(scores.get(member, _NEGLIGIBLE), 0) for member in recent) / max(len(recent), 1)

    def group(self, mention: int, best: Cluster | None) -> list[int]:
        info = self.rows[mention]
        if not (info.is_pronoun and info.number == Number.PLURAL and (info.is_epicene or info.person == 1)):
            return []
        if best and (best.numbers[Number.PLURAL] or Gender.UNKNOWN in best.genders):
            return []
        members = self.clusters.parties(mention)
        return members if best is None or any(self.clusters.of[member] is best for member in members) else []

    def penalty(self, info: MentionInfo, cluster: Cluster) -> float:
        cost = _on_gender(info, cluster) + _on_speakers(info, cluster)
        if info.number and not info.is_epicene and cluster.numbers[info.number] < max(cluster.numbers[1:]) / 2:
            cost += PENALTIES["other number"]
        if info.name is not None and cluster.names:
            characters = (info.character is not None) + (cluster.character is not None)
            if characters == 2:
                return cost if info.character == cluster.character else NEVER
            found = [self.mentions.likeness(info.name, name) for name in cluster.names]
            if Likeness.CONTRADICTORY in found and Likeness.SAME not in found:
                cost += PENALTIES["contradictory name"]
            elif max(found) == Likeness.UNRELATED:
                cost += PENALTIES["unrelated name"] * (3 if characters else 1)
        return cost


def _on_gender(info: MentionInfo, cluster: Cluster) -> float:
    theirs = info.character_gender or info.gender
    if not (theirs or info.is_epicene) or theirs == (own := cluster.gender):
        return 0
    if own is None:
        return PENALTIES["it for a person"] if theirs == Gender.NEUTER and cluster.names else 0
    if (cluster.declared or info.is_declared) and own and theirs:
        return NEVER
    if own in _GENDERED and theirs in _GENDERED:
        return NEVER if cluster.settled else PENALTIES["other gender"]
    if own in _GENDERED or theirs in _GENDERED:
        return PENALTIES["it for a person" if Gender.NEUTER in (own, theirs) else "they for he or she"]
    return 0


def _on_speakers(info: MentionInfo, cluster: Cluster) -> float:
    if info.speaker is None:
        return 0
    if info.is_speaker:
        is_plural = cluster.numbers[Number.PLURAL] > cluster.numbers[Number.SINGULAR]
        if cluster.speaker not in (None, info.speaker) or is_plural:
            return NEVER
        return PENALTIES["you for the speaker"] * (info.speaker in cluster.addressed_by)
    if info.is_addressee and info.speaker:
        return PENALTIES["you for the speaker"] * (cluster.speaker == info.speaker)
    return 0
