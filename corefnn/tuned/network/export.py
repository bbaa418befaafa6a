"""Writes a network as ONNX graphs in int8. They point into the checkpoint's weights, which so are stored once."""

import copy
import json
import logging
import warnings
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.numpy import save as serialize
from torch import Tensor
from transformers import AttentionInterface, PreTrainedModel
from transformers.models.bert.modeling_bert import eager_attention_forward

from corefnn import checkpoint
from corefnn.errors import CorefnnError, import_extra
from corefnn.tuned import int8
from corefnn.tuned.features import COARSE_LEVELS, PAIR_LEVELS, SPEAKER_LEVELS
from corefnn.tuned.network import Network, saving
from corefnn.tuned.network.quantized import quantized_modules, smoothings, stand_in
from corefnn.tuned.storage import PRETRAINED_WEIGHTS, STAGES, Contents, pretrained_folder

_HEADER_LENGTH_BYTES = 8
_SEE_WHOLE_WINDOW = ("bert", "roberta", "xlm-roberta")


def exported(network: Network) -> Contents:
    import_extra("onnxscript", "export")
    network = copy.deepcopy(network).float().cpu().eval()
    tensors, modules, smoothing = saving.arrays(network, half=True), quantized_modules(network), smoothings(network)
    tensors |= {f"{name}.smoothing": own for name, own in smoothing.items()}
    if network.design.encoder.tuning == "full":
        for name, module in modules.items():
            del tensors[f"{name}.weight"]
            tensors |= int8.quantize(name, module.get_parameter("weight").detach().numpy(), smoothing.get(name))
    weights = serialize(tensors)

    inputs = _example_inputs(network)
    _drop_mask(network.encoder.model)
    for name, module in modules.items():
        network.set_submodule(name, stand_in(module, smoothing.get(name)))
    graphs = {f"{stage}.onnx": _graph(network, stage, inputs[stage], weights) for stage in STAGES}
    contents = saving.pack(network, weights, graphs)
    if network.design.encoder.is_fetched:
        contents.config["fetched"] = _names_on_hub(network, list(modules))
    return contents


def _drop_mask(model: PreTrainedModel) -> None:
    """A window runs alone, with no padding. Transformers makes no mask for an attention that it doesn't know."""
    if model.config.model_type in _SEE_WHOLE_WINDOW:
        AttentionInterface.register("unmasked", eager_attention_forward)
        model.set_attn_implementation("unmasked")


def _names_on_hub(network: Network, modules: list[str]) -> dict[str, str]:
    """The pretrained file's name for each module's weight, which may start with the model's type."""
    with safe_open(pretrained_folder(network.design.encoder) / PRETRAINED_WEIGHTS, "np") as pretrained:
        names = list(pretrained.keys())
    endings = {module: f".{module.removeprefix('encoder.model.')}.weight" for module in modules}
    try:
        return {module: next(name for name in names if f".{name}".endswith(end)) for module, end in endings.items()}
    except StopIteration:
        raise CorefnnError("can't export adapters for this encoder: train it with encoder.tuning full") from None


def _example_inputs(network: Network) -> dict[str, list[tuple[Tensor, str]]]:
    """Each stage's inputs, with a letter for each axis that varies and a dot for each that doesn't."""
    width = network.design.width
    sizes = {"L": 12, "T": 2 * network.design.widest_mention + 9, "M": 7, "A": 5, "K": 3, "Q": 4}

    def example(axes: str, dtype: torch.dtype, *fixed: int) -> tuple[Tensor, str]:
        rest = iter(fixed)
        return torch.ones([sizes.get(axis) or next(rest) for axis in axes], dtype=dtype), axes

    def numbers(axes: str, *fixed: int) -> tuple[Tensor, str]:
        return example(axes, torch.float32, *fixed)

    def indices(axes: str, *fixed: int) -> tuple[Tensor, str]:
        return example(axes, torch.int64, *fixed)

    def codes(axes: str, levels: dict[str, int]) -> tuple[Tensor, str]:
        return example(axes, torch.int16, len(levels))

    scheme, mentions = (torch.zeros(1, dtype=torch.int64), "."), numbers("M.", width)
    return {
        "encoder": [indices(".L", 1), indices(".L", 1)],
        "words": [numbers("T.", 2 * network.encoder.width), indices("T")],
        "spans": [numbers("T.", width), scheme],
        "mentions": [numbers("T.", width), indices("M"), indices("M"), scheme],
        "coarse": [mentions, indices("A"), codes("AM.", COARSE_LEVELS)],
        "fine": [mentions, numbers("M"), indices("A"), indices("AK"), codes("AK.", PAIR_LEVELS)],
        "speakers": [numbers("Q.", 2 * width), mentions, indices("QK"), codes("QK.", SPEAKER_LEVELS)],
    }


def _graph(network: Network, stage: str, inputs: list[tuple[Tensor, str]], weights: bytes) -> bytes:
    varying = [{place: axis for place, axis in enumerate(axes) if axis != "."} for _, axes in inputs]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Unoptimized, so that weights keep their names. ONNX Runtime optimizes as it loads.
            program = torch.onnx.export(
                network.get_submodule(stage),
                tuple(tensor for tensor, _ in inputs),
                input_names=[f"input_{place}" for place in range(len(inputs))],
                dynamic_shapes=varying,
                opset_version=20,
                optimize=False,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise CorefnnError(f"torch can't export the network's stage {stage!r} to ONNX: {cause}") from error
    assert program is not None
    model = program.model_proto
    _point_into(model.graph, stage, weights)
    _drop_notes(model.graph)
    return model.SerializeToString()


def _point_into(graph: Any, stage: str, weights: bytes) -> None:
    """Replace each tensor's data by its place in the safetensors file. Fetched ones are left for the loader to give."""
    from onnx import TensorProto, helper

    start = _HEADER_LENGTH_BYTES + int(np.frombuffer(weights[:_HEADER_LENGTH_BYTES], "<u8")[0])
    header = json.loads(weights[_HEADER_LENGTH_BYTES:start])
    adapters = []
    for tensor in graph.initializer:
        local, name = tensor.name, f"{stage}.{tensor.name}"
        if name in header:
            first, end = header[name]["data_offsets"]
            place = {"location": checkpoint.WEIGHTS, "offset": start + first, "length": end - first}
        elif name.endswith((".int8", ".scale")):
            place = {"location": "fetched"}
        else:
            continue
        if header.get(name, {}).get("dtype") == "F16":
            tensor.data_type = TensorProto.FLOAT16
            adapters.append(helper.make_node("Cast", [name], [local], to=TensorProto.FLOAT))
        else:
            for node in graph.node:
                node.input[:] = [name if own == local else own for own in node.input]
        tensor.name, tensor.data_location = name, TensorProto.EXTERNAL
        tensor.ClearField("raw_data")
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
    nodes = [*adapters, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)


def _drop_notes(graph: Any) -> None:
    """The exporter notes each node's line of source, with the paths of the machine that ran it."""
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer, *graph.value_info):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
