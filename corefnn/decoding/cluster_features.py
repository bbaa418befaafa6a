"""The cluster ranker's features: what speaks for and against a mention's joining a cluster.

`ranker_weights.FEATURES` lists them. One that is absent counts as 0.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corefnn.decoding.clusters import Cluster, Clusters
from corefnn.scores import LinkScores, MentionInfo
from corefnn.text.grammar import Determiner, Gender, Kind, Likeness

Features = dict[str, float]

_WEAKEST_LINK, _STRONG_LINK, _STRONGEST_LINK = -4.0, 3.0, 30.0
_LEAST_LOG_SHARE = -2.0
_RECENT_MEMBERS = 4
_NEAR = 10
"""In mentions: the distance at which a link counts half as near."""
_RULE_LINKS = {"namesake": 1.0, "participant": 2.5, "only relative": 2.5, "last declared": 0.5}
"""The log odds of the links that rules add, where a short training piece can't teach the network."""
_GENDERED = (Gender.MALE, Gender.FEMALE)
_DEFINITE = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)
_GENDER_PAIRS = {
    (Gender.MALE, Gender.FEMALE): "other gender",
    **{(gender, Gender.NEUTER): "it and he or she" for gender in _GENDERED},
    **{(gender, Gender.UNKNOWN): "they and he or she" for gender in _GENDERED},
    (Gender.NEUTER, Gender.UNKNOWN): "it and they",
}


class ClusterFeatures:
    """Describes each mention's options, given the clusters as they are when it is asked."""

    def __init__(self, links: LinkScores, clusters: Clusters) -> None:
        self.links, self.clusters, self.rows = links, clusters, clusters.mentions.rows
        self._doubts: list[float] = np.logaddexp(0, -links.detection).tolist()
        self._counts: list[int] = (links.log_odds > _WEAKEST_LINK).sum(1).tolist()
        self._log_odds = links.log_odds.clip(max=_STRONGEST_LINK)  # [M, K]
        self._is_third_person = [info.is_pronoun and info.person == 3 for info in self.rows]

    def __call__(self, mention: int) -> Iterator[tuple[Cluster, Features]]:
        """The clusters that a link, a rule or a name points to, less those that the mention can't join."""
        info, count, of = self.rows[mention], self._counts[mention], self.clusters.of
        candidates, log_odds = self.links.candidates[mention, :count], self._log_odds[mention, :count]
        scores = dict(zip(candidates.tolist(), log_odds.tolist(), strict=True))
        linked: dict[Cluster, list[int]] = defaultdict(list)
        for candidate in scores:
            if candidate in of and (info.is_quoted_deictic or not self.rows[candidate].is_quoted_deictic):
                linked[of[candidate]].append(candidate)
        proposed, alone = dict(self._proposed(info)), self._of_mention(mention)
        for cluster in dict.fromkeys([*linked, *proposed, *(of[alias] for alias in info.aliases if alias in of)]):
            if not cluster.bars(info):
                features = self._of_links(mention, cluster, linked[cluster], scores, proposed.get(cluster))
                features |= alone
                self._add_salience(features, info, cluster)
                _add_agreement(features, info, cluster)
                if not info.is_pronoun:
                    self._add_names(features, info, cluster)
                    self._add_descriptions(features, info, cluster)
                    # A network is surest of two phrases with one head, even when the rest tells them apart.
                    if "clashing modifiers" in features or "other owner" in features:
                        features["links despite clash"] = max(features["links"], 0)
                yield cluster, features

    def _proposed(self, info: MentionInfo) -> Iterator[tuple[Cluster, str]]:
        clusters = self.clusters
        yield from ((clusters.of[namesake], "namesake") for namesake in info.namesakes)
        party = info.speaker if info.is_speaker else info.participant
        if party is not None and party in clusters.by_participant:
            yield clusters.by_participant[party], "participant"
        elif info.name is not None and (spouse := clusters.unnamed_spouse(info.name)):
            yield spouse, "only relative"
        elif info.kind == Kind.PRONOUN and info.gender in clusters.last_declared:
            yield clusters.last_declared[info.gender], "last declared"
        elif info.owner is not None and (only := clusters.only_relative(clusters.of[info.owner], info.relative)):
            yield only, "only relative"

    def _of_links(
        self, mention: int, cluster: Cluster, members: list[int], scores: dict[int, float], rule: str | None
    ) -> Features:
        by_rule = math.exp(_RULE_LINKS[rule]) if rule else 0.0
        if not members:
            return {"links": _RULE_LINKS[rule], rule: 1} if rule else {"links": _WEAKEST_LINK}
        total = to_phrases = nearby = by_rule
        doubt, is_alone = 0.0, len(cluster.members) == 1
        for member in members:
            odds = math.exp(scores[member])
            total += odds
            doubt += odds * self._doubts[member]
            nearby += odds / (1 + abs(mention - member) / _NEAR)
            # A link to a third-person pronoun mostly repeats the evidence of that pronoun's own antecedent.
            if is_alone or not self._is_third_person[member]:
                to_phrases += odds
        features = {
            "links": math.log(total),
            "strong links": max(math.log(total) - _STRONG_LINK, 0),
            "best link": scores[members[0]] - math.log(total - by_rule),
            "links to phrases": max(math.log(to_phrases / total) if to_phrases else -math.inf, _LEAST_LOG_SHARE),
            "near links": math.log(nearby / total),
            "doubtful antecedent": doubt / total,
        }
        if rule:
            features[rule] = 1
        elif recent := [m for m in cluster.members[-_RECENT_MEMBERS:] if not self.rows[m].is_quoted_deictic]:
            rejection = -sum([min(scores.get(member, _WEAKEST_LINK), 0) for member in recent])
            features["recent members rejected"] = rejection / len(recent)
        return features

    def _of_mention(self, mention: int) -> Features:
        info = self.rows[mention]
        features = {"bias": 1, "doubtful mention": self._doubts[mention]}
        if info.is_possessive:
            features["possessive"] = 1
        if info.determiner in _DEFINITE:
            features["definite"] = 1
        elif info.determiner in (Determiner.INDEFINITE, Determiner.QUANTIFIER):
            features["indefinite"] = 1
        return features

    def _add_salience(self, features: Features, info: MentionInfo, cluster: Cluster) -> None:
        last, size = self.rows[cluster.members[-1]], len(cluster.members)
        # Capped, so that weights learnt from short texts hold in a book.
        features["size" if size > 1 else "one member"] = math.log(min(size, 8)) or 1
        apart = min(info.sentence - last.sentence, 15)
        features["sentences apart" if apart else "same sentence"] = math.log(apart) if apart else 1
        if last.is_subject:
            features["after subject"] = 1
        if last.kind == Kind.PRONOUN:
            features["after pronoun" if cluster.heads else "only pronouns"] = 1
        if info.subject is not None and self.clusters.of.get(info.subject) is cluster:
            role = "reflexive of" if info.is_reflexive else "possessive of" if info.is_possessive else ""
            features[f"{role} subject" if role else "subject of its clause"] = 1
        if last.start <= info.start and info.end <= last.end:
            features["inside a member"] = 1

    def _add_names(self, features: Features, info: MentionInfo, cluster: Cluster) -> None:
        if info.name is not None and cluster.names:
            found = [self.clusters.mentions.likeness(info.name, name) for name in cluster.names]
            is_character = info.character is not None or cluster.character is not None
            if info.character is not None and info.character == cluster.character:
                features["compatible name"] = 1
            elif Likeness.CONTRADICTORY in found and Likeness.SAME not in found:
                features["contradictory name"] = 1
            elif max(found) == Likeness.UNRELATED:
                features["unrelated character" if is_character else "unrelated name"] = 1
            else:
                features["compatible name"] = 1
        elif info.name is not None and info.name not in self.clusters.by_name and cluster.heads:
            features["new name" if info.character is None else "new character"] = 1
        if not (info.acronyms.isdisjoint(cluster.initials) and info.initials.isdisjoint(cluster.acronyms)):
            features["acronym"] = 1
        elif (words := info.name_words) and not cluster.name_words:
            features["first name of cluster"] = 1
        elif words in cluster.name_words:
            features["same name"] = 1
        elif any(words < other or other < words for other in cluster.name_words if words):
            features["part of a name"] = 1
        elif words:
            features["disjoint names" if all(map(words.isdisjoint, cluster.name_words)) else "overlapping names"] = 1

    def _add_descriptions(self, features: Features, info: MentionInfo, cluster: Cluster) -> None:
        owner = None if info.owner is None else self.clusters.of[info.owner]
        if owner is cluster:
            features["own owner"] = 1
        elif owner and info.relative and self.clusters.has_other_tie(owner, info.relative, cluster):
            features["other tie to owner"] = 1
        if owner in cluster.owners:
            features["same owner"] = 1
        elif owner and cluster.owners:
            features["incompatible owner" if all(map(owner.is_other_than, cluster.owners)) else "other owner"] = 1
        if (modifiers := cluster.heads.get(info.head)) is None:
            features["other head"] = bool(cluster.heads)
            return
        features["same head"] = 1
        if info.labels and cluster.labels and info.labels.isdisjoint(cluster.labels):
            features["clashing labels"] = 1
        if info.modifiers:
            is_known = info.modifiers <= modifiers
            is_clash = modifiers and not modifiers <= info.modifiers
            features["same modifiers" if is_known else "clashing modifiers" if is_clash else "new modifiers"] = 1


