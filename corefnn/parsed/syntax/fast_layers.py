"""Faster code for the token vectors and named entities of ``en_core_web_sm``, from its own weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc, Span
from torch import Tensor
from torch.nn import functional

_CURRENT, _FIRST, _PREVIOUS = range(3)
_BLOCK = 8
_EPSILON = 1e-8  # thinc's
_TOKENS_AT_ONCE = 1024


class TokenVectors:
    """Hashed embeddings and a maxout layer, then residual maxout layers over windows of three tokens.

    It takes half the time of thinc's layers: each word is embedded once, and nothing is kept for a backward pass.
    """

    def __init__(self, model: Any) -> None:
        nodes = list(model.walk(order="dfs_pre"))
        self.attributes = next(node for node in nodes if node.name == "extract_features").attrs["columns"]
        self.embed = next(node for node in nodes if node.name.startswith("ints-getitem>>hashembed|"))
        maxouts, norms = ([node for node in nodes if node.name == name] for name in ("maxout", "layernorm"))
        self.first, *self.layers = map(_Maxout, maxouts, norms)

    def __call__(self, docs: Sequence[Doc]) -> list[np.ndarray]:  # [tokens, width] each
        columns: np.ndarray = np.concatenate([doc.to_array(["ORTH", "SPACY", *self.attributes]) for doc in docs])
        _, firsts, types = np.unique(columns[:, 0] ^ columns[:, 1], return_index=True, return_inverse=True)
        embedded = self.first(torch.from_numpy(self.embed.predict(columns[firsts, 2:])))

        # As in thinc, rows of zeros keep the documents out of each other's reach.
        gap, lengths = len(self.layers), [len(doc) for doc in docs]
        rows = torch.from_numpy(np.arange(len(types)) + gap * np.repeat(np.arange(1, len(docs) + 1), lengths))
        vectors = embedded.new_zeros((len(types) + gap * (len(docs) + 1), embedded.shape[1]))
        vectors[rows] = embedded[torch.from_numpy(types)]
        for layer in self.layers:
            width = vectors.shape[1]
            vectors += layer(functional.pad(vectors.flatten(), (width, width)).unfold(0, 3 * width, width))
        return [own.numpy() for own in vectors[rows].split(lengths)]


class _Maxout:
    def __init__(self, maxout: Any, norm: Any) -> None:
        weight, bias = (torch.from_numpy(maxout.get_param(name)).transpose(0, 1) for name in "Wb")
        self.weight, self.bias = weight.flatten(0, 1), bias.flatten()  # piece by piece
        self.gain, self.shift = (torch.from_numpy(norm.get_param(name)) for name in "Gb")

    def __call__(self, inputs: Tensor) -> Tensor:  # [N, I] -> [N, O]
        width = len(self.gain)
        outputs = [
            functional.linear(some.contiguous(), self.weight, self.bias).unflatten(1, (-1, width)).amax(1)
            for some in inputs.split(_TOKENS_AT_ONCE)
        ]
        return functional.layer_norm(torch.cat(outputs), (width,), self.gain, self.shift, _EPSILON)


class Recognizer:
    """Stands in for the pipeline's ``ner``, on parsed docs that have no entities and no tokens of white space.

    spaCy makes one move per token. But outside an entity a move depends on the current token alone, and inside one
    also on only the previous token and the entity's first. So the opening moves of all tokens are scored at once, and
    then a block of continuations for each entity of several words.
    """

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
