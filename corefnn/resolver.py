"""Text in, entities out."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeGuard

from corefnn import checkpoint
from corefnn.document import Document
from corefnn.engine import Analysis, Engine, Request, find_loader
from corefnn.errors import CorefnnError
from corefnn.formats import from_record, with_text_format
from corefnn.result import Foreign, Result, assemble, warning_of_language
from corefnn.support.batching import document_batches
from corefnn.text.languages import foreign_language
from corefnn.text.names import declare
from corefnn.text.reading import Reading

if TYPE_CHECKING:
    import torch
    from spacy.tokens import Doc

    from corefnn.explanation import Explanation
    from corefnn.parsed.system import System

Input: TypeAlias = "str | Mapping[str, Any] | Doc | Document"
MentionSource = Literal["predicted", "given"]
NameTable = Mapping[str, str | Mapping[str, str]]


def load(
    model: str | Path = "default",
    *,
    device: "str | torch.device | None" = None,
    names: NameTable | None = None,
    scheme: str | None = None,
    check_language: bool = True,
) -> "Resolver":
    """Load a packaged checkpoint by name, a checkpoint folder, or ``hf:OWNER/NAME[@REVISION]``.

    ``names`` declares what no table of ours can know: ``{"Thandiwe": "female", "Aldana": {"class": "organization"}}``.
    ``scheme`` chooses whose annotation rules to follow, for a checkpoint that knows several.
    Without ``check_language``, every text is taken to be in the checkpoint's language.
    """
    folder = checkpoint.locate(model)
    engine = checkpoint.engine_of(checkpoint.read_config(folder))
    try:
        load_engine = find_loader(engine)
    except CorefnnError as error:
        raise CorefnnError(f"{folder / checkpoint.CONFIG}: {error}") from None
    return Resolver(load_engine(folder, device), names, scheme=scheme, check_language=check_language)


class Resolver:
    """Made by `load`. It takes a string, a JSON Lines record, a spaCy ``Doc`` or a `Document`."""

    def __init__(
        self,
        system: "Engine | System",
        names: NameTable | None = None,
        *,
        scheme: str | None = None,
        check_language: bool = True,
    ) -> None:
        """``system`` is an engine, or the `System` that `corefnn.trainers.train` returns."""
        if not isinstance(system, Engine):
            from corefnn.parsed.engine import ParsedEngine

            system = ParsedEngine(system)
        self._engine, self._declared = system, declare(names or {})
        self._scheme = None if scheme is None else _known_scheme(system, scheme)
        self._check_language = check_language

    @property
    def on_gpu(self) -> bool:
        return self._engine.on_gpu

    def __call__(
        self,
        text: Input,
        *,
        mentions: MentionSource = "predicted",
        singletons: bool | None = None,
        format: str | None = None,
    ) -> Result:
        return next(self.pipe([text], mentions=mentions, singletons=singletons, format=format))

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        mentions: MentionSource = "predicted",
        singletons: bool | None = None,
        format: str | None = None,
    ) -> Iterator[Result]:
        """Lazy, batched and in order. Entities of one mention are dropped unless the mentions are given.

        ``format`` says that each text is ``markdown``, a ``transcript``, ``vtt`` or ``srt``: only its prose is read.
        """
        if isinstance(texts, str | Mapping):
            raise CorefnnError("pipe takes many texts: for a single one, call the resolver itself")
        if mentions not in ("predicted", "given"):
            raise CorefnnError(f"mentions is {mentions!r}: choose from predicted, given")
        if not isinstance(singletons, bool | None):
            raise CorefnnError(f"singletons is {singletons!r}: choose from True, False")
        if format is not None:
            with_text_format(Document("", ""), format)  # refuses an unknown one now, not at the first result
        given = mentions == "given"
        items = ((_document(text, number, format), text) for number, text in enumerate(texts, start=1))
        batches = document_batches(items, lambda item: item[0], on_gpu=self._engine.on_gpu)
        return warning_of_language(
            result
            for batch in batches
            for result in self._resolve(batch, given, given if singletons is None else singletons)
        )

    def explain(
        self, text: Input, at: int, *, mentions: MentionSource = "predicted", format: str | None = None
    ) -> "Explanation":
        """Why the shortest mention that holds the character ``at`` was linked as it was."""
        given = mentions == "given"
        reading = _reading(_document(text, 1, format), given)
        found = self._engine.explain(self._request(reading, text, given, True), reading.position(at))
        return reading.restore_explanation(found)

    def _resolve(self, batch: list[tuple[Document, Input]], given: bool, singletons: bool) -> list[Result]:
        readings = [(_reading(document, given), text) for document, text in batch]
        analyses = self._engine.resolve([self._request(reading, text, given, singletons) for reading, text in readings])
        return [
            self._result(document, reading, analysis, singletons)
            for (document, _), (reading, _), analysis in zip(batch, readings, analyses, strict=True)
        ]

    def _result(self, document: Document, reading: Reading, analysis: Analysis, singletons: bool) -> Result:
        foreign = None
        if self._check_language and (language := analysis.language or foreign_language(reading.document.text)):
            foreign = Foreign(language, is_known=analysis.language is not None)
        return assemble(document, reading.restore(analysis), singletons=singletons, foreign=foreign)

    def _request(self, reading: Reading, text: Input, given: bool, singletons: bool) -> Request:
        doc = text if _is_doc(text) and reading.is_original else None
        return Request(reading.document, given, singletons, self._declared, doc, self._scheme)


def _known_scheme(engine: Engine, scheme: str) -> str:
    known = getattr(engine, "schemes", ())
    if match := next((own for own in known if own.lower() == str(scheme).lower()), None):
        return match
    advice = (
        f"choose from {', '.join(known)}"
        if known
        else "this checkpoint has one only, so leave it out, or use small or large"
    )
    raise CorefnnError(f"scheme is {scheme!r}: {advice}")


def _reading(document: Document, given: bool) -> Reading:
    if given and document.mentions is None:
        raise CorefnnError(f"{document.place} has no mentions of its own: give them, or let the model predict them")
    return Reading(document.question(given=given))


def _is_doc(text: object) -> "TypeGuard[Doc]":
    """Without importing spaCy: whoever has a Doc has imported it already."""
    tokens = sys.modules.get("spacy.tokens")
    return tokens is not None and isinstance(text, tokens.Doc)


def _document(text: Input, number: int, format: str | None) -> Document:
    document = _as_document(text, number)
    return document if format is None else with_text_format(document, format)


def _as_document(text: Input, number: int) -> Document:
    if isinstance(text, Document):
        return text
    if _is_doc(text):
        text = text.text
    if not isinstance(text, str | Mapping):
        raise CorefnnError(f"input {number} is {type(text).__name__}: give a string, a record or a spaCy Doc")
    return from_record({"text": text} if isinstance(text, str) else text, str(number))
