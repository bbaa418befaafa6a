"""What resolving one document gives, and how it is made from an engine's analysis."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from corefnn.document import Document, Entity, Mention, Quotation, Span
from corefnn.engine import Analysis, ResolvedMention
from corefnn.errors import CorefnnError, CorefnnWarning
from corefnn.formats import to_record
from corefnn.formats.records import own_fields
from corefnn.text import rewriting
from corefnn.text.chunks import Chunk, standing_alone
from corefnn.text.cutting import cut, locate
from corefnn.text.names import Declared, declaration
from corefnn.text.pages import with_code
from corefnn.text.prose import speaker_at
from corefnn.text.rewriting import Choice, Edit, Links, Options, Rewriter
from corefnn.text.rewriting.confidence import Weights
from corefnn.text.wording import Wording


class Foreign(NamedTuple):
    """A document's language, where that isn't English."""

    language: str
    is_known: bool
    """Whether the checkpoint reads it."""


@dataclass(frozen=True, repr=False)
class Result:
    """One resolved text, as a `Resolver` returns it."""

    document: Document
    """The input, with its tokens and the entities found."""
    _links: Links = field(compare=False)
    _foreign: Foreign | None = field(default=None, compare=False)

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

    @property
    def is_english(self) -> bool:
        """Only English is rewritten. Without the language check, every text is taken to be."""
        return self._foreign is None

    def rewrite(
        self,
        *,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
        only: Choice | Iterable[Choice] | None = None,
        names: Mapping[Choice, str] | None = None,
    ) -> str:
        """The text with third-person pronouns replaced by their entities' names.

        Args:
            all_mentions: replace descriptions, short names, "I" and "you" too.
            min_confidence: the least confidence that an edit may have.
            careful: make only sure replacements, name an entity at most once in a sentence, and leave quotations
                alone. It is on unless ``all_mentions`` is.
            only: replace only the mentions of these entities. Each is one of `entities`, its index, or a name or
                description that the text gives it.
            names: what to call some entities, which are given as for ``only``: ``{"Ana": "Dr. Ana Ruiz"}``.
        """
        options = Options.checked(self.entities, all_mentions, min_confidence, careful, only, names)
        return rewriting.apply_edits(self.text, rewriter_of(self, options).edits())

    def edits(
        self,
        *,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
        only: Choice | Iterable[Choice] | None = None,
        names: Mapping[Choice, str] | None = None,
    ) -> list[Edit]:
        """The changes that `rewrite` makes with the same options, in text order. None overlap."""
        options = Options.checked(self.entities, all_mentions, min_confidence, careful, only, names)
        return rewriter_of(self, options).edits()

    def chunks(
        self,
        size: int | None = None,
        *,
        spans: Iterable[Span | str] | None = None,
        all_mentions: bool = False,
        min_confidence: float = 0.0,
        careful: bool | None = None,
        only: Choice | Iterable[Choice] | None = None,
        names: Mapping[Choice, str] | None = None,
    ) -> list[Chunk]:
        """Pieces that stand alone: each names its entities at their first mention there.

        The other options are those of `rewrite`.

        Args:
            size: the most characters of the original in a piece. Pieces are cut at sentence ends.
            spans: in place of a size, another splitter's pieces, as ``(start, end)`` or as their texts.
        """
        document = with_code(self.document)
        if size is not None and spans is None:
            pieces = cut(document, size)
        elif spans is not None and size is None:
            pieces = locate(document, spans)
        else:
            raise CorefnnError("chunks takes either a size in characters or another splitter's spans")
        options = Options.checked(self.entities, all_mentions, min_confidence, careful, only, names)
        return standing_alone(document, rewriter_of(self, options), pieces, own_fields(document))

    def to_record(self) -> dict[str, Any]:
        """What ``corefnn resolve --to jsonl`` writes."""
        return to_record(self.document)

    def __repr__(self) -> str:
        shown = [[mention.text for mention in entity.mentions[:5]] for entity in self.entities[:5]]
        return f"<Result {self.id!r}: {len(self.entities)} entities, beginning {shown}>"

    def _repr_html_(self) -> str:
        from corefnn.views import html_fragment

        return html_fragment(self.document)


def rewriter_of(result: Result, options: Options) -> Rewriter:
    document, foreign = result.document, result._foreign
    # English grammar would make nonsense of another language.
    if foreign and foreign.is_known:
        raise CorefnnError(
            f"{document.place} looks like the language {foreign.language!r}, and only English can be "
            "rewritten or chunked: use its entities instead. If it is English, pass --no-language-check or "
            "check_language=False"
        )
    return Rewriter(replace(document, entities=(), groups=None) if foreign else document, result._links, options)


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


def assemble(
    document: Document,
    analysis: Analysis,
    *,
    singletons: bool,
    foreign: Foreign | None = None,
    declared: Declared | None = None,
    weights: Weights | None = None,
) -> Result:
    """Name an analysis's entities, and put them in the document.

    ``declared`` has the user's own names, and ``weights`` the checkpoint's for judging replacements.
    """
    tokenized = replace(document, tokens=analysis.tokens, sentences=analysis.sentences)
    wordings = {own.mention: _as_declared(tokenized, own.wording, declared) for own in analysis.mentions}
    members = defaultdict(list)
    for own in analysis.mentions:
        members[own.entity].append(own)
    entities = tuple(_entity(tokenized, own, wordings) for own in members.values())

    def with_speaker_name(quotation: Quotation) -> Quotation:
        return replace(quotation, speaker_name=None if quotation.speaker is None else entities[quotation.speaker].name)

    quotations = None if analysis.quotations is None else tuple(map(with_speaker_name, analysis.quotations))
    resolved = replace(tokenized, entities=entities, quotations=quotations, groups=analysis.groups)
    shortcuts = {
        own.mention: [(analysis.mentions[other].mention, probability) for other, probability in own.shortcuts]
        for own in analysis.mentions
        if own.shortcuts
    }
    if not singletons:
        named = tuple(filter(_is_named_singleton, entities))
        resolved = replace(resolved.keeping(lambda entity: len(entity.mentions) > 1), named_singletons=named)
    return Result(resolved, Links(wordings, shortcuts, weights), foreign)


def _is_named_singleton(entity: Entity) -> bool:
    """A description may hold a name that the tagger missed, as "finance chief Ana Ruiz" does."""
    return len(entity.mentions) == 1 and (bool(entity.aliases) or any(map(str.isupper, entity.mentions[0].text[1:])))


def _as_declared(document: Document, wording: Wording, declared: Declared | None) -> Wording:
    """With the gender that the user gave its name."""
    if not declared or wording.pronoun:
        return wording
    tokens = (document.tokens or ())[slice(*wording.name.personal)]
    traits = declaration(declared, [document.text[start:end] for start, end in tokens])
    return wording._replace(name=wording.name._replace(gender=traits.gender)) if traits and traits.gender else wording


def _entity(document: Document, members: list[ResolvedMention], wordings: Mapping[Mention, Wording]) -> Entity:
    mentions = [own.mention for own in members]
    if document.turns:
        mentions = [replace(mention, speaker=speaker_at(document, mention.start)) for mention in mentions]
    return Entity(
        tuple(mentions),
        rewriting.entity_name(document, mentions, wordings),
        members[0].type,
        aliases=rewriting.aliases(document, mentions, wordings),
        pronouns=rewriting.commonest_pronouns(mentions, wordings),
    )
