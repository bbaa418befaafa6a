"""What resolving one document gives, and how it is made from an engine's analysis."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from corefnn.document import Document, Entity, Mention, Quotation, Span
from corefnn.engine import Analysis, Linked
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import to_record
from corefnn.text import rewriting
from corefnn.text.chunks import Chunk, standing_alone
from corefnn.text.cutting import cut, locate
from corefnn.text.prose import speaker_at
from corefnn.text.rewriting import Edit, Rewriter
from corefnn.text.rewriting.chains import Shortcuts
from corefnn.text.wording import Wording


class Foreign(NamedTuple):
    """A document's language, where that isn't English."""

    language: str
    is_known: bool
    """Whether the checkpoint reads it."""


@dataclass(frozen=True, repr=False)
class Result:
    document: Document
    """The input, with its tokens and the entities found."""
    _wordings: Mapping[Mention, Wording] = field(compare=False)
    _foreign: Foreign | None = field(default=None, compare=False)
    _shortcuts: Shortcuts = field(default_factory=dict, compare=False)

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

    def rewrite(self, *, all_mentions: bool = False, min_confidence: float = 0.0, careful: bool | None = None) -> str:
        """The text with third-person pronouns, or with ``all_mentions`` every mention, replaced by entities' names.

        ``careful`` makes only sure replacements, names an entity at most once in a sentence, and leaves quotations
        alone. It is on unless ``all_mentions`` is. ``min_confidence`` is the least confidence that an edit may have.
        """
        edits = self.edits(all_mentions=all_mentions, min_confidence=min_confidence, careful=careful)
        return rewriting.apply_edits(self.text, edits)

    def edits(
        self, *, all_mentions: bool = False, min_confidence: float = 0.0, careful: bool | None = None
    ) -> list[Edit]:
        """The changes that `rewrite` makes with the same options, in text order. None overlap."""
        return self._rewriter(all_mentions, min_confidence, careful).edits()

    def chunks(
        self,
        size: int | None = None,
        *,
        spans: Iterable[Span | str] | None = None,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
    ) -> list[Chunk]:
        """Pieces that stand alone: each names its entities at their first mention there.

        They are cut at sentence ends, and hold at most ``size`` characters of the original. Or ``spans`` gives another
        splitter's pieces, as ``(start, end)`` or as their texts. The other options are those of `rewrite`.
        """
        if size is not None and spans is None:
            pieces = cut(self.document, size)
        elif spans is not None and size is None:
            pieces = locate(self.document, spans)
        else:
            raise CorefnnError("chunks takes either a size in characters or another splitter's spans")
        return standing_alone(self._rewriter(all_mentions, min_confidence, careful), pieces)

    def _rewriter(self, all_mentions: bool, min_confidence: float, careful: bool | None) -> Rewriter:
        # English grammar would make nonsense of another language.
        if self._foreign and self._foreign.is_known:
            raise CorefnnError(
                f"{self.document.place} looks like the language {self._foreign.language!r}, and only English can be "
                "rewritten or chunked: use its entities instead. If it is English, pass --no-language-check or "
                "check_language=False"
            )
        document = replace(self.document, entities=(), groups=None) if self._foreign else self.document
        return Rewriter(
            document,
            self._wordings,
            self._shortcuts,
            all_mentions=all_mentions,
            min_confidence=min_confidence,
            careful=not all_mentions if careful is None else careful,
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


def warning_of_language(results: Iterable[Result]) -> Iterator[Result]:
    """The same results, with one warning at the first that isn't in English."""
    has_warned = False
    for result in results:
        if result._foreign and not (result._foreign.is_known or has_warned):
            has_warned = True
            warnings.warn(
                f"{result.document.place} looks like the language {result._foreign.language!r}, but the checkpoint "
                "knows only English: such documents get unreliable entities, and aren't rewritten. Use the checkpoint "
                "'multilingual' or, if it is English, pass --no-language-check or check_language=False",
                CorefnnWarning,
                stacklevel=2,
            )
        yield result


def assemble(document: Document, analysis: Analysis, *, singletons: bool, foreign: Foreign | None = None) -> Result:
    """Follow the links to group the mentions into entities, and name each entity."""
    wordings = {linked.mention: linked.wording for linked in analysis.mentions}
    tokenized = replace(document, tokens=analysis.tokens, sentences=analysis.sentences)
    groups: list[list[Linked]] = []
    group_of: list[int] = []
    for linked in analysis.mentions:
        if linked.antecedent is None:
            groups.append([])
        group_of.append(len(groups) - 1 if linked.antecedent is None else group_of[linked.antecedent])
        groups[group_of[-1]].append(linked)
    entities = tuple(_entity(tokenized, group, wordings) for group in groups)

    def attributed(quotation: Quotation) -> Quotation:
        if quotation.speaker is None:
            return quotation
        speaker = group_of[quotation.speaker]
        return replace(quotation, speaker=speaker, speaker_name=entities[speaker].name)

    quotations = None if analysis.quotations is None else tuple(map(attributed, analysis.quotations))
    resolved = replace(tokenized, entities=entities, quotations=quotations, groups=analysis.groups)
    return Result(
        resolved if singletons else resolved.keeping(lambda entity: len(entity.mentions) > 1),
        wordings,
        foreign,
        {
            linked.mention: [(analysis.mentions[other].mention, chance) for other, chance in linked.shortcuts]
            for linked in analysis.mentions
            if linked.shortcuts
        },
    )


def _entity(document: Document, group: list[Linked], wordings: Mapping[Mention, Wording]) -> Entity:
    mentions = [linked.mention for linked in group]
    if document.turns:
        mentions = [replace(mention, speaker=speaker_at(document, mention.start)) for mention in mentions]
    return Entity(
        tuple(mentions),
        rewriting.entity_name(document, mentions, wordings),
        group[0].type,
        aliases=rewriting.aliases(document, mentions, wordings),
        pronouns=rewriting.commonest_pronouns(mentions, wordings),
    )
