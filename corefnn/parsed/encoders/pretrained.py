"""Loads a Hugging Face encoder at a fixed commit, and runs no code but that of transformers."""

import copy
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from corefnn.errors import CorefnnError
from corefnn.support.pretrained import layers_of, quiet_transformers

# What release 0.1's checkpoints were trained on. It stands wherever a config names no revision.
_PINNED = dict.fromkeys(("facebookai/roberta-base", "roberta-base"), "e2da8e2f811d1448a5b465c236feacd80ffbac7b")


class Pretrained(NamedTuple):
    tokenizer: Any
    model: Any
    blocks: nn.ModuleList
    """The model's layers."""
    commit: str | None
    """None for a folder."""


def load_pretrained(name: str, revision: str | None) -> Pretrained:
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