def _add_agreement(features: Features, info: MentionInfo, cluster: Cluster) -> None:
    own, theirs = info.character_gender or info.gender, cluster.gender
    if (own or info.is_epicene) and theirs is not None:
        features[_GENDER_PAIRS.get((own, theirs)) or _GENDER_PAIRS.get((theirs, own), "same gender")] = 1
    elif own == Gender.NEUTER and cluster.names:
        features["it and a person's name"] = 1
    usual, shown = (cluster.usual_gender, own) if own in _GENDERED else (info.usual_gender, theirs)
    if usual and shown in _GENDERED and not (own and theirs):
        features["usual gender of first name" if usual == shown else "against gender of first name"] = 1

    if info.number and not info.is_epicene and cluster.numbers[info.number] < max(cluster.numbers[1:]) / 2:
        features["other number"] = 1
    if info.type and cluster.types:
        features["same type" if info.type in cluster.types else "other type"] = 1
    elif not info.type and (type := cluster.type) in ("person", "organization"):
        features[type] = 1
    if theirs in _GENDERED:
        features["man or woman"] = 1
    if info.person == 3 and info.speaker is not None and info.speaker == cluster.speaker:
        features["third person and the speaker"] = 1
    is_addressing_self = info.is_addressee and info.speaker == cluster.speaker
    if info.has_named_speaker and (is_addressing_self or (info.is_speaker and info.speaker in cluster.addressed_by)):
        features["you and the speaker"] = 1
