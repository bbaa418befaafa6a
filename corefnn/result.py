"""What resolving one document gives, and how it is made from an engine's analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from corefnn.document import Document, Entity, Mention
from corefnn.engine import Analysis
from corefnn.formats import to_record
from corefnn.text import rewriting
from corefnn.text.wording import Wording


@dataclass(frozen=True, repr=False)
class Result:
    document: Document
    """The input, with its tokens and the entities found; `corefnn.formats.write` takes it."""
    _wordings: Mapping[Mention, Wording] = field(compare=False)

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def entities(self) -> tuple[Entity, ...]:
        """In the order of their first mentions."""
        return self.document.entities or ()

    def rewrite(self, *, all_mentions: bool = False, min_confidence: float = 0.0) -> str:
        """The text with each third-person pronoun, or every mention, replaced by its entity's name."""
        return rewriting.rewrite(
            self.document, self._wordings, all_mentions=all_mentions, min_confidence=min_confidence
        )

    def to_record(self) -> dict[str, Any]:
        """What ``corefnn resolve --to jsonl`` writes."""
        return to_record(self.document)

    def __repr__(self) -> str:
        shown = [[mention.text for mention in entity.mentions[:5]] for entity in self.entities[:5]]
        return f"<Result {self.id!r}: {len(self.entities)} entities, beginning {shown}>"

    def _repr_html_(self) -> str:
        from corefnn.views import html_fragment

        return html_fragment(self.document)


def assemble(document: Document, analysis: Analysis, *, singletons: bool) -> Result:
    """Follow the links to group the mentions into entities, and name each entity."""
    wordings = {linked.mention: linked.wording for linked in analysis.mentions}
    entities = []
    for mentions in _groups(analysis):
        if singletons or len(mentions) > 1:
            best = rewriting.best_mention(document.text, mentions, wordings)
            entities.append(Entity(tuple(mentions), rewriting.name_of(document.text, best, wordings[best])))
    resolved = replace(document, tokens=analysis.tokens, sentences=analysis.sentences, entities=tuple(entities))
    return Result(resolved, wordings)


def _groups(analysis: Analysis) -> list[list[Mention]]:
    groups: list[list[Mention]] = []
    group_of: list[list[Mention]] = []
    for linked in analysis.mentions:
        if linked.antecedent is None:
            groups.append([])
        group = groups[-1] if linked.antecedent is None else group_of[linked.antecedent]
        group.append(linked.mention)
        group_of.append(group)
    return groups
