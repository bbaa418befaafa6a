"""The spaCy component, ``nlp.add_pipe("corefnn")``.

spaCy imports this module whenever it makes any pipeline, so the models are imported only on use. Entities
are kept in ``doc.spans`` alone, which is why they survive every way of saving or sending a Doc.
"""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, takewhile, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

if TYPE_CHECKING:
    from corefnn.resolver import Resolver

PREFIX = "coref_clusters_"


class CorefComponent:
    def __init__(
        self, model: str, device: str | None, singletons: bool, names: dict[str, Any], scheme: str | None = None
    ) -> None:
        self.model, self.device, self.singletons, self.names, self.scheme = model, device, singletons, names, scheme

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return CorefComponent, (self.model, self.device, self.singletons, self.names, self.scheme)

    @cached_property
    def resolver(self) -> "Resolver":
        """Loaded at first use: after ``spacy.load``, the model is in the pipeline's own folder."""
        from corefnn.resolver import load

        return load(self.model, device=self.device, names=self.names, scheme=self.scheme)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Batches are sized by tokens, whatever ``batch_size`` says."""
        docs, inputs = tee(stream)
        for doc, result in zip(docs, self.resolver.pipe(inputs, singletons=self.singletons), strict=True):
            for key in [key for key in doc.spans if key.startswith(PREFIX)]:
                del doc.spans[key]
            for number, entity in enumerate(result.entities, start=1):
                spans: list[Any] = [doc.char_span(m.start, m.end, alignment_mode="expand") for m in entity.mentions]
                # An entity's first span holds its name, which tells entities apart once Docs are joined.
                spans[0].id_ = entity.name or spans[0].text
                group = _group(doc, number, spans, entity.name, [m.confidence for m in entity.mentions])
                doc.spans[group.name] = group
            _INDEX.pop(doc, None)
            yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        from corefnn.checkpoint import locate

        if (source := locate(self.model)).resolve() != Path(path).resolve():
            shutil.copytree(source, path, dirs_exist_ok=True)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "CorefComponent":
        self.model = str(Path(path).resolve())
        vars(self).pop("resolver", None)
        return self


@Language.factory(
    "corefnn",
    assigns=["doc.spans"],
    default_config={"model": "default", "device": None, "singletons": False, "names": {}, "scheme": None},
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    device: str | None,
    singletons: bool,
    names: dict[str, Any],
    scheme: str | None = None,
) -> CorefComponent:
    from corefnn.checkpoint import locate, read_config
    from corefnn.text.languages import check_language

    if nlp.lang != "en" and not read_config(locate(model)).get("design", {}).get("multilingual"):
        check_language(nlp.lang)
    return CorefComponent(model, device, singletons, names, scheme)


def _entities(doc: Doc) -> list[SpanGroup]:
    keys = takewhile(doc.spans.__contains__, (f"{PREFIX}{number}" for number in count(1)))
    groups = [doc.spans[key] for key in keys]
    return groups if all("name" in group.attrs for group in groups) else _parted(doc, groups)


def _parted(doc: Doc, groups: list[SpanGroup]) -> list[SpanGroup]:
    """The entities of a Doc that ``Doc.from_docs`` made. It joins groups of one key, and keeps only their spans."""
    entities: list[list[Span]] = []
    for group in groups:
        for place, span in enumerate(group):
            if span.id or not place:
                entities.append([])
            entities[-1].append(span)
    entities.sort(key=lambda spans: (spans[0].start, -spans[0].end))
    return [
        _group(doc, number, spans, spans[0].id_ or spans[0].text, [None] * len(spans))
        for number, spans in enumerate(entities, start=1)
    ]


def _group(doc: Doc, number: int, spans: list[Span], name: str, confidences: list[float | None]) -> SpanGroup:
    return SpanGroup(doc, name=f"{PREFIX}{number}", attrs={"name": name, "confidence": confidences}, spans=spans)


# A SpanGroup refers to its Doc only weakly.
_INDEX: WeakKeyDictionary[Doc, dict[int, SpanGroup]] = WeakKeyDictionary()


def _entity_of(token: Token) -> SpanGroup | None:
    """The entity of the shortest mention that holds the token."""
    doc = token.doc
    if doc not in _INDEX:
        mentions = [(span, group) for group in _entities(doc) for span in group]
        mentions.sort(key=lambda mention: -len(mention[0]))
        _INDEX[doc] = {position: group for span, group in mentions for position in range(span.start, span.end)}
    return _INDEX[doc].get(token.i)


Doc.set_extension("coref_entities", getter=_entities, force=True)
Token.set_extension("coref_entity", getter=_entity_of, force=True)
