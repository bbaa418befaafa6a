"""Makes a network around a pretrained encoder, and saves and loads it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.support.pretrained import quiet_transformers
from corefnn.tuned import int8, rounded
from corefnn.tuned.design import Design
from corefnn.tuned.network import Network
from corefnn.tuned.network.encoder import settings_of
from corefnn.tuned.network.quantized import quantized_modules
from corefnn.tuned.storage import TOKENIZER, Contents, Stored, fingerprint, pretrained_folder
from corefnn.tuned.subwords import Vocabulary

_SMALL_TENSOR = 2000


def fresh(design: Design) -> Network:
    """With the pretrained encoder's weights, and random ones above it."""
    folder = pretrained_folder(design.encoder)
    with _quiet_errors(design):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        config.update(settings_of(config, design.encoder))
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, use_safetensors=True, use_kernels=False, **_OPTIONS
        )
    return _around(design, model, Vocabulary((folder / TOKENIZER).read_text(encoding="utf-8")))


def load(stored: Stored, design: Design | None = None) -> Network:
    """On the CPU. With a ``design`` to train further, another scorer and what the checkpoint lacks stay random."""
    path, is_changed = stored.folder / checkpoint.WEIGHTS, design is not None
    design = design or stored.design
    with torch.random.fork_rng(devices=[], enabled=not is_changed):  # the user's random numbers are not ours to use up
        network = _blank(stored, design) if stored.is_whole else fresh(design)
    tensors = {name: torch.from_numpy(np.array(array)) for name, array in int8.restore(stored.tensors()).items()}
    has_other_scorer = design.scorer["name"] != stored.design.scorer["name"] or (
        is_changed and _scorer_shapes(tensors) != _scorer_shapes(network.state_dict())
    )
    if has_other_scorer:
        tensors = {name: tensor for name, tensor in tensors.items() if not name.startswith("fine.")}
    try:
        _, unexpected = network.load_state_dict(tensors, strict=False)
    except RuntimeError as error:
        raise CorefnnError(f"{path}: doesn't fit the design: {str(error).splitlines()[1].strip()}") from error
    if stored.design.encoder.rounded:
        _load_rounded(network, stored)
    missing = [] if is_changed else [name for name in own_weights(network) if name not in tensors]
    if missing or unexpected:
        raise CorefnnError(f"{path}: {'missing' if missing else 'unexpected'} tensor {(missing or unexpected)[0]!r}")
    return network.eval()


def _scorer_shapes(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items() if name.startswith("fine.")}


@torch.no_grad()
def _load_rounded(network: Network, stored: Stored) -> None:
    matrices = dict(stored.frozen_matrices())
    for name, module in quantized_modules(network).items():
        if name not in matrices:
            raise CorefnnError(f"{stored.folder}: missing rounded tensor {name!r}")
        module.get_parameter("weight").copy_(torch.from_numpy(matrices.pop(name)))
    if network.design.encoder.rounded:
        network.encoder.rounded_files = {name: stored.read(name) for name in rounded.FILES}


def own_weights(network: Network) -> dict[str, torch.Tensor]:
    """All but those that are fetched, or stored rounded."""
    design, elsewhere = network.design.encoder, set()
    if design.is_fetched:
        elsewhere = {weight for name, weight in network.encoder.model.named_parameters() if ".lora_" not in name}
    elif design.rounded:
        elsewhere = {module.get_parameter("weight") for module in quantized_modules(network).values()}
    state = network.state_dict(keep_vars=True)
    return {name: weight.detach() for name, weight in state.items() if weight not in elsewhere}


def arrays(network: Network, *, half: bool) -> dict[str, np.ndarray]:
    """``half`` keeps the large ones in 16 bits."""

    def stored(weight: torch.Tensor) -> torch.Tensor:
        if not weight.is_floating_point():
            return weight
        return weight.half() if half and weight.numel() > _SMALL_TENSOR else weight.float()

    return {name: stored(weight).cpu().contiguous().numpy() for name, weight in own_weights(network).items()}


def pack(network: Network, weights: bytes, graphs: dict[str, bytes] | None = None) -> Contents:
    files = network.encoder.rounded_files | (graphs or {})
    config = {"engine": "tuned", "feature_schema": fingerprint(), "design": network.design.model_dump(mode="json")}
    if not network.design.encoder.is_fetched:
        files[TOKENIZER] = json.dumps(json.loads(network.vocabulary.json), ensure_ascii=False).encode()
        config["architecture"] = network.encoder.model.config.to_diff_dict()
    return Contents(config, weights, files)


_OPTIONS: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager", "trust_remote_code": False}


def _blank(stored: Stored, design: Design) -> Network:
    with _quiet_errors(design):
        # Keys such as _attn_implementation could name code to fetch.
        architecture = {key: value for key, value in stored.config["architecture"].items() if not key.startswith("_")}
        config = transformers.AutoConfig.for_model(**architecture)
        config.update(settings_of(config, design.encoder))
        model = transformers.AutoModel.from_config(config, **_OPTIONS)
    return _around(design, model, stored.vocabulary)


def _around(design: Design, model: transformers.PreTrainedModel, vocabulary: Vocabulary) -> Network:
    if model.config.is_encoder_decoder:
        raise CorefnnError(f"{design.encoder.pretrained} is an encoder with a decoder: choose one like RoBERTa")
    model.register_module("pooler", None)  # only sentence classifiers read it
    return Network(design, model, vocabulary)


@contextmanager
def _quiet_errors(design: Design) -> Iterator[None]:
    """Without transformers' reports, and with its errors as ours."""
    try:
        with quiet_transformers():
            yield
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CorefnnError(f"can't build the encoder {design.encoder.pretrained}: {cause}") from error
