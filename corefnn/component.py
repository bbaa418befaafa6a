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
            _clear(doc)
            for number, entity in enumerate(result.entities, start=1):
                spans: list[Any] = [doc.char_span(m.start, m.end, alignment_mode="expand") for m in entity.mentions]
                # An entity's first span holds its name, which tells entities apart once Docs are joined.
                spans[0].id_ = entity.name or spans[0].text
                _add(doc, number, spans, entity.name, [m.confidence for m in entity.mentions])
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
    if not all("name" in group.attrs for group in _groups(doc)):
        _part(doc)
    return _groups(doc)


def _groups(doc: Doc) -> list[SpanGroup]:
    keys = takewhile(doc.spans.__contains__, (f"{PREFIX}{number}" for number in count(1)))
    return [doc.spans[key] for key in keys]


def _part(doc: Doc) -> None:
    """Give each entity its own group again. ``Doc.from_docs`` joins groups of one key, and calls no hook."""
    entities: list[list[Span]] = []
    for group in _groups(doc):
        for place, span in enumerate(group):
            if span.id or not place:
                entities.append([])
            entities[-1].append(span)
    entities.sort(key=lambda spans: (spans[0].start, -spans[0].end))
    _clear(doc)
    for number, spans in enumerate(entities, start=1):
        _add(doc, number, spans, spans[0].id_ or spans[0].text, [None] * len(spans))


def _clear(doc: Doc) -> None:
    for key in [key for key in doc.spans if key.startswith(PREFIX)]:
        del doc.spans[key]
    _INDEX.pop(doc, None)


def _add(doc: Doc, number: int, spans: list[Span], name: str, confidences: list[float | None]) -> None:
    key = f"{PREFIX}{number}"
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"name": name, "confidence": confidences}, spans=spans)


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
