"""Spells out the name that is to stand in a mention's place."""

import re
from functools import cached_property
from typing import NamedTuple

from corefnn.document import Document, Group, Mention, Span
from corefnn.text import english
from corefnn.text.grammar import Kind
from corefnn.text.prose import speaker_at, unmarked
from corefnn.text.rewriting.chains import Naming, Shortcuts, namings, product
from corefnn.text.rewriting.naming import Wordings, name_span
from corefnn.text.rewriting.speech import Speech
from corefnn.text.wording import AsName

_DEEPEST_NESTING = 3
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )\w+")


class Name(NamedTuple):
    """A name as it reads in mid-sentence."""

    words: str
    possessive: str
    plural: bool
    confidence: float | None
    has_fixed_case: bool = False
    """Whether it is written the same way at the start of a sentence, as "iPhone" and "npm" are."""


class Names:
    """The names of one document's mentions."""

    def __init__(
        self, document: Document, wordings: Wordings, shortcuts: Shortcuts, speech: Speech, *, name_speakers: bool
    ) -> None:
        """With ``name_speakers``, "my drill" is "Mirela's drill" even in Mirela's own words."""
        self._document, self._wordings, self._speech, self._name_speakers = document, wordings, speech, name_speakers
        self._tokens = document.tokens or ()
        self._apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"
        self._mentions = {(mention.start, mention.end): mention for mention in wordings}
        groups = {(group.start, group.end): group for group in document.groups or ()}
        chains = [entity.mentions for entity in document.entities or ()]
        in_entities = {mention for chain in chains for mention in chain}
        lone = {span for group in groups.values() for span in ((group.start, group.end), *group.members)}
        chains += [(m,) for span in lone if (m := self._mentions.get(span)) and m not in in_entities]
        self.namings: dict[Mention, Naming] = {
            mention: naming
            for chain in chains
            for mention, naming in namings(document, chain, wordings, groups, shortcuts)
        }

    def of(self, mention: Mention) -> Name | None:
        """None if it has no name, or only one that holds a pronoun which would mislead there."""
        return self._name(mention, mention, depth=0)

    def _name(self, mention: Mention | None, place: Mention, depth: int) -> Name | None:
        if mention is None or mention not in self.namings or depth > _DEEPEST_NESTING:
            return None
        source, person, confidence, _ = self.namings[mention]
        if isinstance(source, str):
            name: Name | None = Name(source, self._possessive(source, plural=False), False, 1.0)
        elif isinstance(source, Group):
            name = self._group_name(source, place, depth)
        else:
            name = self._mention_name(source, person, place, depth)
        return name and name._replace(confidence=product(confidence, name.confidence))

    def _group_name(self, group: Group, place: Mention, depth: int) -> Name | None:
        found = [self._name(self._mentions.get(span), place, depth + 1) for span in group.members]
        members = [name for name in found if name]
        if len(members) < max(len(found), 2) or len({name.words for name in members}) < len(members):
            return None
        others = ", ".join(name.words for name in members[:-1])
        confidence = product(group.confidence, *(name.confidence for name in members))
        last = members[-1]
        return Name(f"{others} and {last.words}", f"{others} and {last.possessive}", True, confidence)

    def _mention_name(self, source: Mention, person: bool, place: Mention, depth: int) -> Name | None:
        wording = self._wordings[source]
        name = wording.name
        start, end = name_span(self._document, wording, person)
        if self._tokens[start][0] <= place.start < self._tokens[end - 1][1]:
            return None
        swaps = {first: (last, "the") for first, last in name.articles if first >= start}
        if person and name.is_bare:
            swaps.setdefault(start, (start, "the"))
        confidence: float | None = 1.0
        for token in name.pronouns:
            if start <= token < end and not self._may_stay(self._tokens[token], place):
                inner = self._mentions.get(self._tokens[token])
                owner = self._name(inner, place, depth + 1)
                if inner is None or owner is None or (slot := self._wordings[inner].slot) is None:
                    return None
                swaps[token] = (token + 1, owner.possessive if slot.possessive else owner.words)
                confidence = product(confidence, owner.confidence)
        words, core = (self._spell(name, start, stop, swaps) for stop in (end, min(end, name.core_end)))
        has_fixed_case = wording.kind == Kind.NAME and end - start == 1 and start not in swaps
        return Name(
            words,
            self._possessive(core, name.ends_in_plural and end == name.end),
            wording.plural,
            confidence,
            has_fixed_case,
        )

    def _may_stay(self, span: Span, place: Mention) -> bool:
        """Whether a pronoun inside a name, such as "my", means the same where the name is put."""
        pronoun = english.PRONOUNS.get(english.normal_form(self._document.text[span[0] : span[1]]))
        if pronoun is None or pronoun.person == 3:
            return False
        if self._name_speakers and self._mentions.get(span) in self.namings:
            return False
        same_speaker = speaker_at(self._document, span[0]) == speaker_at(self._document, place.start)
        return same_speaker and self._speech.quotation_at(span[0]) == self._speech.quotation_at(place.start)

    def _spell(self, name: AsName, start: int, end: int, swaps: dict[int, tuple[int, str]]) -> str:
        """The tokens on one line. ``swaps`` gives, by first token, the end of what is replaced and the new words."""
        opening = self._tokens[start][0]
        loses_capital = start == name.start and not self._keeps_capital(name)

        def written(first: int, last: int) -> str:
            words = unmarked(self._document, first, last)
            return words[:1].lower() + words[1:] if loses_capital and first == opening else words

        pieces, done = [], opening
        for first, (last, words) in sorted(swaps.items()):
            if first < end:
                pieces += [written(done, self._tokens[first][0]), words if last > first else f"{words} "]
                done = self._tokens[last - 1][1] if last > first else self._tokens[first][0]
        return " ".join("".join([*pieces, written(done, self._tokens[end - 1][1])]).split())

    def _keeps_capital(self, name: AsName) -> bool:
        """How the text writes the word in mid-sentence decides. In doubt it stays: it may be a name."""
        start, end = self._tokens[name.start]
        word = self._document.text[start:end]
        if name.keeps_capital or english.normal_form(word) in english.DETERMINERS.keys() | english.PRONOUNS.keys():
            return bool(name.keeps_capital)
        if word.lower() in self._mid_sentence_words:
            return False
        return word in self._mid_sentence_words or name.keeps_capital is None

    @cached_property
    def _mid_sentence_words(self) -> set[str]:
        return set(_MID_SENTENCE_WORD.findall(self._document.text))

    def _possessive(self, words: str, plural: bool) -> str:
        if words.endswith(("'s", "’s")):
            return words
        return words + (self._apostrophe if plural and words.endswith("s") else f"{self._apostrophe}s")
