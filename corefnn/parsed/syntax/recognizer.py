"""The named entities of ``en_core_web_sm``, from its own weights, at a fraction of the cost of its own decoder.

spaCy makes one move per token. But outside an entity a move depends on the current token alone, and inside one
also on only the previous token and the entity's first. So the opening moves of all tokens are scored at once, and
then a block of continuations for each entity of several words.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from corefnn.parsed.syntax.token_vectors import TokenVectors

_CURRENT, _FIRST, _PREVIOUS = range(3)
_BLOCK = 8


class Recognizer:
    """Stands in for the pipeline's ``ner``, on parsed docs that have no entities and no tokens of white space."""

    def __init__(self, ner: Any) -> None:
        encoder, self.lower, upper = (ner.model.get_ref(name) for name in ("tok2vec", "lower", "upper"))
        self.vectors, self.project = TokenVectors(encoder), encoder.layers[-1]
        self.weights, self.bias = upper.get_param("W").T, upper.get_param("b")
        self.moves = [ner.moves.get_class_name(number) for number in range(ner.moves.n_moves)]
        self.number = {move: number for number, move in enumerate(self.moves)}
        self.begins = np.array([move.startswith("B-") for move in self.moves])
        # U-LABEL is an entity of one token. spaCy also lists a "U-" with no label, which it never takes.
        one_token = np.array([move.startswith("U-") and move != "U-" for move in self.moves])
        outside = np.array([move == "O" for move in self.moves])
        self.opens = self.begins | one_token | outside
        """The moves that are allowed when no entity is open."""

    def __call__(self, docs: Sequence[Doc]) -> None:
        table = self.lower.predict(self.project.predict(np.concatenate(self.vectors(docs))))  # [1 + T, 3, hidden, 2]
        outside, start = table[0, _FIRST] + table[0, _PREVIOUS], 1
        for doc in docs:
            doc.set_ents(self._entities(doc, table[start : start + len(doc)], outside))
            start += len(doc)

    def _entities(self, doc: Doc, table: np.ndarray, outside: np.ndarray) -> list[Span]:
        ends_sentence = np.append(doc.to_array("SENT_START")[1:] == 1, True)
        allowed = self.opens & ~(ends_sentence[:, None] & self.begins)
        openings = np.where(allowed, self._scores(table[:, _CURRENT] + outside), -np.inf).argmax(1)
        entities, end = [], 0
        for start in np.flatnonzero(openings != self.number["O"]).tolist():
            if start >= end:
                move, label = self.moves[openings[start]].split("-", 1)
                end = start + 1 if move == "U" else self._end(table, start, label, ends_sentence)
                entities.append(Span(doc, start, end, label))
        return entities

    def _end(self, table: np.ndarray, start: int, label: str, ends_sentence: np.ndarray) -> int:
        tokens, last = np.array([start]), np.array([False])
        while not last.any():
            tokens = np.arange(tokens[-1] + 1, min(tokens[-1] + 1 + _BLOCK, len(table)))
            scores = self._scores(table[tokens, _CURRENT] + table[start, _FIRST] + table[tokens - 1, _PREVIOUS])
            last = ends_sentence[tokens] | (scores[:, self.number[f"L-{label}"]] > scores[:, self.number[f"I-{label}"]])
        return int(tokens[last.argmax()]) + 1

    def _scores(self, sums: np.ndarray) -> np.ndarray:  # [N, hidden, 2 pieces] -> [N, moves]
        sums = sums + self.lower.get_param("b")
        return np.maximum(sums[..., 0], sums[..., 1]) @ self.weights + self.bias
