"""Chooses the name that is to stand in a mention's place, and spells it out."""

import math
import re
from functools import cached_property
from typing import NamedTuple

from corefnn.document import Document, Entity, Group, Mention, Span
from corefnn.text import english
from corefnn.text.english import usage
from corefnn.text.grammar import Kind
from corefnn.text.prose import unmarked
from corefnn.text.rewriting.chains import Shortcuts
from corefnn.text.rewriting.confidence import Weights, evidence, probability
from corefnn.text.rewriting.naming import Wordings, name_span
from corefnn.text.rewriting.options import Options
from corefnn.text.rewriting.sources import Naming, Sources
from corefnn.text.rewriting.speech import Speech
from corefnn.text.wording import AsName

_DEEPEST_NESTING = 3
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )\w+")


class Links(NamedTuple):
    """What rewriting needs of an engine's analysis, beyond the document's entities."""

    wordings: Wordings
    shortcuts: Shortcuts
    weights: Weights | None = None
    """The checkpoint's own, for `confidence.probability`."""


class Replacement(NamedTuple):
    """A name as it reads in mid-sentence."""

    words: str
    possessive: str
    plural: bool
    confidence: float | None
    is_proper: bool = True
    has_fixed_case: bool = False
    """Whether it is written the same way at the start of a sentence, as "iPhone" and "npm" are."""
    source: Mention | None = None
    """The mention that it is taken from, if it is one."""


