"""The clusters of the mentions so far, and what is known of each. A decoder adds one mention at a time."""

from collections import Counter, defaultdict

from corefnn.scores import MentionInfo, MentionTable
from corefnn.text.grammar import Gender, Kind, Number

_ONE_EACH = frozenset({"father", "mother", "husband", "wife"})
_GROUP_REACH = 40
"""In mentions."""


class Cluster:
    """The mentions of one entity so far. A quoted "I" or "you" is a member, but adds nothing else: it may yet move."""

    __slots__ = (
        "addressed_by",
        "character",
        "declared",
        "genders",
        "members",
        "names",
        "numbers",
        "settled",
        "speaker",
    )

    def __init__(self) -> None:
        self.members: list[int] = []
        self.genders: dict[Gender, int] = {}
        """How many members have each. Epicene pronouns count as unknown."""
        self.declared = self.settled = Gender.UNKNOWN
        """Its gender as the user declared it, and as the whole text shows its character's."""
        self.numbers = [0] * len(Number)
        self.names: set[int] = set()
        self.character: int | None = None
        self.speaker: int | None = None
        """The speaker whose "I" it holds."""
        self.addressed_by: set[int] = set()

    def add(self, mention: int, info: MentionInfo) -> None:
        self.members.append(mention)
        if info.is_quoted_deictic:
            return
        if info.gender or info.is_epicene:
            self.genders[info.gender] = self.genders.get(info.gender, 0) + 1
        if info.is_declared:
            self.declared = info.gender
        if not info.is_epicene:  # one person may go by "they"
            self.numbers[info.number] += 1
        if info.name is not None:
            self.names.add(info.name)
        if self.character is None:
            self.character, self.settled = info.character, info.character_gender
        if info.speaker is not None and info.is_speaker:
            self.speaker = info.speaker
        if info.speaker and info.is_addressee:
            self.addressed_by.add(info.speaker)

    @property
    def gender(self) -> Gender | None:
        """Unknown if it mostly goes by epicene pronouns, and None if nothing tells."""
        return self.declared or self.settled or max(self.genders, key=self.genders.__getitem__, default=None)


class Clusters:
    """All of one document's, with the lookups that reach beyond a mention's candidates."""

    def __init__(self, mentions: MentionTable) -> None:
        self.mentions = mentions
        self.of: dict[int, Cluster] = {}
        """The cluster of each mention that has one yet."""
        self.by_name: dict[int, Cluster] = {}
        self.by_character: dict[int, Cluster] = {}
        self.by_speaker: dict[int, Cluster] = {}
        """Each speaker's "I"."""
        self.by_participant: dict[int, Cluster] = {}
        """Each speaker's "I", or until they speak, their name or "you"."""
        self.last_declared: dict[Gender, Cluster] = {}
        self._ties: dict[tuple[Cluster, Cluster], Counter[str]] = defaultdict(Counter)  # by owner and relative
        self._relatives: dict[tuple[Cluster, str], Counter[Cluster]] = defaultdict(Counter)  # by owner and tie

    def add(self, mention: int, cluster: Cluster) -> None:
        info = self.mentions.rows[mention]
        self.of[mention] = cluster
        cluster.add(mention, info)
        if info.name is not None:
            self.by_name[info.name] = cluster
        if info.character is not None:
            self.by_character.setdefault(info.character, cluster)
        if info.is_declared and info.gender != Gender.NEUTER:
            self.last_declared[info.gender] = cluster
        if info.is_speaker and info.speaker is not None:
            self.by_speaker.setdefault(info.speaker, cluster)
            self.by_participant[info.speaker] = cluster
        elif info.participant is not None:
            self.by_participant.setdefault(info.participant, cluster)
        owned = self.mentions.rows[mention - 1]
        if owned.owner == mention and owned.relative and not info.is_quoted_deictic:
            self._ties[cluster, self.of[mention - 1]][owned.relative] += 1
            self._relatives[cluster, owned.relative][self.of[mention - 1]] += 1

    def required(self, info: MentionInfo) -> Cluster | None:
        """A character's name and a speaker's "I" go where they went the first time."""
        if info.character is not None:
            return self.by_character.get(info.character)
        return self.by_speaker.get(info.speaker) if info.is_speaker and info.speaker is not None else None

    def only_relative(self, owner: Cluster, tie: str) -> Cluster | None:
        """For a tie with one holder: Mrs. Hale for Mr. Hale's wife, or else whoever has had it most often."""
        holders = self._relatives.get((owner, tie)) if tie in _ONE_EACH else None
        return self._spouse(owner, tie) or (holders.most_common(1)[0][0] if holders else None)

    def has_other_tie(self, owner: Cluster, tie: str, relative: Cluster) -> bool:
        """Nobody is their own sister, and a man's wife isn't his daughter."""
        if owner is relative:
            return True
        if spouse := self._spouse(owner, tie):
            return relative is not spouse and relative.character is not None
        ties = self._ties.get((owner, relative))
        return ties is not None and 2 * ties[tie] < ties.total()

    def unnamed_spouse(self, name: int) -> Cluster | None:
        """At the first "Mrs. Hale", whoever has been only Mr. Hale's wife so far."""
        spouses = self.mentions.spouses
        if name in self.by_name or name not in spouses:
            return None
        partner = spouses[name][0]
        holder = self.only_relative(self.by_name[partner], spouses[partner][1]) if partner in self.by_name else None
        return holder if holder and not holder.names else None

    def parties(self, mention: int) -> list[int]:
        """The latest mention of each person or firm that a plural pronoun may sum up, or nothing.

        "They" takes the two or three of its sentence so far, or of that and the one before. "We" takes "I" and the
        nearest other person.
        """
        rows, recent = self.mentions.rows, self._recent_actors(mention)
        selves = [actor for actor in recent if rows[actor].is_speaker]
        others = [actor for actor in recent if actor not in selves]
        if rows[mention].person == 1:
            people = [actor for actor in others if "person" in rows[actor].actors]
            return sorted([selves[0], people[0]]) if selves and people else []
        others = [actor for actor in others if not rows[actor].is_addressee]
        in_sentence = [actor for actor in others if rows[actor].sentence == rows[mention].sentence]
        members = in_sentence if len(in_sentence) > 1 else others
        is_one_kind = bool(members) and frozenset.intersection(*(rows[member].actors for member in members))
        return sorted(members) if 2 <= len(members) <= 3 and is_one_kind else []

    def _recent_actors(self, mention: int) -> list[int]:
        """One mention of each, the latest first."""
        rows, latest = self.mentions.rows, dict[Cluster, int]()
        for other in range(mention - 1, max(mention - _GROUP_REACH, -1), -1):
            if rows[mention].sentence - rows[other].sentence > 1:
                break
            if rows[other].actors and rows[other].end <= rows[mention].start:
                # Someone with no name and no gender may well be the "they" alone.
                cluster = self.of[other]
                if rows[other].kind != Kind.NOMINAL or cluster.gender is not None:
                    latest.setdefault(cluster, other)
        return list(latest.values())

    def _spouse(self, owner: Cluster, tie: str) -> Cluster | None:
        for name in sorted(owner.names & self.mentions.spouses.keys()):
            spouse, its_tie = self.mentions.spouses[name]
            if its_tie == tie and spouse in self.by_name:
                return self.by_name[spouse]
        return None
