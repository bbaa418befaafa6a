"""Where each mention of an entity can take a name from."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from corefnn.document import Document, Entity, Group, Mention, Span
from corefnn.text import english
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.grammar import Kind
from corefnn.text.rewriting.agreement import agrees, is_usual
from corefnn.text.rewriting.chains import Chain, Shortcuts, surest_chains
from corefnn.text.rewriting.naming import (
    Wordings,
    bare_offices,
    best_mention,
    is_person,
    label_at,
    name_of,
    speaker_label,
)

Source = Mention | Group | str
"""Where a name comes from: a mention, the members of a group, or a speaker's label."""


class Naming(NamedTuple):
    """One name that a mention could take, and the links that lead to it."""

    source: Source
    chain: Chain


class Sources:
    """The names that one entity has."""

    def __init__(
        self,
        document: Document,
        entity: Entity,
        wordings: Wordings,
        groups: Mapping[Span, Group],
        shortcuts: Shortcuts,
        chosen: str | None,
    ) -> None:
        """``chosen`` is what the user wants it called."""
        self.entity, self.chosen = entity, chosen
        self._document, self._wordings, self._shortcuts = document, wordings, shortcuts
        self.person = is_person(entity.mentions, wordings)
        forms = (wordings[mention].pronoun for mention in entity.mentions)
        self.uses = Counter(PRONOUN_SETS[form] for form in forms if form in PRONOUN_SETS)
        """Its third-person pronouns, by their nominatives."""
        self.is_estimated = all(mention.confidence is not None for mention in entity.mentions[1:])
        offices = bare_offices(entity.mentions) if self.person else set()
        self._words = {
            mention: self._name_words(mention)
            for mention in entity.mentions
            if wordings[mention].name.usable and mention.end > mention.start and mention not in offices
        }
        self.source, self._anchors = self._source_and_anchors(groups)

    @property
    def has_proper_name(self) -> bool:
        return isinstance(self.source, Mention) and self._wordings[self.source].kind == Kind.NAME

    @cached_property
    def lower_case_words(self) -> set[str]:
        """The words that its mentions write in lower case."""
        return {word for mention in self._words for word in mention.text.split() if word.islower()}

    def is_named(self, mention: Mention) -> bool:
        """Whether the mention says the entity's name, or a part of it."""
        return mention in self._anchors and isinstance(self.source, Mention)

    def own_naming(self, mention: Mention) -> Naming | None:
        """The entity's own name. None if it has none, or if the mention is a pronoun that disagrees with it."""
        if self.source is None:
            return None
        naming = Naming(self.source, self._to_own_name[mention])
        return naming if self._agrees(mention, naming) else None

    def namings(self, mention: Mention, distant_share: float) -> list[Naming]:
        """The names that it could take, the most telling first.

        One wrong link far back can join two entities, so a pronoun takes the name that its surest chain reaches first.
        If that is a description, a proper name or fuller description beyond it is offered too, if its chain
        has ``distant_share`` of the nearer one's probability.
        """
        if not (self._wordings[mention].third_person_pronoun and isinstance(self.source, Mention)) or self.chosen:
            own = self.own_naming(mention)
            return [own] if own else []
        nearest = self._naming(self._to_any_name[mention])
        found = [nearest]
        if self._wordings[nearest.chain.end].kind != Kind.NAME and nearest.source != self.source:
            if self.has_proper_name:
                found.insert(0, self._naming(self._to_proper_name[mention]))
            elif self._words[nearest.chain.end] < self._words[self.source]:
                found.insert(0, Naming(self.source, self._to_own_name[mention]))
        least = distant_share * nearest.chain.probability
        return [naming for naming in found if naming.chain.probability >= least and self._agrees(mention, naming)]

    def _naming(self, chain: Chain) -> Naming:
        assert self.source is not None
        return Naming(self.source if chain.end in self._anchors else chain.end, chain)

    @cached_property
    def _to_own_name(self) -> dict[Mention, Chain]:
        return self._chains(self._anchors)

    @cached_property
    def _to_proper_name(self) -> dict[Mention, Chain]:
        return self._chains({mention for mention in self._words if self._wordings[mention].kind == Kind.NAME})

    @cached_property
    def _to_any_name(self) -> dict[Mention, Chain]:
        return self._chains(self._anchors | set(filter(self._stands_alone, self._words)))

    def _chains(self, ends: set[Mention]) -> dict[Mention, Chain]:
        mentions = self.entity.mentions
        phrases = {mention for mention in mentions if not self._wordings[mention].pronoun}
        return surest_chains(mentions, ends, self._shortcuts, phrases)

    def _stands_alone(self, mention: Mention) -> bool:
        """Unlike "a pilot" after "is", or "sir" in address."""
        wording = self._wordings[mention]
        return wording.kind == Kind.NAME or not (
            wording.predicative or wording.name.is_bare or wording.name.is_modifier
        )

    def _source_and_anchors(self, groups: Mapping[Span, Group]) -> tuple[Source | None, set[Mention]]:
        """Where the entity's own name comes from, and the mentions that have it with no link needed."""
        document, mentions, wordings = self._document, self.entity.mentions, self._wordings
        best = best_mention(document, mentions, wordings, self.person)
        kind = wordings[best].kind
        summing = next((mention for mention in mentions if (mention.start, mention.end) in groups), None)
        if summing and not (best in self._words and kind == Kind.NAME):
            return groups[summing.start, summing.end], {summing}
        if name := self._words.get(best):
            alike = ((mention, own) for mention, own in self._words.items() if wordings[mention].kind == kind)
            return best, {mention for mention, own in alike if own >= name or (own < name and kind == Kind.NAME)}
        if kind == Kind.PRONOUN and (label := speaker_label(document, mentions, wordings)):
            return label, {mention for mention in mentions if label_at(document, mention, wordings[mention]) == label}
        return self.chosen, {best}

    def _name_words(self, mention: Mention) -> frozenset[str]:
        words = frozenset(name_of(self._document, self._wordings[mention], self.person).lower().split())
        return words - english.DROPPED_IN_STRING_MATCH or words

    def _agrees(self, mention: Mention, naming: Naming) -> bool:
        wording, source = self._wordings[mention], naming.source
        if not wording.third_person_pronoun:
            return True
        if wording.pronoun not in PRONOUN_SETS:  # "'em"
            return False
        is_they = PRONOUN_SETS[wording.pronoun] == "they"
        if isinstance(source, Group):
            return is_they
        if isinstance(source, str):
            return is_usual(wording.pronoun, self.uses) and (not is_they or source == self.chosen)
        return agrees(wording.pronoun, self._wordings[source], self.uses, self.entity.type in (None, "person"))
