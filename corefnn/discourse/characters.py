"""Settles a long text's recurring characters before any pronoun is linked.

Links are local, so one wrong link between two names would merge two characters, or split one, for good. Here
every use of a name has a vote.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum
from itertools import combinations, product

import numpy as np

from corefnn.discourse.profiles import Profile
from corefnn.scores import LinkScores
from corefnn.text import english
from corefnn.text.english.people import SURNAME_TITLES, is_same_first_name, likeness, nicknames_of
from corefnn.text.grammar import Gender, Likeness
from corefnn.text.names import Name

RECURRING = 4
"""The uses that make a name a character's. The engine judges a rarer one better where it stands."""
_SURE_OF_GENDER = 0.8
_STRAY = 2
"""So many pronouns of the other gender may point to a name by mistake."""
_RIVAL = 4
"""A name that fits two people is the first one's only if that person is named this many times as often."""


class Tie(float, Enum):
    """What two names have in common, the closest first, and the mean probability that links between them need."""

    FIRST_NAME = 0.1
    """Lizzy and Miss Elizabeth Bennet."""
    SURNAME = 0.11
    """Darcy and Mr. Darcy."""
    TITLED_SURNAME = 0.4
    """Mr. Tulliver and Tom Tulliver, who may be father and son."""
    NOTHING = 0.85


@dataclass(eq=False)
class Character:
    names: set[Name]
    uses: int
    genders: Counter[Gender] = field(default_factory=Counter)
    """Votes for male and for female."""

    def absorb(self, other: "Character") -> set[Name]:
        """Returns the names that it gains."""
        self.names |= other.names
        self.uses, self.genders = self.uses + other.uses, self.genders + other.genders
        return other.names

    @property
    def gender(self) -> Gender:
        (gender, votes), *_ = self.genders.most_common(1) or [(Gender.UNKNOWN, 0)]
        return gender if votes >= max(_SURE_OF_GENDER * self.genders.total(), 1) else Gender.UNKNOWN


def with_male_surnames(profiles: Sequence[Profile], scores: LinkScores) -> Sequence[Profile]:
    """Beside "Mr. Voss", a bare "Voss" is a man, and so not Miss Voss. An engine's links hardly tell them apart.

    It isn't if its pronouns say otherwise, or if nobody is Miss Voss and a woman may go by it: Ida, Ms. or Dr. Voss.
    """
    names = dict.fromkeys(profile.name for profile in profiles if profile.name)
    full_names = (name for name in names if len(name.words) > 1 and not name.title)
    taken = {name.words[-1:] for name in full_names if english.first_name_gender(name.words[0]) != Gender.MALE}
    titled = (name for name in names if name.title)
    taken |= {name.words[-1:] for name in titled if name.title == "ms" or not english.title_gender(name.title)}
    taken -= {name.words for name in names if name.title == "miss"}
    bare = (name for name in names if len(name.words) == 1 and not name.title)
    surnames = [name for name in bare if Name("mr", name.words) in names and name.words not in taken]
    if not surnames:
        return profiles
    index, numbers = _numbered(names, profiles)
    votes = _gender_votes(profiles, scores, numbers)
    men = {name for name in surnames if votes[index[name]][Gender.FEMALE] < votes[index[name]][Gender.MALE] + _STRAY}
    return [own._replace(gender=own.gender or Gender.MALE) if own.name in men else own for own in profiles]


