"""Text in, entities out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import torch
from spacy.tokens import Doc

from corefnn import checkpoint
from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.formats import from_record
from corefnn.parsed.assembly import assemble, own_mentions, tokenized
from corefnn.parsed.syntax.names import declare
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.syntax.parser import Parser, is_parsed
from corefnn.parsed.system import System
from corefnn.result import Result
from corefnn.support.batching import document_batches
from corefnn.support.devices import choose_device

if TYPE_CHECKING:
    from corefnn.parsed.explanation import Explanation

Input = str | Mapping[str, Any] | Doc | Document
MentionSource = Literal["predicted", "given"]
NameTable = Mapping[str, str | Mapping[str, str]]


def load(
    model: str | Path = "default", *, device: str | torch.device | None = None, names: NameTable | None = None
) -> "Resolver":
    """Load a packaged checkpoint by name, or a checkpoint folder.

    ``names`` declares what no table of ours can know: ``{"Thandiwe": "female", "Aldana": {"class": "organization"}}``.
    """
    chosen = choose_device(device)
    return Resolver(checkpoint.load(model).to(chosen), names)


class Resolver:
    """Made by `load`. It takes a string, a JSON Lines record, a spaCy ``Doc`` or a `Document`."""

    def __init__(self, system: System, names: NameTable | None = None) -> None:
        self._system, self._declared = system, declare(names or {})
        self._parser = Parser(system.design.pipeline)

    def __call__(self, text: Input, *, mentions: MentionSource = "predicted", singletons: bool | None = None) -> Result:
        return next(self.pipe([text], mentions=mentions, singletons=singletons))

    def pipe(
        self, texts: Iterable[Input], *, mentions: MentionSource = "predicted", singletons: bool | None = None
    ) -> Iterator[Result]:
        """Lazy, batched and in order. Entities of one mention are dropped unless the mentions are given."""
        if isinstance(texts, str | Mapping):
            raise CorefnnError("pipe takes many texts: for a single one, call the resolver itself")
        if mentions not in ("predicted", "given"):
            raise CorefnnError(f"mentions is {mentions!r}: choose from predicted, given")
        if not isinstance(singletons, bool | None):
            raise CorefnnError(f"singletons is {singletons!r}: choose from True, False")
        given = mentions == "given"
        items = ((_document(text, number), text) for number, text in enumerate(texts, start=1))
        batches = document_batches(items, lambda item: item[0], on_gpu=self._system.device.type != "cpu")
        return (
            result
            for batch in batches
            for result in self._resolve(batch, given, given if singletons is None else singletons)
        )

    @torch.inference_mode()
    def explain(self, text: Input, at: int, *, mentions: MentionSource = "predicted") -> "Explanation":
        """Why the shortest mention that holds the character ``at`` was linked as it was."""
        from corefnn.parsed.explanation import explain

        document = _document(text, 1)
        (parse,) = self._parse([(document, text)], mentions == "given")
        document = tokenized(document, parse)
        prepared = self._system.prepare(
            [parse], [own_mentions(document)[1]] if mentions == "given" else None, self._declared
        )
        spans = [(parse.offsets[start][0], parse.offsets[end - 1][1]) for start, end in prepared.found[0].spans]
        if not (holding := [(end - start, index) for index, (start, end) in enumerate(spans) if start <= at < end]):
            raise CorefnnError(f"{document.place}: the model found no mention at character {at}")
        return explain(self._system, document, parse, prepared, min(holding)[1])

    @torch.inference_mode()
    def _resolve(self, batch: list[tuple[Document, Input]], given: bool, singletons: bool) -> list[Result]:
        parses = self._parse(batch, given)
        documents = [tokenized(document, parse) for (document, _), parse in zip(batch, parses, strict=True)]
        own, found = zip(*map(own_mentions, documents), strict=True) if given else ([None] * len(batch), None)
        predictions = self._system(parses, found, self._declared)
        return [
            assemble(document, parse, prediction, singletons=singletons, given=mentions)
            for document, parse, prediction, mentions in zip(documents, parses, predictions, own, strict=True)
        ]

    def _parse(self, batch: list[tuple[Document, Input]], given: bool) -> list[Parse]:
        for document, _ in batch if given else ():
            if document.mentions is None:
                raise CorefnnError(
                    f"{document.place} has no mentions of its own: give them, or let the model predict them"
                )
        # Unless they are to be used, annotated mentions must not even shape the tokens.
        documents = [document if given else replace(document, mentions=None) for document, _ in batch]
        docs = [text if isinstance(text, Doc) and is_parsed(text) else None for _, text in batch]
        return self._parser(documents, docs, vectors=self._system.reads_parser_vectors)


def _document(text: Input, number: int) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, Doc):
        text = text.text
    if not isinstance(text, str | Mapping):
        raise CorefnnError(f"input {number} is {type(text).__name__}: give a string, a record or a spaCy Doc")
    return from_record({"text": text} if isinstance(text, str) else text, str(number))
