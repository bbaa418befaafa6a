"""The file of a review: a record for each text, with its decisions and the partial annotation that they add up to."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from corefnn.document import Document, Span
from corefnn.errors import CorefnnError
from corefnn.formats import to_record
from corefnn.formats.jsonl import record_line
from corefnn.formats.records.reader import RecordSource
from corefnn.support.files import atomic_file
from corefnn.text import english
from corefnn.text.english.people import is_pronoun

Action = Literal["accept", "move", "remove", "add"]


class Decision(BaseModel, frozen=True):
    number: int
    """Its place among all the file's decisions, for undoing them."""
    action: Action
    mention: Span
    other: Span
    """What the mention refers to or, for ``remove``, what the model wrongly linked it to."""


_DECISIONS = TypeAdapter(list[Decision])


class Labels:
    """Texts are known by their words, since their ids may change from run to run. Each change is written at once."""

    def __init__(self, path: Path) -> None:
        self._path, self._stamp = path, _stamp(path)
        self._records: dict[str, dict[str, Any]] = {}
        self._decisions: dict[str, list[Decision]] = {}
        for number, line in enumerate(path.read_bytes().splitlines() if self._stamp else (), start=1):
            if line.strip():
                self._read(line, f"{path}:{number}")

    def of(self, text: str) -> dict[Span, Decision]:
        """The latest decision on each mention."""
        return {decision.mention: decision for decision in self._decisions.get(text, ())}

    def latest(self, texts: Iterable[str]) -> tuple[str, Decision] | None:
        last = ((text, own[-1]) for text in texts if (own := self._decisions.get(text)))
        return max(last, key=lambda pair: pair[1].number, default=None)

    def add(self, document: Document, action: Action, mention: Span, other: Span) -> None:
        number = last[1].number + 1 if (last := self.latest(self._decisions)) else 1
        decision = Decision(number=number, action=action, mention=mention, other=other)
        self._records.setdefault(document.text, _text_record(document))
        self._change(document.text, [*self._decisions.get(document.text, ()), decision])

    def undo(self, text: str) -> None:
        """Take back the text's last decision."""
        self._change(text, self._decisions[text][:-1])

    def _read(self, line: bytes, place: str) -> None:
        try:
            record = json.loads(line)
            text, decisions = record["text"], _DECISIONS.validate_python(record["review"])
            spans = (span for decision in decisions for span in (decision.mention, decision.other))
            is_ours = isinstance(text, str) and all(0 <= start < end <= len(text) for start, end in spans)
        except (ValueError, KeyError, TypeError):
            is_ours = False
        if not is_ours:
            raise CorefnnError(
                f"{place}: is not a record of corefnn review, so the file is left alone: choose another -o"
            )
        self._records[text] = record
        self._decisions.setdefault(text, []).extend(decisions)  # Two people's files may have been joined.

    def _change(self, text: str, decisions: list[Decision]) -> None:
        if _stamp(self._path) != self._stamp:
            raise CorefnnError(f"{self._path}: another program has changed it; start corefnn review again")
        record = self._records[text] | {
            "clusters": clusters(text, decisions),
            "partial": True,
            "review": _DECISIONS.dump_python(decisions, mode="json"),
        }
        records = self._records | {text: record}
        try:
            with atomic_file(self._path) as stream:
                stream.writelines(record_line(own) for own in records.values() if own.get("review"))
        except OSError as error:
            raise CorefnnError(f"{self._path}: the decision wasn't saved: {error.strerror}") from None
        self._records, self._decisions[text], self._stamp = records, decisions, _stamp(self._path)


def clusters(text: str, decisions: Iterable[Decision]) -> list[list[Span]]:
    """The reviewed mentions, joined by the reviewed links.

    A pronoun alone says that it refers to nothing earlier. Any other phrase whose link was removed is only known to be
    apart from its old antecedent, so that is listed too, unless it is a pronoun, which would then stand alone.
    """
    entity_of: dict[Span, set[Span]] = {}
    for decision in {decision.mention: decision for decision in decisions}.values():
        own, other = decision.mention, decision.other
        entity_of.setdefault(own, {own})
        if decision.action != "remove":
            joined = entity_of[own] | entity_of.get(other, {other})
            entity_of |= dict.fromkeys(joined, joined)
        elif not (spans_pronoun(text, own) or spans_pronoun(text, other)):
            entity_of.setdefault(other, {other})
    return sorted(sorted(entity) for span, entity in entity_of.items() if span == min(entity))


def spans_pronoun(text: str, span: Span) -> bool:
    return is_pronoun(english.normal_form(text[span[0] : span[1]]))


def _text_record(document: Document) -> dict[str, Any]:
    """With its speakers, and with no tokens, so that its spans count characters."""
    record = to_record(replace(document.question(given=False), source=None))
    if isinstance(document.source, RecordSource) and document.turns and "messages" in document.source.record:
        record.pop("turns", None)
        record["messages"] = document.source.record["messages"]
    return record


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
