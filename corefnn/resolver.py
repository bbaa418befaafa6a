"""Text in, entities out."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeGuard

from corefnn import checkpoint
from corefnn.decoding import Decoder
from corefnn.document import Document
from corefnn.engine import Analysis, Engine, Request, load_engine
from corefnn.errors import CorefnnError
from corefnn.formats import from_record, with_text_format
from corefnn.prose_view import ProseView
from corefnn.result import Foreign, Result, assemble, warning_of_language
from corefnn.support.batching import document_batches
from corefnn.support.registry import DECODERS
from corefnn.text.languages import foreign_language
from corefnn.text.names import declare
from corefnn.text.rewriting.confidence import Weights, read_weights

if TYPE_CHECKING:
    import torch
    from spacy.tokens import Doc

    from corefnn.conversation import Conversation
    from corefnn.explanation import Explanation

Input: TypeAlias = "str | Mapping[str, Any] | Doc | Document"
MentionSource = Literal["predicted", "given"]
NameTable = Mapping[str, str | Mapping[str, str]]
DecoderChoice = str | dict[str, Any] | Decoder


def load(
    model: str | Path = "default",
    *,
    device: "str | torch.device | None" = None,
    names: NameTable | None = None,
    scheme: str | None = None,
    decoder: DecoderChoice | None = None,
    check_language: bool = True,
) -> "Resolver":
    """Load a checkpoint.

    Args:
        model: A packaged checkpoint's name, a checkpoint folder, or ``hf:OWNER/NAME[@REVISION]``.
        device: ``cpu``, ``cuda`` or ``cuda:N``. By default the GPU if there is one, but the CPU for base and small.
        names: What no table of ours can know: ``{"Thandiwe": "female", "Aldana": {"class": "organization"}}``.
        scheme: Whose annotation rules to follow, for a checkpoint that knows several.
        decoder: How link scores become entities: a registered name such as ``best-first``, a dictionary of a
            ``name`` and its settings, or a `Decoder`. By default the checkpoint's own.
        check_language: If false, every text is taken to be in the checkpoint's language.
    """
    chosen = _decoder(decoder)  # a wrong name is refused before the wait for a model
    resolver = Resolver(load_engine(model, device), names, scheme=scheme, decoder=chosen, check_language=check_language)
    folder = checkpoint.locate(model)
    resolver._weights = read_weights(checkpoint.read_config(folder), folder / checkpoint.CONFIG)
    resolver._source = folder.name if folder in checkpoint.packaged().values() else folder.resolve(), device
    return resolver


class Resolver:
    """Made by `load`. It takes a string, a JSON Lines record, a spaCy ``Doc`` or a `Document`.

    It can be pickled and copied. One that `load` made then loads its checkpoint again, by name or from its folder.
    """

    def __init__(
        self,
        engine: Engine,
        names: NameTable | None = None,
        *,
        scheme: str | None = None,
        decoder: DecoderChoice | None = None,
        check_language: bool = True,
    ) -> None:
        """Wrap an engine that was just trained. The other arguments are those of `load`.

        Args:
            engine: What `corefnn.trainers.train` returns.
        """
        if not isinstance(engine, Engine):
            raise CorefnnError(f"Resolver takes a trained engine, not a {type(engine).__name__}: use corefnn.load")
        self._engine, self._declared = engine, declare(names or {})
        self._scheme = None if scheme is None else _known_scheme(engine, scheme)
        self._decoder, self._check_language = _decoder(decoder), check_language
        self._weights: Weights | None = None  # the checkpoint's own, for judging replacements
        self._source: tuple[str | Path, Any] | None = None

    def __getstate__(self) -> dict[str, Any]:
        # ONNX Runtime's sessions can't be pickled.
        return vars(self) | ({"_engine": None} if self._source else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._source:
            self._engine = load_engine(*self._source)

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
        """Resolve one text. The options are those of `pipe`.

        Args:
            text: A string, a JSON Lines record, a spaCy ``Doc`` or a document.
        """
        return next(self.pipe([text], mentions=mentions, singletons=singletons, format=format))

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        mentions: MentionSource = "predicted",
        singletons: bool | None = None,
        format: str | None = None,
    ) -> Iterator[Result]:
        """Resolve many texts: lazily, in batches and in order.

        Args:
            texts: Strings, JSON Lines records, spaCy ``Doc`` objects or documents.
            mentions: ``given`` links each input's own mentions instead of finding them.
            singletons: Whether to keep entities of one mention. By default only if the mentions are given.
            format: What each text is written in, such as ``markdown``, ``transcript``, ``vtt`` or ``srt``. Only its
                prose is read.
        """
        return warning_of_language(self.pipe_quietly(texts, mentions=mentions, singletons=singletons, format=format))

    def pipe_quietly(
        self,
        texts: Iterable[Input],
        *,
        mentions: MentionSource = "predicted",
        singletons: bool | None = None,
        format: str | None = None,
    ) -> Iterator[Result]:
        """`pipe` with no warning of another language, for a caller that gives one for many calls."""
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
        return (
            result
            for batch in batches
            for result in self._resolve(batch, given, given if singletons is None else singletons)
        )

    def conversation(
        self, saved: str | Path | Mapping[str, Any] | None = None, *, format: str | None = None
    ) -> "Conversation":
        """Start a conversation, whose turns are resolved one by one against what came before.

        Args:
            saved: To go on with an earlier one: the file that its ``save`` wrote, or what its ``to_record`` returned.
            format: ``markdown`` or ``html``, if the turns are written in that.
        """
        from corefnn.conversation import Conversation

        return Conversation(self, saved, format=format)

    def explain(
        self, text: Input, at: int, *, mentions: MentionSource = "predicted", format: str | None = None
    ) -> "Explanation":
        """Say why one mention was linked as it was.

        Args:
            text: One input, as `pipe` takes them.
            at: A character of the mention, counting from 0. The shortest mention that holds it is explained.
            mentions: As for `pipe`.
            format: As for `pipe`.
        """
        given = mentions == "given"
        view = _prose_view(_document(text, 1, format), given)
        found = self._engine.explain(self._request(view, text, given, True), view.position(at))
        return view.restore_explanation(found)

    def _resolve(self, batch: list[tuple[Document, Input]], given: bool, singletons: bool) -> list[Result]:
        views = [(_prose_view(document, given), text) for document, text in batch]
        analyses = self._engine.resolve([self._request(view, text, given, singletons) for view, text in views])
        return [
            self._result(document, view, analysis, singletons)
            for (document, _), (view, _), analysis in zip(batch, views, analyses, strict=True)
        ]

    def _result(self, document: Document, view: ProseView, analysis: Analysis, singletons: bool) -> Result:
        foreign = None
        if self._check_language and (language := analysis.language or foreign_language(view.document.text)):
            foreign = Foreign(language, is_known=analysis.language is not None)
        return assemble(
            document,
            view.restore(analysis),
            singletons=singletons,
            foreign=foreign,
            declared=self._declared,
            weights=self._weights,
        )

    def _request(self, view: ProseView, text: Input, given: bool, singletons: bool) -> Request:
        doc = text if _is_doc(text) and view.is_original else None
        return Request(view.document, given, singletons, self._declared, doc, self._scheme, self._decoder)


def _decoder(choice: DecoderChoice | None) -> Decoder | None:
    if choice is None or isinstance(choice, Decoder):
        return choice
    return DECODERS.build(choice.lower() if isinstance(choice, str) else choice)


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


def _prose_view(document: Document, given: bool) -> ProseView:
    if given and document.mentions is None:
        raise CorefnnError(f"{document.place} has no mentions of its own: give them, or let the model predict them")
    return ProseView(document.question(given=given))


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
