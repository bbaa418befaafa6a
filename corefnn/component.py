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
                attrs = {"name": entity.name, "confidence": [m.confidence for m in entity.mentions]}
                doc.spans[f"{PREFIX}{number}"] = SpanGroup(doc, name=f"{PREFIX}{number}", attrs=attrs, spans=spans)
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
    return [doc.spans[key] for key in keys]


_INDEX: WeakKeyDictionary[Doc, dict[int, str]] = WeakKeyDictionary()


def _entity_of(token: Token) -> SpanGroup | None:
    """The entity of the shortest mention that holds the token."""
    doc = token.doc
    if doc not in _INDEX:
        mentions: list[tuple[Span, str]] = [(span, group.name) for group in _entities(doc) for span in group]
        mentions.sort(key=lambda mention: -len(mention[0]))
        _INDEX[doc] = {position: key for span, key in mentions for position in range(span.start, span.end)}
    key = _INDEX[doc].get(token.i)
    return doc.spans.get(key) if key else None


Doc.set_extension("coref_entities", getter=_entities, force=True)
Token.set_extension("coref_entity", getter=_entity_of, force=True)
