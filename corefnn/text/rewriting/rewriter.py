"""Decides which mentions are replaced, and fits each name to its place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter

from corefnn.document import Document, Mention
from corefnn.text import english
from corefnn.text.grammar import Kind
from corefnn.text.prose import escaped, is_plain
from corefnn.text.rewriting.edits import Edit
from corefnn.text.rewriting.names import Links, Names, Replacement
from corefnn.text.rewriting.naming import name_span
from corefnn.text.rewriting.options import Options
from corefnn.text.rewriting.speech import Speech
from corefnn.text.wording import Slot, Wording


class Rewriter:
    """The edits that one resolved document allows under one choice of options."""

    def __init__(self, document: Document, links: Links, options: Options) -> None:
        self.document, self.wordings, self.options = document, links.wordings, options
        self._least = max(options.min_confidence, options.careful_confidence if options.careful else 0)
        self._tokens, self._speech = document.tokens or (), Speech(document)
        self.names = Names(document, links, self._speech, options)
        entities = enumerate(document.entities or ())
        self.entity_of = {mention: number for number, entity in entities for mention in entity.mentions}

    def edits(self) -> list[Edit]:
        """In text order. Of two mentions that overlap, the outer one is replaced."""
        edits: list[Edit] = []
        repeats = set(self._repeats()) if self.options.careful else set()
        for mention in sorted(self.names.sources, key=lambda mention: (mention.start, -mention.end)):
            is_free = mention not in repeats and (not edits or edits[-1].end <= mention.start)
            if is_free and self.wants(mention) and (edit := self.edit(mention)):
                edits.append(edit)
        return edits

    def wants(self, mention: Mention) -> bool:
        """Whether the options ask for this kind of mention to be replaced."""
        return self.options.all_mentions or self.wordings[mention].third_person_pronoun

    def edit(self, mention: Mention) -> Edit | None:
        """The edit that names the mention, if one is safe and reads well."""
        wording, entity = self.wordings[mention], self.entity_of.get(mention)
        if wording.slot is None or not self._may_change(mention, wording.slot):
            return None
        name = self.names.of(mention)
        if name is None:
            return None
        name = name._replace(plural=_takes_plural(wording, name))
        if name.plural and name.words.endswith("s") and " and " not in name.words:
            name = name._replace(possessive=re.sub(r"(?<=s['’])s$", "", name.possessive))
        confidence = None if name.confidence is None else round(name.confidence, 3)
        if (confidence or 0) < self._least or not _fits(name, wording):
            return None
        end, replacement = self._fitted(name, wording.slot, wording.pronoun)
        breaks_table = "|" in replacement and self.document.text_format == "markdown"
        if breaks_table or not is_plain(self.document, mention.start, end):
            return None
        if replacement.lower() == self.document.text[mention.start : end].lower():
            return None
        return Edit(mention.start, end, escaped(self.document, replacement), confidence, entity, name.source)

    def _may_change(self, mention: Mention, slot: Slot) -> bool:
        if self.options.only is not None and self.entity_of.get(mention) not in self.options.only:
            return False
        if self._is_in_markdown_heading(mention):
            return False
        if mention not in self.names.sources or not self._is_whole_words(mention) or self._says_its_name(mention):
            return False
        if slot.owner is not None and self._owners.get(self._tokens[slot.owner][1]) != self.entity_of.get(mention, -1):
            return False
        return not (self.options.careful and self._speech.quotation_at(mention.start))

    def _is_in_markdown_heading(self, mention: Mention) -> bool:
        """A Markdown heading's anchor is made of its words, so changing them would break links to it."""
        headings = self.document.headings if self.document.text_format == "markdown" else ()
        place = bisect_right(headings, mention.start, key=attrgetter("start"))
        return place > 0 and mention.start < headings[place - 1].end

    @cached_property
    def _owners(self) -> dict[int, int]:
        """By the character where mentions end, the entity of the longest that is linked."""
        linked = (mention for mention in self.entity_of if len(self.names.sources[mention].entity.mentions) > 1)
        return {mention.end: self.entity_of[mention] for mention in sorted(linked, reverse=True)}

    def _says_its_name(self, mention: Mention) -> bool:
        """Whether it holds the whole of the name, so that replacing it could only lose words."""
        sources = self.names.sources[mention]
        if sources.chosen or not (sources.is_named(mention) and isinstance(sources.source, Mention)):
            return False
        own = self.wordings[mention].name
        start, end = name_span(self.document, self.wordings[sources.source], sources.person)
        return own.end - own.start >= end - start

    def _is_whole_words(self, mention: Mention) -> bool:
        first, last = self.document.token_span(mention.start, mention.end)
        if mention.gaps or first >= last:
            return False
        return (self._tokens[first][0], self._tokens[last - 1][1]) == (mention.start, mention.end)

    def _fitted(self, name: Replacement, slot: Slot, pronoun: str) -> tuple[int, str]:
        """The name as it must read in the slot, and the character up to which it replaces the text."""
        words, end = name.possessive if slot.possessive else name.words, self._tokens[slot.end - 1][1]
        text = self.document.text
        if slot.needs_capital and words.split()[0].islower() and not name.has_fixed_case:
            words = words[:1].upper() + words[1:]
        if slot.verb:
            start, stop = self._tokens[slot.verb.token]
            verb, written = slot.verb.plural if name.plural else slot.verb.singular, text[start:stop].lower()
            # "Greta's bought" reads well, but "the feature's planned" reads as a possessive, and "James's going" badly.
            is_short_name = name.is_proper and words.count(" ") < 3 and " of " not in words
            takes_s = pronoun in ("he", "she") and is_short_name and words[-1].isalpha() and words[-1] not in "sxz"
            if not (written == verb or (written in ("'s", "’s") and takes_s)):
                words, end = f"{words}{text[end:start] or ' '}{verb}", stop
        if words.endswith(".") and text.startswith(".", end) and not text.startswith("..", end):
            words = words[:-1]  # the stop of "Acme Inc." ends the sentence too
        return end, words.upper() if slot.shouted and "`" not in words else words

    def _repeats(self) -> Iterator[Mention]:
        """The mentions whose sentence has already mentioned their entity."""
        starts = [self._tokens[token][0] for token in self.document.sentences or () if token < len(self._tokens)]
        for entity in self.document.entities or ():
            seen = set()
            for mention in entity.mentions:
                if (sentence := bisect_right(starts, mention.start)) in seen:
                    yield mention
                seen.add(sentence)


def _takes_plural(wording: Wording, name: Replacement) -> bool:
    """Whether its verb is plural. The pronoun knows better than a tagger, who may misread a list or "the Swans"."""
    if wording.pronoun in ("he", "she", "it"):
        return False
    if name.plural or wording.kind != Kind.PRONOUN or not wording.plural:
        return name.plural
    *others, last = name.words.lower().split()
    is_plural_name = name.is_proper and last.endswith("s") and not last.endswith(("ss", "us", "is", "'s", "’s"))
    return "and" in others or (is_plural_name and (others[:1] == ["the"] or not english.first_name_gender(last)))


def _fits(name: Replacement, wording: Wording) -> bool:
    slot = wording.slot
    # Only a personal pronoun's verb is changed to agree.
    if slot is None or (not wording.pronoun and wording.plural != name.plural):
        return False
    if slot.is_partitive:
        return name.plural and " and " not in name.words and (name.words.startswith("the ") or name.is_proper)
    if slot.possessive:
        return name.possessive.removesuffix("s")[-2:-1] not in '"”»)'
    return name.plural or slot.takes_singular
