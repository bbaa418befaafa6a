"""Which of a transcript's speakers a name or a "you" in its text stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from corefnn.text import english
from corefnn.text.english.people import Likeness, is_title, likeness, nicknames_of
from corefnn.text.names import Name, folded
from corefnn.tuned.decoding.profiles import Profile

_SHORT_TURN = 40
"""In words. The "you" of a longer one is often anyone at all."""
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?<!Mc)(?=[A-Z])|_")
"""Corpora write labels such as AnnLee and Ann_Lee."""
_ASIDE = re.compile(r"\(.*?\)")


def find_participants(
    profiles: Sequence[Profile], said_by: Sequence[str | None], speakers: Sequence[str]
) -> list[str | None]:
    """For each mention, the other speaker that it seems to be. ``speakers`` has one entry per word."""
    named = _speakers_named((profile.name for profile in profiles if profile.name), speakers)
    listeners = _listeners(speakers)

    def participant(profile: Profile, speaker: str | None) -> str | None:
        if profile.name:
            bearer = named.get(profile.name)
            return None if bearer == speaker else bearer
        return listeners[profile.phrase.start] if speaker and profile.phrase.person == 2 else None

    return list(map(participant, profiles, said_by))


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
    labels: dict[str, dict[str, Name]] = defaultdict(dict)  # by any word that a fitting name may end in
    for speaker in set(speakers):
        label = _as_name(speaker)
        for word in {*label.words, *nicknames_of(label.words[0])} if label.words else ():
            labels[word][speaker] = label
    named = {}
    for name in set(names):
        fitting = [speaker for speaker, label in labels[name.words[-1]].items() if _fits(name, label)]
        if len(fitting) == 1:
            named[name] = fitting[0]
    return named


def _fits(name: Name, label: Name) -> bool:
    return len(name.words) <= len(label.words) and likeness(name, label) >= Likeness.COMPATIBLE


def _as_name(label: str) -> Name:
    words = _RUN_TOGETHER.sub(" ", _ASIDE.sub("", label)).split()
    title = english.normal_form(words.pop(0)) if len(words) > 1 and is_title(words[0]) else ""
    return Name(title, tuple(folded(" ".join(words)).split()))
