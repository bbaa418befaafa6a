"""Runs spaCy, or reads what a user's own pipeline found, and keeps the result as a `Parse`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from corefnn.document import Document
from corefnn.errors import CorefnnError
from corefnn.parsed.syntax import PIPELINE, labels
from corefnn.parsed.syntax.fast_layers import Recognizer, TokenVectors
from corefnn.parsed.syntax.parse import Parse
from corefnn.parsed.syntax.segmentation import Segments, segment, tokenize
from corefnn.parsed.syntax.spacy_pipeline import load_pipeline
from corefnn.support.batching import by_budget
from corefnn.text.languages import check_language

_BATCH_TOKENS = 8000
_MOST_WORD_TYPES = 100_000
_COLUMNS: list[int | str] = ["TAG", "DEP", "HEAD", "ENT_TYPE", "ENT_IOB", "SENT_START"]
_BEGINS_ENTITY = 3


class Parser:
    """Parses documents of any length, in pieces, with a private pipeline that loads at first use."""

    def __init__(self, pipeline: str = PIPELINE) -> None:
        self.pipeline = pipeline

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Parser, (self.pipeline,)

    @cached_property
    def nlp(self) -> Language:
        return load_pipeline(self.pipeline)

    def __call__(
        self, documents: Sequence[Document], docs: Sequence[Doc | None] | None = None, *, vectors: bool = True
    ) -> list[Parse]:
        """Parse the documents. Where ``docs`` has a parsed Doc for one, that parse is used instead."""
        pairs = list(zip(documents, docs or [None] * len(documents), strict=True))
        parsed = self._parse([document for document, doc in pairs if doc is None], vectors)
        return [next(parsed) if doc is None else self._adopt(document, doc, vectors) for document, doc in pairs]

    def _parse(self, documents: list[Document], vectors: bool) -> Iterator[Parse]:
        if len(self.nlp.vocab) > _MOST_WORD_TYPES:
            del self.nlp  # spaCy never forgets a word, so an endless stream needs a fresh start now and then
        segmented = [
            segment(
                document, tokenize(document, self.nlp.tokenizer) if document.tokens is None else list(document.tokens)
            )
            for document in documents
        ]
        batches = by_budget(self._pieces(segmented), len, _BATCH_TOKENS)
        docs = (doc for batch in batches for doc in self._annotate(batch))
        for segments in segmented:
            columns: list[np.ndarray] = [np.empty((0, len(_COLUMNS)), np.uint64)]
            tensors = []
            for _, doc in zip(segments.pieces(), docs, strict=False):
                columns.append(doc.to_array(_COLUMNS))
                tensors += [doc.tensor] if vectors and doc.tensor.size else []
            yield _assemble(segments, np.concatenate(columns), tensors, self.nlp.vocab)

    def _annotate(self, pieces: list[Doc]) -> list[Doc]:
        if self.pipeline != PIPELINE:
            return list(self.nlp.pipe(pieces, batch_size=len(pieces)))
        for doc, tensor in zip(pieces, self._vectors(pieces), strict=True):
            doc.tensor = tensor
        # The dependency parser works on a quarter of a batch at a time.
        docs = list(self.nlp.pipe(pieces, batch_size=4 * len(pieces), disable=["tok2vec", "ner"]))
        Recognizer(self.nlp.get_pipe("ner"))(docs)
        return docs

    def _vectors(self, pieces: list[Doc]) -> list[Any]:  # [tokens, width] each
        model = self.nlp.get_pipe("tok2vec").model  # type: ignore[attr-defined]
        return TokenVectors(model)(pieces) if self.pipeline == PIPELINE else model.predict(pieces)

    def _adopt(self, document: Document, doc: Doc, vectors: bool) -> Parse:
        """Copy the parse from a user's Doc. Token vectors still come from our pipeline, as the models learnt those."""
        kept = [token for token in doc if not token.is_space]
        segments = segment(document, [(token.idx, token.idx + len(token)) for token in kept])
        position = {token.i: index for index, token in enumerate(kept)}
        parents = [
            next((position[up.i] for up in token.ancestors if up.i in position), position[token.i]) for token in kept
        ]
        columns = doc.to_array(_COLUMNS)
        sentence_numbers = (columns[:, _COLUMNS.index("SENT_START")] == 1).cumsum()[list(position)]
        columns = columns[list(position)]
        columns[:, _COLUMNS.index("HEAD")] = np.array(parents, np.int64) - np.arange(len(kept))
        columns[:, _COLUMNS.index("SENT_START")] = np.diff(sentence_numbers, prepend=-1) > 0
        tensors = [self._vectors([piece])[0] for piece in self._pieces([segments])] if vectors else []
        return _assemble(segments, columns, tensors, doc.vocab)

    def _pieces(self, segmented: list[Segments]) -> Iterator[Doc]:
        for segments in segmented:
            for start, end in segments.pieces():
                doc = Doc(self.nlp.vocab, segments.words[start:end], segments.spaces[start:end])
                starts = [0 if known is None else 1 if known else -1 for known in segments.sentence_starts[start:end]]
                starts[0] = 1
                yield doc.from_array(["SENT_START"], np.array(starts).astype(np.uint64))  # type: ignore[arg-type]


def is_parsed(doc: Doc) -> bool:
    """Whether a user's Doc has a parse to reuse. One in another language or label set is refused."""
    check_language(doc.lang_)
    if not len(doc) or not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
        return False
    known = sum(token.tag_ in labels.TAGS and token.dep_ in labels.RELATIONS for token in doc if not token.is_space)
    if 2 * known < sum(not token.is_space for token in doc):
        raise CorefnnError(f"the Doc's tags or dependency labels are not those of {PIPELINE}: pass its text instead")
    return doc.has_annotation("ENT_IOB")


def _assemble(segments: Segments, columns: np.ndarray, tensors: list[np.ndarray], vocab: Vocab) -> Parse:
    def names(column: np.ndarray) -> list[str]:
        keys = column.tolist()
        known = {key: vocab.strings[key] for key in set(keys)}
        return [known[key] for key in keys]

    tags, relations, steps, entity_labels, entity_parts, sentence_starts = columns.T
    return Parse(
        offsets=segments.offsets,
        words=segments.words,
        spaces=segments.spaces,
        tags=names(tags),
        relations=names(relations),
        parents=(steps.astype(np.int64) + np.arange(len(columns))).tolist(),
        entity_labels=names(entity_labels),
        entity_starts=(entity_parts == _BEGINS_ENTITY).tolist(),
        sentences=list(
            accumulate(
                int(found if known is None else known)
                for found, known in zip((sentence_starts == 1).tolist(), segments.sentence_starts, strict=True)
            )
        ),
        paragraphs=segments.paragraphs,
        speakers=segments.speakers,
        vectors=np.concatenate(tensors) if tensors else np.empty((len(columns), 0), np.float32),
    )
