"""One resolved turn of a conversation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from corefnn.document import Entity, Mention
from corefnn.result import Result, rewriter_of
from corefnn.text.english.people import PRONOUN_SETS
from corefnn.text.rewriting import Choice, Edit, Options, apply_edits

# Both were chosen on the follow-up questions of benchmarks/conversation.py.
CAREFUL_CONFIDENCE = 0.7
NEW_PERSON_CONFIDENCE = 0.95
"""People go on asking about the same person, even when an answer has named another since."""


class Turn:
    """Made by `Conversation.add`. All its offsets count from the start of its own text."""

    speaker: str
    text: str
    entities: tuple[Entity, ...]
    """Those that it mentions, with only their mentions in this turn. Each keeps its ``id`` from turn to turn."""

    def __init__(self, speaker: str, text: str, start: int, window: Result, entities: Sequence[Entity]) -> None:
        # The turn lies at ``start`` in ``window``, whose ``entities`` are given with their ids and lasting names.
        self.speaker, self.text, self._start, self._window = speaker, text, start, window
        self._first_token = window.document.token_span(start, start)[0]
        own = [tuple(self._moved(m) for m in entity.mentions if self._holds(m.start)) for entity in entities]
        self._indices = sorted((index for index, mentions in enumerate(own) if mentions), key=own.__getitem__)
        self.entities = tuple(replace(entities[index], mentions=own[index]) for index in self._indices)

    def rewrite(
        self,
        *,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
        only: Choice | Iterable[Choice] | None = None,
        names: Mapping[Choice, str] | None = None,
    ) -> str:
        """This turn alone, with pronouns replaced by names from any turn. The options are `Result.rewrite`'s."""
        edits = self.edits(
            all_mentions=all_mentions, min_confidence=min_confidence, careful=careful, only=only, names=names
        )
        return apply_edits(self.text, edits)

    def edits(
        self,
        *,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
        only: Choice | Iterable[Choice] | None = None,
        names: Mapping[Choice, str] | None = None,
    ) -> list[Edit]:
        """The changes that `rewrite` makes with the same options. An edit's ``entity`` indexes `entities`."""
        asked, indices = (
            Options.checked(self.entities, all_mentions, min_confidence, careful, only, names),
            self._indices,
        )
        options = replace(
            asked,
            only=None if asked.only is None else frozenset(indices[own] for own in asked.only),
            names=self._fuller_names() | {indices[own]: name for own, name in asked.names.items()},
            careful_confidence=CAREFUL_CONFIDENCE,
            distant_share=0,  # a question about "the band" doesn't stand alone
        )
        return [
            Edit(
                edit.start - self._start,
                edit.end - self._start,
                edit.replacement,
                edit.confidence,
                None if edit.entity is None else indices.index(edit.entity),
            )
            for edit in rewriter_of(self._window, options).edits()
            if self._holds(edit.start) and not (options.careful and self._is_doubtful_change(edit))
        ]

    def __repr__(self) -> str:
        return f"<Turn of {self.speaker!r}: {self.text[:60]!r}>"

    def _fuller_names(self) -> dict[int, str]:
        """A turn must stand alone, so "Amara Okafor" serves better than the commoner "Okafor"."""
        fuller = {}
        for index, entity in zip(self._indices, self.entities, strict=True):
            words, usual = entity.name.split(), self._window.entities[index].name.split()
            if entity.pronouns in ("he", "she") and set(usual) < set(words) and all(map(str.istitle, words)):
                fuller[index] = entity.name
        return fuller

    def _holds(self, character: int) -> bool:
        return self._start <= character < self._start + len(self.text)

    def _is_doubtful_change(self, edit: Edit) -> bool:
        """Whether a speaker's "he" or "she" leaves their earlier one for someone whom they have never mentioned."""
        entities = self._window.entities
        if edit.entity is None or (edit.confidence or 0) >= NEW_PERSON_CONFIDENCE:
            return False
        pronoun = entities[edit.entity].pronouns

        def said(entity: Entity) -> list[Mention]:
            return [own for own in entity.mentions if own.speaker == self.speaker and own.start < edit.start]

        if pronoun not in ("he", "she") or said(entities[edit.entity]):
            return False
        return any(PRONOUN_SETS.get(own.text.lower()) == pronoun for entity in entities for own in said(entity))

    def _moved(self, mention: Mention) -> Mention:
        first, last = self._window.document.token_span(mention.start, mention.end)
        return replace(
            mention,
            start=mention.start - self._start,
            end=mention.end - self._start,
            token_start=first - self._first_token,
            token_end=last - self._first_token,
            head=mention.head and (mention.head[0] - self._start, mention.head[1] - self._start),
        )
