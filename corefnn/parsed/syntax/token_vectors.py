"""The two token encoders of ``en_core_web_sm``, from their own weights, at half the cost of thinc's layers.

A word is embedded once however often it occurs, and nothing is kept for a backward pass.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional

_EPSILON = 1e-8  # thinc's
_TOKENS_AT_ONCE = 1024


class TokenVectors:
    """Hashed embeddings and a maxout layer, then residual maxout layers over windows of three tokens."""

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
