"""Which of a transcript's speakers a name or a "you" in its text stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from corefnn.discourse import TaggedText
from corefnn.discourse.profiles import Profile
from corefnn.text import english
from corefnn.text.english.people import is_title, likeness, nicknames_of
from corefnn.text.grammar import Likeness
from corefnn.text.names import Name, folded, spoken_name

_SHORT_TURN = 40
"""In words. The "you" of a longer one is often anyone at all."""
_ASIDE = re.compile(r"\(.*?\)")


def speaker_labels(text: TaggedText) -> list[str]:
    """Of everyone who speaks or is spoken to."""
    return list(dict.fromkeys(filter(None, [*text.speakers, *text.addressees])))


def find_participants(text: TaggedText, profiles: Sequence[Profile]) -> list[str | None]:
    """For each mention, the speaker that it seems to be, other than the one who says it."""
    if not any(text.speakers):
        return [None] * len(profiles)
    named = _speakers_named((profile.name for profile in profiles if profile.name), speaker_labels(text))
    listeners = _listeners(text.speakers)
    for word, addressee in enumerate(text.addressees):
        if addressee is not None:
            listeners[word] = addressee

    def participant(profile: Profile) -> str | None:
        speaker = None if text.quoted[profile.head] else text.speakers[profile.phrase.start]
        if profile.name:
            bearer = named.get(profile.name)
            return None if bearer == speaker else bearer
        return listeners[profile.phrase.start] if speaker and profile.phrase.person == 2 else None

    return list(map(participant, profiles))


def _listeners(speakers: Sequence[str]) -> list[str | None]:
    """For each word of a short turn, who spoke before it, or for the first turn who speaks next."""
    turns = [(speaker, len(list(words))) for speaker, words in groupby(speakers)]
    others = [turns[1][0] if len(turns) > 1 else None, *(speaker for speaker, _ in turns)]
    return [
        other if length <= _SHORT_TURN else None
        for other, (_, length) in zip(others, turns, strict=False)
        for _ in range(length)
    ]


def _speakers_named(names: Iterable[Name], speakers: Iterable[str]) -> dict[Name, str]:
    """The names that fit one speaker's label. One that says more than the label may be a namesake's, so it doesn't."""
    labels = {speaker: label for speaker in set(speakers) if (label := _as_name(speaker)).words}
    holders: dict[str, set[str]] = defaultdict(set)  # by each word that a fitting name may have
    initials: dict[str, set[str]] = defaultdict(set)
    for speaker, label in labels.items():
        for word in {*label.words, *nicknames_of(label.words[0])}:
            holders[word].add(speaker)
        initials[label.words[0][0]].add(speaker)

    def fitting(name: Name) -> Iterator[str]:
        """Looked up by first name as well as by last, since thousands of speakers may share either."""
        first, last = name.words[0], holders.get(name.words[-1], set())
        forms = (first, first[0], *nicknames_of(first))
        pools = [initials.get(first, set()), *(holders.get(form, set()) for form in forms)]
        seen = set()
        for pool in pools:
            for speaker in min(pool, last, key=len):
                if speaker in pool and speaker in last and speaker not in seen and _fits(name, labels[speaker]):
                    seen.add(speaker)
                    yield speaker

    return {name: found[0] for name in set(names) if len(found := list(islice(fitting(name), 2))) == 1}


def _fits(name: Name, label: Name) -> bool:
    return len(name.words) <= len(label.words) and likeness(name, label) >= Likeness.COMPATIBLE


def _as_name(label: str) -> Name:
    words = spoken_name(_ASIDE.sub("", label)).split()
    title = english.normal_form(words.pop(0)) if len(words) > 1 and is_title(words[0]) else ""
    return Name(title, tuple(folded(" ".join(words)).split()))