class Names:
    """The names of one document's mentions."""

    def __init__(self, document: Document, links: Links, speech: Speech, options: Options) -> None:
        self._document, self.wordings, self._weights, self._speech = document, links.wordings, links.weights, speech
        # With all mentions, "my drill" is "Mirela's drill" even in Mirela's own words.
        self._name_speakers = options.all_mentions
        self._sure, self._distant_share = options.careful_confidence, options.distant_share
        self._tokens = document.tokens or ()
        self._apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"
        self._mentions = {(mention.start, mention.end): mention for mention in links.wordings}
        groups = {(group.start, group.end): group for group in document.groups or ()}
        entities = list(document.entities or ())
        in_entities = {mention for entity in entities for mention in entity.mentions}
        lone = {span for group in groups.values() for span in ((group.start, group.end), *group.members)}
        entities += [Entity((m,)) for span in lone if (m := self._mentions.get(span)) and m not in in_entities]
        self.sources: dict[Mention, Sources] = {}
        for number, entity in enumerate(entities):
            own = Sources(document, entity, links.wordings, groups, links.shortcuts, options.names.get(number))
            self.sources |= dict.fromkeys(entity.mentions, own)

    def of(self, mention: Mention) -> Replacement | None:
        """None if it has no name, or only one that holds a pronoun which would mislead there."""
        return self._name(mention, mention, depth=0)

    def confidence(self, mention: Mention, naming: Naming) -> float | None:
        """The fitted estimate for a third-person pronoun, and otherwise the product along the chain."""
        sources = self.sources[mention]
        if not sources.is_estimated:
            return None
        if self.wordings[mention].third_person_pronoun and naming.chain.links:
            return probability(evidence(mention, naming, sources, self.wordings), self._weights)
        return naming.chain.probability

    def _name(self, mention: Mention | None, place: Mention, depth: int) -> Replacement | None:
        """The most telling name that is sure or, if none is, the most telling."""
        if mention is None or mention not in self.sources or depth > _DEEPEST_NESTING:
            return None
        sources, names = self.sources[mention], []
        for naming in sources.namings(mention, self._distant_share):
            if name := self._spelt(naming, sources, place, depth):
                names.append(name._replace(confidence=_product(self.confidence(mention, naming), name.confidence)))
        sure = (name for name in names if (name.confidence or 0) >= self._sure)
        return next(sure, names[0] if names else None)

    def _spelt(self, naming: Naming, sources: Sources, place: Mention, depth: int) -> Replacement | None:
        source = sources.chosen or naming.source
        if isinstance(source, Group):
            return self._group_name(source, place, depth)
        if isinstance(source, Mention):
            return self._mention_name(source, sources, place, depth)
        own = naming.source if isinstance(naming.source, Mention) else None
        was_plural = sources.entity.pronouns == "they" or (own is not None and self.wordings[own].plural)
        last = source.split()[-1].lower()
        is_plural_noun = last in usage.UNMARKED_PLURALS or (english.singular(last) != last and last[-2:] != "ss")
        plural = was_plural and is_plural_noun and not english.first_name_gender(last)
        return Replacement(source, self._possessive(source, plural), plural, 1.0, not source.islower(), source=own)

    def _group_name(self, group: Group, place: Mention, depth: int) -> Replacement | None:
        found = [self._name(self._mentions.get(span), place, depth + 1) for span in group.members]
        members = [name for name in found if name]
        if len(members) < max(len(found), 2) or len({name.words for name in members}) < len(members):
            return None
        others = ", ".join(name.words for name in members[:-1])
        confidence = _product(group.confidence, *(name.confidence for name in members))
        last = members[-1]
        return Replacement(f"{others} and {last.words}", f"{others} and {last.possessive}", True, confidence)

    def _mention_name(self, source: Mention, sources: Sources, place: Mention, depth: int) -> Replacement | None:
        wording = self.wordings[source]
        name, person = wording.name, sources.person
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
                if inner is None or owner is None or (slot := self.wordings[inner].slot) is None:
                    return None
                swaps[token] = (token + 1, owner.possessive if slot.possessive else owner.words)
                confidence = _product(confidence, owner.confidence)
        loses_capital = start == name.start and not self._keeps_capital(name, sources)
        words, core = (self._spell(name, start, stop, swaps, loses_capital) for stop in (end, min(end, name.core_end)))
        has_fixed_case = wording.kind == Kind.NAME and end - start == 1 and start not in swaps and not loses_capital
        return Replacement(
            words,
            self._possessive(core, name.ends_in_plural and end == name.end),
            wording.plural,
            confidence,
            wording.kind == Kind.NAME,
            has_fixed_case,
            source,
        )

    def _may_stay(self, span: Span, place: Mention) -> bool:
        """Whether a pronoun inside a name, such as "my", means the same where the name is put."""
        pronoun = english.PRONOUNS.get(english.normal_form(self._document.text[span[0] : span[1]]))
        if pronoun is None or pronoun.person == 3:
            return False
        inner = self._mentions.get(span)
        if self._name_speakers and inner in self.sources and self.sources[inner].source:
            return False
        return self._speech.is_one_voice(span[0], place.start)

    def _spell(self, name: AsName, start: int, end: int, swaps: dict[int, tuple[int, str]], loses_capital: bool) -> str:
        """The tokens on one line. ``swaps`` gives, by first token, the end of what is replaced and the new words."""
        opening = self._tokens[start][0]

        def written(first: int, last: int) -> str:
            words = unmarked(self._document, first, last)
            return words[:1].lower() + words[1:] if loses_capital and first == opening else words

        pieces, done = [], opening
        for first, (last, words) in sorted(swaps.items()):
            if first < end:
                pieces += [written(done, self._tokens[first][0]), words if last > first else f"{words} "]
                done = self._tokens[last - 1][1] if last > first else self._tokens[first][0]
        words = " ".join("".join([*pieces, written(done, self._tokens[end - 1][1])]).split())
        return words.removesuffix(".") if name.has_final_stop and end == name.end else words

    def _keeps_capital(self, name: AsName, sources: Sources) -> bool:
        """How the text writes the word in mid-sentence decides. In doubt it stays: it may be a name."""
        start, end = self._tokens[name.start]
        word = self._document.text[start:end]
        is_common = word.istitle() and word.lower() in sources.lower_case_words and not sources.person
        if is_common and word not in self._mid_sentence_words and self._is_alone_in_capital(name):
            return False  # taggers take many a noun that opens a sentence for a name
        if name.keeps_capital or english.normal_form(word) in english.DETERMINERS.keys() | english.PRONOUNS.keys():
            return bool(name.keeps_capital)
        if word.lower() in self._mid_sentence_words:
            return False
        return word in self._mid_sentence_words or name.keeps_capital is None

    def _is_alone_in_capital(self, name: AsName) -> bool:
        return not any(self._document.text[start].isupper() for start, _ in self._tokens[name.start + 1 : name.end])

    @cached_property
    def _mid_sentence_words(self) -> set[str]:
        return set(_MID_SENTENCE_WORD.findall(self._document.text))

    def _possessive(self, words: str, plural: bool) -> str:
        if words.endswith(("'s", "’s")):
            return words
        return words + (self._apostrophe if plural and words.endswith("s") else f"{self._apostrophe}s")


def _product(*confidences: float | None) -> float | None:
    known = [confidence for confidence in confidences if confidence is not None]
    return math.prod(known) if len(known) == len(confidences) else None
