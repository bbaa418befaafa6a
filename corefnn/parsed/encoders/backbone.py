"""Loads a Hugging Face encoder at a fixed commit, and runs it over the words of a document of any length."""

import copy
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.errors import CorefnnError
from corefnn.parsed.encoders.int8 import quantize
from corefnn.support.batching import windows
from corefnn.support.pretrained import layers_of, quiet_transformers

# What release 0.1's checkpoints were trained on. It stands wherever a config names no revision.
_PINNED = dict.fromkeys(("facebookai/roberta-base", "roberta-base"), "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
_WINDOWS_AT_ONCE = 16
_SAMPLE = (
    'The ferry left Oban at 7:45, an hour late. Its captain, Mrs. Okafor, told us why: "My crew (all twelve '
    "of them) couldn't find their keys.\" We laughed, and she didn't. Was it the company's fault?"
)


class Backbone:
    """A pretrained transformer. It is no ``nn.Module``, so that its weights stay out of checkpoints."""

    def __init__(self, name: str, layers: list[int], window: int, overlap: int, revision: str | None = None) -> None:
        self.tokenizer, self.model, self.blocks, self.commit = load_pretrained(name, revision)
        self.joining_tokenizer = without_word_marks(self.tokenizer)
        if max(layers) > len(self.blocks):
            raise CorefnnError(f"the encoder {name!r} has only {len(self.blocks)} layers: lower encoder.layers")
        del self.blocks[max(layers) :]  # the layers above are never read
        self.model.requires_grad_(False).eval()
        self.layers, self.width = layers, self.model.config.hidden_size * len(layers)
        probe = self.tokenizer("a", return_special_tokens_mask=True)
        inner = [place for place, special in enumerate(probe["special_tokens_mask"]) if not special]
        self.prefix, self.suffix = probe["input_ids"][: inner[0]], probe["input_ids"][inner[-1] + 1 :]
        self.window = min(window, self.tokenizer.model_max_length) - len(self.prefix) - len(self.suffix)
        self.overlap = min(overlap, self.window // 2)

    def __getstate__(self) -> dict[str, Any]:
        """Without the int8 model, which can't be pickled and is made again at first use."""
        return {name: value for name, value in vars(self).items() if name != "int8_model"}

    @cached_property
    def int8_model(self) -> nn.Module:
        return quantize(self.model.cpu(), torch.tensor([self.tokenizer(_SAMPLE)["input_ids"]]))

    def encode(self, words: list[str], spaces: list[bool], device: torch.device, *, int8: bool) -> Iterator[Tensor]:
        """Each word's mean subword vector in the chosen layers, as consecutive ``[words, width]`` blocks."""
        pieces, owners = self._subwords(words, spaces)
        model = self.int8_model if int8 else self.model.to(device)
        # int8 scales by whatever is in the batch, so there each window runs alone to stay repeatable.
        planned, at_once = (
            windows(len(pieces), self.window, self.overlap),
            _WINDOWS_AT_ONCE if device.type != "cpu" else 1,
        )
        carried, done = torch.zeros(0, self.width, device=device), 0
        for first in range(0, len(planned), at_once):
            group = planned[first : first + at_once]
            ids = torch.tensor([self.prefix + pieces[span] + self.suffix for span, _ in group], device=device)
            with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
                states = model(input_ids=ids, output_hidden_states=True).hidden_states
            chosen = torch.cat([states[layer] for layer in self.layers], -1)[:, len(self.prefix) :].float()
            carried = torch.cat([carried, *(row[kept] for row, (_, kept) in zip(chosen, group, strict=True))])
            # The subwords of a word that the last window cut wait for the next one.
            end = done + len(carried)
            whole = end if end == len(pieces) else int(np.searchsorted(owners, owners[end]))
            if whole > done:
                index = torch.from_numpy(owners[done:whole] - owners[done]).to(device)
                counts = torch.from_numpy(np.bincount(owners[done:whole] - owners[done])).to(device)
                yield (
                    carried.new_zeros(len(counts), self.width).index_add(0, index, carried[: whole - done])
                    / counts[:, None]
                )
                carried, done = carried[whole - done :], whole

    def _subwords(self, words: list[str], spaces: list[bool]) -> tuple[list[int], np.ndarray]:
        """The subwords, at least one per word, and the word that each belongs to."""
        spaced = [" " * space + word for space, word in zip([False, *spaces], words, strict=False)]
        later = set(spaced[1:])
        of_word = self._split(self.tokenizer, [word for word in later if word.startswith(" ")])
        of_word |= self._split(self.joining_tokenizer, [word for word in later if not word.startswith(" ")])
        by_word = [*self._split(self.tokenizer, spaced[:1]).values(), *(of_word[word] for word in spaced[1:])]
        return [piece for own in by_word for piece in own], np.repeat(np.arange(len(words)), list(map(len, by_word)))

    @staticmethod
    def _split(tokenizer: Any, words: list[str]) -> dict[str, list[int]]:
        if not words:
            return {}
        encoded = tokenizer(words, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
        return {word: ids or [tokenizer.unk_token_id] for word, ids in zip(words, encoded, strict=True)}


_FROZEN: WeakValueDictionary[str, Backbone] = WeakValueDictionary()


def frozen_backbone(*settings: Any) -> Backbone:
    """A backbone that is never trained, and so is loaded once for all its users."""
    return _FROZEN.get(repr(settings)) or _FROZEN.setdefault(repr(settings), Backbone(*settings))


class Pretrained(NamedTuple):
    tokenizer: Any
    model: Any
    blocks: nn.ModuleList
    """The model's layers."""
    commit: str | None
    """None for a folder."""


def load_pretrained(name: str, revision: str | None) -> Pretrained:
    """It runs no code but that of transformers."""
    import transformers

    try:
        with quiet_transformers():
            commit = _commit(transformers, name, revision or _PINNED.get(name.lower()))
            source: dict[str, Any] = {"revision": commit, "trust_remote_code": False}
            config = transformers.AutoConfig.from_pretrained(name, **source)
            if config.is_encoder_decoder:
                raise _unsuitable(name, f"{config.model_type} has a decoder")
            # Kernels are native code, which transformers would otherwise fetch from the hub on a GPU.
            model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, use_kernels=False, dtype=torch.float32, **source
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
    except (OSError, ValueError) as error:
        raise CorefnnError(
            f"can't load the encoder {name!r} ({str(error).splitlines()[0]}): check the name and the "
            "connection to huggingface.co, or give a folder that holds it"
        ) from error
    if (layers := layers_of(model)) is None:
        raise _unsuitable(name, f"{config.model_type} has no stack of separate layers")
    return Pretrained(tokenizer, model, layers, commit)


def without_word_marks(tokenizer: Any) -> Any:
    """The tokenizer for a word that follows no space. SentencePiece's would start every input with its mark for one."""
    from tokenizers import pre_tokenizers

    def marking_steps(of: Any) -> list[Any]:
        step = of.backend_tokenizer.pre_tokenizer if hasattr(of, "backend_tokenizer") else None
        steps: Any = step if isinstance(step, pre_tokenizers.Sequence) else [step]
        return [step for step in steps if isinstance(step, pre_tokenizers.Metaspace)]

    if marking_steps(tokenizer):
        tokenizer = copy.deepcopy(tokenizer)
        for step in marking_steps(tokenizer):
            step.prepend_scheme = "never"
    return tokenizer


def _commit(transformers: Any, name: str, revision: str | None) -> str | None:
    """What a branch or a tag stands for now. The hub's cache names a folder after it."""
    if Path(name).is_dir():
        return None
    return Path(transformers.utils.cached_file(name, "config.json", revision=revision)).parent.name


def _unsuitable(name: str, reason: str) -> CorefnnError:
    return CorefnnError(f"can't use the encoder {name!r}, as {reason}: choose one like BERT, RoBERTa or XLM-R")