def find_characters(profiles: Sequence[Profile], scores: LinkScores) -> dict[Name, Character]:
    """Each recurring name's character. A name that several people share, such as a bare surname, has none."""
    uses = Counter(profile.name for profile in profiles if profile.name)
    if max(uses.values(), default=0) < RECURRING:
        return {}
    names = [name for name, _ in uses.most_common()]
    index, numbers = _numbered(names, profiles)
    votes, links = _gender_votes(profiles, scores, numbers), _links_between(scores, numbers)
    arrivals = {word: number for number, word in enumerate(dict.fromkeys(name.words[-1] for name in uses))}
    surnames = {
        name.words for name in names if name.title in SURNAME_TITLES and uses[name] > uses[Name("", name.words)]
    }
    cast = {name: Character({name}, uses[name], votes[index[name]]) for name in names}

    def affinity(some: Set[Name], others: Set[Name], *, is_doubtful: bool) -> float:
        pairs = [links.get(frozenset((index[x], index[y])), (0, 0)) for x in some for y in others]
        total, count = map(sum, zip(*pairs, strict=True))
        # One imagined link stands in for the evidence that rare or distant names lack.
        return (total + (0 if is_doubtful else 0.7)) / (count + 1)

    def fits(name: Name, other: Name) -> bool:
        a, b, tie = cast[name], cast[other], _tie(name, other)
        if a is b or _likeness(a, b) == Likeness.CONTRADICTORY or _is_taken(other, b, name):
            return False
        if tie is Tie.TITLED_SURNAME and name.title == "miss":
            # Nothing nearby tells the engine that Miss Voss is Ida, so only her full name has a say.
            return affinity({name}, {other}, is_doubtful=False) > tie
        is_lone_first_name = tie is Tie.FIRST_NAME and len(name.words) == 1 < len(other.words)
        if is_lone_first_name and name.words in surnames:
            tie = Tie.NOTHING  # Captain Lewis is no Lewis Grant.
        # A rare full name whose surname turns up only after the first name is as likely to be a namesake's.
        is_latecomer = is_lone_first_name and b.uses < RECURRING and arrivals[name.words[0]] < arrivals[other.words[-1]]
        is_doubtful = is_latecomer or tie is Tie.NOTHING or (tie is Tie.TITLED_SURNAME and _differ(a, b))
        return affinity(a.names, b.names, is_doubtful=is_doubtful) > tie

    partners = _partners(names, {(names[min(pair)], names[max(pair)]) for pair in links})
    shared: set[Name] = set()
    # Full names go first, so that a short one is weighed against whole characters.
    for tie, name in product(Tie, sorted(names, key=lambda name: -len(name.words))):
        own = (other for other in partners[name] if _tie(name, other) is tie and other not in shared)
        fitting = {cast[other]: None for other in own if _is_shorter(name, other) and fits(name, other)}
        if not fitting or name in shared:
            continue
        best, *others = sorted(fitting, key=lambda character: -character.uses)
        rivals = [other for other in others if _is_rival(other, best, name)]
        if any(_RIVAL * rival.uses > best.uses for rival in rivals):
            # A family has one Mr. and one Mrs., but its daughters all go by Miss.
            is_shared = tie is not Tie.NOTHING and name.title in ("", "miss") and len(cast[name].names) == 1
            shared |= {name} if is_shared and uses[name] < _RIVAL * best.uses else set()
        elif tie is Tie.FIRST_NAME or max(best.uses, cast[name].uses) >= RECURRING:
            cast |= dict.fromkeys(best.absorb(cast[name]), best)
    return {name: character for name, character in cast.items() if character.uses >= RECURRING and name not in shared}


def _numbered(names: Iterable[Name], profiles: Sequence[Profile]) -> tuple[dict[Name, int], np.ndarray]:
    """Each name's number, and each mention's name's, which is -1 if it has none."""
    index = {name: number for number, name in enumerate(names)}
    return index, np.array([index[profile.name] if profile.name else -1 for profile in profiles])


def _tie(a: Name, b: Name) -> Tie:
    if likeness(a, b) < Likeness.COMPATIBLE:
        return Tie.NOTHING
    short, long = (a, b) if _is_shorter(a, b) else (b, a)
    if len(long.words) == 1:
        return Tie.SURNAME if short.words == long.words else Tie.FIRST_NAME
    if len(short.words) > 1 or is_same_first_name(short.words[0], long.words[0]):
        return Tie.FIRST_NAME
    if short.title in ("mrs", "lady"):  # more often the mother of anyone who goes by a first name
        return Tie.NOTHING
    return Tie.TITLED_SURNAME if short.title else Tie.SURNAME


