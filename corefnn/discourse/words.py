"""Reads the words by which mentions are compared: heads, modifiers, proper names and acronyms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, takewhile
from typing import Any

from corefnn.discourse import TaggedText
from corefnn.discourse.profiles import Profile
from corefnn.text import english
from corefnn.text.english import penn
from corefnn.text.english.people import is_title
from corefnn.text.grammar import Determiner, Gender, Kind

_MODIFIERS = ("JJ", "NN", "CD", "VBN")
_LABELS = ("NNP", "CD")
_APPOSITION_MARKS = frozenset(",(:—–")
_LONGEST_ACRONYM = 8


class MentionWords:
    """Gives those fields of each `MentionInfo`, in text order. Each distinct word becomes a number."""

    def __init__(self, text: TaggedText) -> None:
        self.words, self.tags, self.relations = text.words, text.tags, text.relations
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._last_with: dict[object, int] = {}  # the last mention with each name, name's last word and acronym

    def __call__(self, mention: int, profile: Profile) -> dict[str, Any]:
        start, end, head = profile.phrase[:3]
        if profile.is_pronoun:
            return {}
        if profile.phrase.coordinated:
            return {"head": self._number(" ".join(self.words[start:end]))}
        first = head
        while first > start and (self.tags[first - 1].startswith(_MODIFIERS) or self.words[first - 1] == "-"):
            first -= 1
        stop = head + 1 + (head + 1 < end and self._is_label(head + 1))
        core = [word for word in range(first, stop) if self.words[word] != "-"]
        name = self._name(core) if profile.phrase.kind == Kind.NAME else self._name_in_apposition(stop, end)
        modifiers = [word for word in core if word != head and not is_title(self.words[word])]
        modifiers += [word for word in self._complement(stop, end) if self.tags[word] in penn.PROPER_NOUNS]

        name_words = frozenset(self._number(self.words[word]) for word in name)
        bracketed = [word for word in range(stop + 1, end) if self.words[word - 1] == "("]
        acronyms = frozenset(map(self._number, filter(None, (_acronym(self.words[w]) for w in (head, *bracketed)))))
        initials = frozenset(map(self._number, self._initials(core, self._complement(stop, end))))
        is_first_name = name and profile.type == "person" and not (profile.name and profile.name.title)
        noun = _form(self.words[head])
        return {
            "determiner": english.DETERMINERS.get(_form(self.words[start]), Determiner.NONE),
            "head": self._numbers[english.singular(noun) if self.tags[head] == "NNS" else noun],
            "modifiers": frozenset(self._number(self.words[word]) for word in modifiers),
            "labels": frozenset(self._number(self.words[word]) for word in modifiers if self.tags[word] in _LABELS),
            "usual_gender": english.first_name_gender(_form(self.words[name[0]])) if is_first_name else Gender.UNKNOWN,
            "name_words": name_words,
            "acronyms": acronyms,
            "initials": initials,
            "aliases": self._aliases(mention, name, name_words, acronyms, initials),
        }

    def _aliases(
        self,
        mention: int,
        name: Sequence[int],
        words: frozenset[int],
        acronyms: frozenset[int],
        initials: frozenset[int],
    ) -> tuple[int, ...]:
        """The last mentions with the same name, with a name that starts or ends with it, and with matching initials."""
        sought = [words, *(("initials", own) for own in acronyms), *(("acronym", own) for own in initials)]
        found = {self._last_with[key]: None for key in sought if key in self._last_with}
        edges = [frozenset({self._number(self.words[word])}) for word in (*name[:1], *name[-1:])]
        keys = [*edges, *(("acronym", own) for own in acronyms), *(("initials", own) for own in initials)]
        self._last_with |= dict.fromkeys([words, *keys] if words else keys, mention)
        return tuple(found)

    def _number(self, word: str) -> int:
        return self._numbers[_form(word)]

    def _is_label(self, word: int) -> bool:
        """As in "room 4" and "plan B"."""
        return self.tags[word] == "CD" or (len(self.words[word]) == 1 and self.words[word].isupper())

    def _name(self, words: Sequence[int]) -> list[int]:
        """Less any title, description or company suffix."""
        named = [word for word in words if self.tags[word] in penn.PROPER_NOUNS or self._is_label(word)] or words[-1:]
        bare = [
            w for w in named if not is_title(self.words[w]) and _form(self.words[w]) not in english.COMPANY_SUFFIXES
        ]
        return bare or list(named)

    def _name_in_apposition(self, stop: int, end: int) -> list[int]:
        """The proper nouns after a description, as in "the pilot, Ilse Maar"."""
        for word in range(stop, end):
            is_set_off = word == stop or self.words[word - 1] in _APPOSITION_MARKS or self.relations[word] == "appos"
            if is_set_off and self.tags[word] in penn.PROPER_NOUNS:
                return self._name(list(takewhile(lambda own: self.tags[own] in penn.PROPER_NOUNS, range(word, end))))
        return []

    def _complement(self, stop: int, end: int) -> list[int]:
        """The words of a prepositional phrase after the head, up to any mark or verb."""
        if stop == end or self.tags[stop] != "IN":
            return []
        return list(takewhile(lambda own: self.tags[own].startswith((*_MODIFIERS, "IN", "DT", "CC")), range(stop, end)))

    def _initials(self, core: Sequence[int], complement: Sequence[int]) -> Iterator[str]:
        """Of the words up to the head, and of those with a complement's, with and without its small words."""
        content = [word for word in complement if self.tags[word].startswith(_MODIFIERS)]
        for words in (core, [*core, *content], [*core, *complement]) if complement else (core,):
            if 1 < len(words) <= _LONGEST_ACRONYM:
                yield "".join([self.words[word][0] for word in words])


_form = lru_cache(maxsize=50_000)(english.normal_form)


def _acronym(word: str) -> str:
    """Its letters, if it is written as initials."""
    letters = word.replace(".", "").removesuffix("s")
    return letters if 1 < len(letters) <= _LONGEST_ACRONYM and letters.isupper() else ""
