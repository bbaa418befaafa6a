"""The clusters of the mentions so far, and what is known of each. A decoder adds one mention at a time."""

from collections import Counter, defaultdict

from corefnn.scores import UNNAMED, MentionInfo, MentionTable
from corefnn.text.grammar import Gender, Number

_ONE_EACH = frozenset({"father", "mother", "husband", "wife"})
_HE_AND_SHE = {Gender.MALE, Gender.FEMALE}


class Cluster:
    """The mentions of one entity so far. A quoted "I" or "you" is a member, but adds nothing else: it may yet move."""

    def __init__(self) -> None:
        self.members: list[int] = []
        self.genders: dict[Gender, int] = {}
        """How many members have each. Epicene pronouns count as unknown."""
        self.declared_gender = self.character_gender = self.usual_gender = Gender.UNKNOWN
        self.numbers = [0] * len(Number)
        self.types: dict[str, int] = {}
        self.heads: dict[int, frozenset[int]] = {}
        """Each head of its names and descriptions, with the modifiers that it has had."""
        self.labels: set[int] = set()
        self.owners: set[Cluster] = set()
        self.names: set[int] = set()
        self.name_words: set[frozenset[int]] = set()
        self.acronyms: set[int] = set()
        self.initials: set[int] = set()
        self.character: int | None = None
        self.same_as: int | None = None
        self.speaker: int | None = None
        """The speaker whose "I" it holds."""
        self.addressed_by: set[int] = set()

    def add(self, mention: int, info: MentionInfo) -> None:
        self.members.append(mention)
        if info.is_quoted_deictic:
            return
        if info.gender or info.is_epicene:
            self.genders[info.gender] = self.genders.get(info.gender, 0) + 1
        if not info.is_epicene:  # one person may go by "they"
            self.numbers[info.number] += 1
        if info.speaker is not None and info.is_speaker:
            self.speaker = info.speaker
        if info.speaker is not None and info.is_addressee:
            self.addressed_by.add(info.speaker)
        if not info.is_pronoun:
            self._add_phrase(info)

    def _add_phrase(self, info: MentionInfo) -> None:
        if info.type:
            self.types[info.type] = self.types.get(info.type, 0) + 1
        self.heads[info.head] = self.heads.get(info.head, info.modifiers) | info.modifiers
        self.labels |= info.labels
        self.acronyms |= info.acronyms
        self.initials |= info.initials
        self.usual_gender = self.usual_gender or info.usual_gender
        if info.name_words:
            self.name_words.add(info.name_words)
        if info.name is not None:
            self.names.add(info.name)
        if info.is_declared:
            self.declared_gender = info.gender
        if self.same_as is None:
            self.same_as = info.same_as
        if self.character is None:
            self.character, self.character_gender = info.character, info.character_gender

    @property
    def gender(self) -> Gender | None:
        """Unknown if it mostly goes by epicene pronouns, and None if nothing tells."""
        settled = self.declared_gender or self.character_gender
        return settled or max(self.genders, key=self.genders.__getitem__, default=None)

    @property
    def type(self) -> str:
        return max(self.types, key=self.types.__getitem__, default="")

    def is_other_than(self, other: "Cluster") -> bool:
        """Whether they are surely two people: a man and a woman, or two speakers."""
        return {self.gender, other.gender} == _HE_AND_SHE or _differ(self.speaker, other.speaker)

    def bars(self, info: MentionInfo) -> bool:
        """Whether the mention may not join, whatever its scores."""
        if self.contradicts_user(info) or _differ(self.character, info.character):
            return True
        if self.character_gender and {self.character_gender, info.character_gender or info.gender} == _HE_AND_SHE:
            return True
        is_plural = self.numbers[Number.PLURAL] > self.numbers[Number.SINGULAR]
        return info.is_speaker and info.speaker is not None and (is_plural or _differ(self.speaker, info.speaker))

    def contradicts_user(self, info: MentionInfo) -> bool:
        """Whether joining would go against a declared gender or ``same_as``."""
        if info.gender and self.declared_gender and info.gender != self.declared_gender:
            return True
        if info.is_declared and any(gender and gender != info.gender for gender in self.genders):
            return True
        return _differ(self.same_as, info.same_as)


class Clusters:
    """All of one document's, with the lookups that reach beyond a mention's candidates."""

    def __init__(self, mentions: MentionTable) -> None:
        self.mentions = mentions
        self.of: dict[int, Cluster] = {}
        """The cluster of each mention that has one yet."""
        self.by_name: dict[int, Cluster] = {}
        self.by_same_as: dict[int | None, Cluster] = {}
        self.by_character: dict[int | None, Cluster] = {}
        self.by_speaker: dict[int | None, Cluster] = {}
        """Each speaker's "I"."""
        self.by_participant: dict[int | None, Cluster] = {}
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
        if info.is_speaker and info.speaker not in (None, UNNAMED):
            self.by_speaker.setdefault(info.speaker, cluster)
            self.by_participant[info.speaker] = cluster
        elif info.participant is not None:
            self.by_participant.setdefault(info.participant, cluster)
        if info.same_as is not None:
            self.by_same_as.setdefault(info.same_as, cluster)
        if info.owner is not None and info.owner in self.of and not self.mentions.rows[info.owner].is_quoted_deictic:
            owner = self.of[info.owner]
            cluster.owners.add(owner)
            if info.relative:
                self._ties[owner, cluster][info.relative] += 1
                self._relatives[owner, info.relative][cluster] += 1

    def declared(self, info: MentionInfo) -> Cluster | None:
        return self.by_same_as.get(info.same_as)

    def required(self, info: MentionInfo) -> Cluster | None:
        """A declared entity, a character's name and a speaker's "I" go where they went the first time."""
        if declared := self.declared(info):
            return declared
        if info.character in self.by_character:
            cluster = self.by_character[info.character]
            return None if cluster.contradicts_user(info) else cluster
        return self.by_speaker.get(info.speaker) if info.is_speaker else None

    def only_relative(self, owner: Cluster, tie: str) -> Cluster | None:
        """For a tie with one holder: Mrs. Hale for Mr. Hale's wife, or else whoever has had it most often."""
        holders = self._relatives.get((owner, tie)) if tie in _ONE_EACH else None
        return self._spouse(owner, tie) or (holders.most_common(1)[0][0] if holders else None)

    def has_other_tie(self, owner: Cluster, tie: str, relative: Cluster) -> bool:
        """A man's wife isn't his daughter."""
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

    def _spouse(self, owner: Cluster, tie: str) -> Cluster | None:
        for name in sorted(owner.names & self.mentions.spouses.keys()):
            spouse, its_tie = self.mentions.spouses[name]
            if its_tie == tie and spouse in self.by_name:
                return self.by_name[spouse]
        return None


def _differ(first: int | None, second: int | None) -> bool:
    return first is not None and second is not None and first != second