def _is_taken(nickname: Name, owner: Character, claimant: Name) -> bool:
    """Whether a nickname already stands for another full form: Al can't make one man of Albert and Alfred."""
    short, full = nickname.words[0], claimant.words[0]
    forms = (name.words[0] for name in owner.names if short in nicknames_of(name.words[0]))
    return short in nicknames_of(full) and any(not is_same_first_name(form, full) for form in forms)


def _is_rival(other: Character, best: Character, name: Name) -> bool:
    """Whether a name that fits both fits two people. A rare "Lizzy" doesn't keep "Elizabeth" from "Eliza"."""
    is_nickname = all(len(own.words) == 1 and own.words[0] in nicknames_of(name.words[0]) for own in other.names)
    return _differ(best, other) or (_likeness(best, other) < Likeness.COMPATIBLE and not is_nickname)


def _is_shorter(a: Name, b: Name) -> bool:
    """Or as long and earlier in the alphabet, so that each pair is weighed once."""
    return (len(a.words), bool(a.title), a) < (len(b.words), bool(b.title), b)


def _differ(a: Character, b: Character) -> bool:
    """Whether both are known well enough that they would be one character already if they were the same."""
    return min(a.uses, b.uses) >= RECURRING


def _likeness(a: Character, b: Character) -> Likeness:
    found = [likeness(x, y) for x in a.names for y in b.names]
    if Likeness.CONTRADICTORY in found or (a.gender and b.gender and a.gender != b.gender):
        return Likeness.CONTRADICTORY
    return max(found)


def _partners(names: list[Name], linked: set[tuple[Name, Name]]) -> dict[Name, list[Name]]:
    """For each name, those that it has a word, a nickname or a link in common with."""
    holders: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        for word in {*name.words, *nicknames_of(name.words[0])}:
            holders[word].append(name)
    partners: dict[Name, list[Name]] = defaultdict(list)
    for a, b in sorted(linked | {pair for group in holders.values() for pair in combinations(group[:50], 2)}):
        partners[a].append(b)
        partners[b].append(a)
    return partners


def _gender_votes(profiles: Sequence[Profile], scores: LinkScores, numbers: np.ndarray) -> dict[int, Counter[Gender]]:
    """By name: a title's or the user's word at each use, the first name's, and each pronoun's that points to it."""
    odds = np.exp(scores.log_odds.clip(max=30))
    shares = odds / (1 + odds.sum(1, keepdims=True))
    named = numbers[scores.candidates]
    votes: dict[int, Counter[Gender]] = defaultdict(Counter)
    for gender in (Gender.MALE, Gender.FEMALE):
        says = np.array([profile.gender == gender for profile in profiles])
        points = (says & (numbers < 0))[:, None] & (named >= 0)
        totals = np.bincount(named[points], shares[points], numbers.max() + 1)
        totals += 5 * np.bincount(numbers[says & (numbers >= 0)], minlength=len(totals))
        for name, number in {p.name: n for p, n in zip(profiles, numbers.tolist(), strict=True) if p.name}.items():
            is_first_name = len(name.words) > 1 or not name.title
            votes[number][gender] = totals[number] + (
                is_first_name and english.first_name_gender(name.words[0]) == gender
            )
    return votes


def _links_between(scores: LinkScores, numbers: np.ndarray) -> dict[frozenset[int], tuple[float, int]]:
    """For each two names, the sum and the count of the probabilities of the links between their uses."""
    anaphor, antecedent = np.broadcast_arrays(numbers[:, None], numbers[scores.candidates])
    between = (anaphor >= 0) & (antecedent >= 0) & (anaphor != antecedent) & np.isfinite(scores.log_odds)
    probabilities = 1 / (1 + np.exp(-scores.log_odds[between].clip(-30, 30)))
    links: dict[frozenset[int], tuple[float, int]] = {}
    for a, b, probability in zip(
        anaphor[between].tolist(), antecedent[between].tolist(), probabilities.tolist(), strict=True
    ):
        total, count = links.get(frozenset((a, b)), (0.0, 0))
        links[frozenset((a, b))] = total + probability, count + 1
    return links
