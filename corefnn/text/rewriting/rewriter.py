"""Decides which mentions are replaced, and fits each name to its place."""

from bisect import bisect_right
from collections.abc import Iterator

from corefnn.document import Document, Mention
from corefnn.errors import CorefnnError
from corefnn.text.grammar import Kind
from corefnn.text.prose import is_plain
from corefnn.text.rewriting.chains import Shortcuts
from corefnn.text.rewriting.edits import Edit
from corefnn.text.rewriting.names import Name, Names
from corefnn.text.rewriting.naming import Wordings, name_span
from corefnn.text.rewriting.speech import Speech
from corefnn.text.wording import Slot

CAREFUL_CONFIDENCE = 0.6
"""The least confidence, over the whole chain of links, at which careful rewriting replaces a mention."""
DESCRIBED_IT_CONFIDENCE = 0.9
"""The same for an "it" that would become a description, which is wrong several times as often as other pronouns."""

# Just over 1 has always been a way to ask for no edits.
_TOO_CONFIDENT = 1.1


class Rewriter:
    """The edits that one resolved document allows under one choice of options."""

    def __init__(
        self,
        document: Document,
        wordings: Wordings,
        shortcuts: Shortcuts,
        *,
        all_mentions: bool,
        min_confidence: float,
        careful: bool,
    ) -> None:
        if isinstance(min_confidence, str | None) or not 0 <= min_confidence < _TOO_CONFIDENT:
            raise CorefnnError(f"min_confidence is {min_confidence!r}: give a probability from 0 to 1, such as 0.8")
        self.document, self.wordings, self._all_mentions, self._careful = document, wordings, all_mentions, careful
        self._least = max(min_confidence, CAREFUL_CONFIDENCE) if careful else min_confidence
        self._tokens, self._speech = document.tokens or (), Speech(document)
        self._names = Names(document, wordings, shortcuts, self._speech, name_speakers=all_mentions)
        entities = enumerate(document.entities or ())
        self._entity_of = {mention: number for number, entity in entities for mention in entity.mentions}

    def edits(self) -> list[Edit]:
        """In text order. Of two mentions that overlap, the outer one is replaced."""
        edits: list[Edit] = []
        repeats = set(self._repeats()) if self._careful else set()
        for mention in sorted(self._names.namings, key=lambda mention: (mention.start, -mention.end)):
            is_free = mention not in repeats and (not edits or edits[-1].end <= mention.start)
            if is_free and self.wants(mention) and (edit := self.edit(mention)):
                edits.append(edit)
        return edits

    def wants(self, mention: Mention) -> bool:
        """Whether the options ask for this kind of mention to be replaced."""
        return self._all_mentions or self.wordings[mention].third_person_pronoun

    def edit(self, mention: Mention) -> Edit | None:
        """The edit that names the mention, if one is safe and reads well."""
        slot, naming = self.wordings[mention].slot, self._names.namings.get(mention)
        if slot is None or naming is None or not self._is_whole_words(mention) or self._says_its_name(mention):
            return None
        if self._careful and self._speech.quotation_at(mention.start):
            return None
        name = self._names.of(mention)
        if name is None:
            return None
        if self.wordings[mention].pronoun == "they" and name.words.endswith("s"):
            name = name._replace(plural=True)  # taggers often take a name such as "the Swans" for a singular
        if not (name.plural or slot.takes_singular):
            return None
        confidence = None if name.confidence is None else round(name.confidence, 3)
        end, replacement = self._fitted(name, slot)
        least = self._least_for(mention)
        breaks_table = "|" in replacement and self.document.prose is not None
        if (confidence or 0) < least or breaks_table or not is_plain(self.document, mention.start, end):
            return None
        if replacement.lower() == self.document.text[mention.start : end].lower():
            return None
        return Edit(mention.start, end, replacement, confidence, self._entity_of.get(mention))

    def is_named(self, mention: Mention) -> bool:
        """Whether the mention says its entity's name, or a part of it."""
        return mention in self._names.namings and self._names.namings[mention].is_named

    def has_proper_name(self, mention: Mention) -> bool:
        source = self._names.namings[mention].source if mention in self._names.namings else None
        return isinstance(source, Mention) and self.wordings[source].kind == Kind.NAME

    def _least_for(self, mention: Mention) -> float:
        is_described_it = self.wordings[mention].pronoun in ("it", "its") and not self.has_proper_name(mention)
        return max(self._least, DESCRIBED_IT_CONFIDENCE) if self._careful and is_described_it else self._least

    def _says_its_name(self, mention: Mention) -> bool:
        """Whether it holds the whole of the name, so that replacing it could only lose words."""
        if not self.is_named(mention):
            return False
        source, person, *_ = self._names.namings[mention]
        assert isinstance(source, Mention)
        own, (start, end) = self.wordings[mention].name, name_span(self.document, self.wordings[source], person)
        return own.end - own.start >= end - start

    def _is_whole_words(self, mention: Mention) -> bool:
        first, last = self.document.token_span(mention.start, mention.end)
        if mention.gaps or first >= last:
            return False
        return (self._tokens[first][0], self._tokens[last - 1][1]) == (mention.start, mention.end)

    def _fitted(self, name: Name, slot: Slot) -> tuple[int, str]:
        """The name as it must read in the slot, and the character up to which it replaces the text."""
        words, end = name.possessive if slot.possessive else name.words, self._tokens[slot.end - 1][1]
        first_word = words.split()[0]
        if slot.needs_capital and first_word.islower() and not name.has_fixed_case:
            words = words[:1].upper() + words[1:]
        if slot.verb:
            start, stop = self._tokens[slot.verb.token]
            text, verb = self.document.text, slot.verb.plural if name.plural else slot.verb.singular
            written = text[start:stop].lower()
            # "Greta's bought" reads well, but not "James's going" or "the mayor of Oslo's leaving".
            is_short = words.count(" ") < 3 and " of " not in words
            takes_s = is_short and words[-1].isalpha() and words[-1] not in "sxz" and not name.plural
            if not (written == verb or (written in ("'s", "’s") and takes_s)):
                words, end = f"{words}{text[end:start] or ' '}{verb}", stop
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
