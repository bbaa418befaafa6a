"""A conversation, resolved turn by turn against a bounded window of what came before."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefnn.conversation import saving
from corefnn.conversation.memory import TURN_CHARACTERS, Memory, Sentence
from corefnn.conversation.turn import Turn
from corefnn.document import Document, Entity, Mention, Span
from corefnn.errors import CorefnnError
from corefnn.formats import from_record
from corefnn.formats.building import brief
from corefnn.formats.jsonl import record_line
from corefnn.support.files import atomic_file

if TYPE_CHECKING:
    from corefnn.resolver import Resolver

__all__ = ["Conversation", "Turn"]

_FORMATS = (None, "text", "markdown", "html")
_SENTENCE_CHARACTERS = TURN_CHARACTERS // 2
"""A longer sentence is remembered in pieces."""
_MARKUP_BEFORE, _MARKUP_AFTER = re.compile(r"\S{0,8}\Z"), re.compile(r"\S{0,8}")


class Conversation:
    """Made by `Resolver.conversation`. It serves one conversation, and one thread at a time."""

    def __init__(
        self, resolver: "Resolver", saved: str | Path | Mapping[str, Any] | None = None, *, format: str | None = None
    ) -> None:
        self._resolver = resolver
        self._memory, saved_format = (Memory(), None) if saved is None else saving.restore(saved)
        self._format = format or saved_format
        if self._format not in _FORMATS:
            raise CorefnnError(f"format is {self._format!r}: choose from text, markdown, html")

    def add(self, speaker: str, text: str) -> Turn:
        """Resolve the next turn.

        Args:
            speaker: A name, or a chat's role such as ``user`` or ``assistant``. What a ``tool`` says isn't read.
            text: What they said.
        """
        return self.extend([(speaker, text)])[0]

    def extend(self, turns: Iterable[tuple[str, str]]) -> list[Turn]:
        """Resolve several turns in one pass, such as a history that is already there.

        Args:
            turns: Pairs of a speaker and a text, as `add` takes them.
        """
        new = [_checked(turn) for turn in turns]
        context = self._memory.context(" ".join(text for _, text in new))
        old, earlier = _as_turns(context)
        messages = [{"role": speaker, "content": text} for speaker, text in (*old, *new)]
        document = from_record({"messages": messages}, f"turn {self._memory.turns + 1}")
        window = self._resolver(document, singletons=True, format=self._format)

        ids = self._memory.identify(window.entities, earlier)
        pairs = zip(ids, window.entities, strict=True)
        mentions = sorted(((m, id, entity) for id, entity in pairs for m in entity.mentions), key=lambda own: own[0])
        starts = list(accumulate((len(text) + 1 for _, text in (*old, *new)), initial=0))[len(old) : -1]
        for (speaker, text), start in zip(new, starts, strict=True):
            self._remember(speaker, (start, start + len(text)), window.document, mentions)
        entities = [self._lasting(id, entity) for id, entity in zip(ids, window.entities, strict=True)]
        return [Turn(*turn, start, window, entities) for turn, start in zip(new, starts, strict=True)]

    def to_record(self) -> dict[str, Any]:
        """All that is needed to go on, as JSON values. `Resolver.conversation` takes it."""
        return saving.to_record(self._memory, self._format)

    def save(self, path: str | Path) -> None:
        """Write `to_record` to a file, which `Resolver.conversation` takes too.

        Args:
            path: The file, which is written whole or not at all.
        """
        with atomic_file(path) as stream:
            stream.write(record_line(self.to_record()))

    def __repr__(self) -> str:
        return f"<Conversation of {self._memory.turns} turns>"

    def _remember(
        self, speaker: str, turn: Span, document: Document, mentions: Sequence[tuple[Mention, int, Entity]]
    ) -> None:
        sentences = []
        for start, end, space in _sentences(document, turn):
            first, last = (bisect_left(mentions, edge, key=lambda own: own[0].start) for edge in (start, end))
            inside = [own for own in mentions[first:last] if own[0].end <= end]
            spans = tuple((mention.start - start, mention.end - start, id) for mention, id, _ in inside)
            sentence = Sentence(self._memory.turns, start - turn[0], speaker, document.text[start:end] + space, spans)
            sentences.append(sentence)
            for mention, id, entity in inside:
                self._memory.note(id, entity, mention, sentence)
        self._memory.end_turn(sentences)

    def _lasting(self, id: int, entity: Entity) -> Entity:
        known = self._memory.known.get(id)
        return replace(entity, id=str(id), name=known.name if known else entity.name)


def _checked(turn: Any) -> tuple[str, str]:
    if not (isinstance(turn, tuple | list) and len(turn) == 2 and all(isinstance(part, str) for part in turn)):
        raise CorefnnError(f"a turn is a speaker and a text, both strings, unlike {brief(turn)}")
    return turn[0], turn[1]


def _as_turns(sentences: Iterable[Sentence]) -> tuple[list[tuple[str, str]], dict[Mention, int]]:
    """Remembered sentences as turns, and the ids of their mentions, placed as in those turns joined by line ends."""
    ids: dict[Mention, int] = {}
    turns, start = [], 0
    for (_, speaker), own in groupby(sentences, lambda sentence: (sentence.turn, sentence.speaker)):
        text = ""
        for sentence in own:
            at = start + len(text)
            ids |= {Mention(at + first, at + last): id for first, last, id in sentence.mentions}
            text += sentence.text
        turns.append((speaker, text.rstrip()))
        start += len(text.rstrip()) + 1
    return turns, ids


def _sentences(document: Document, turn: Span) -> Iterator[tuple[int, int, str]]:
    """The start and end of each sentence of a turn, and the white space to put after it."""
    text, tokens, sentences = document.text, document.tokens or (), document.sentences or ()
    first, last = document.token_span(*turn)
    openings = set(sentences[bisect_left(sentences, first) : bisect_left(sentences, last)])
    cuts = [first]
    for token in range(first + 1, last):
        if token in openings or tokens[token][1] - tokens[cuts[-1]][0] > _SENTENCE_CHARACTERS - 20:
            cuts.append(token)
    done = turn[0]
    for opening, closing in pairwise([*cuts, last] if first < last else ()):
        following = tokens[closing][0] if closing < last else turn[1]
        start, end = tokens[opening][0], tokens[closing - 1][1]
        # Markup that touches its first or last word, such as **, belongs to it.
        start -= len(_MARKUP_BEFORE.findall(text[max(done, start - 8) : start])[0])
        done = end = end + len(_MARKUP_AFTER.findall(text, end, min(following, end + 8))[0])
        if end - start <= _SENTENCE_CHARACTERS - 2:  # A longer one is a single token, such as encoded data.
            yield start, end, " " if closing < last and "\n" not in text[end:following] else "\n\n"
