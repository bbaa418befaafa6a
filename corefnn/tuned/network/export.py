"""Writes a network as ONNX graphs in int8. They point into the checkpoint's weights, which so are stored once."""

import copy

import onnx
from safetensors import safe_open
from safetensors.numpy import save as serialize
from torch import nn
from transformers import AttentionInterface, PreTrainedModel
from transformers.models.bert.modeling_bert import eager_attention_forward

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.tuned import int8
from corefnn.tuned.network import Network, graphs, saving
from corefnn.tuned.network.quantized import quantized_modules, smoothings, stand_ins
from corefnn.tuned.storage import PRETRAINED_WEIGHTS, SHORT_ENCODER, STAGES, Contents, Stored, layout, pretrained_folder

_SEE_WHOLE_WINDOW = ("bert", "roberta", "xlm-roberta")


def exported(network: Network, parent: Stored | None = None) -> Contents:
    """The network's checkpoint. Tracing is slow and needs an extra, so the graphs of its ``parent`` are reused."""
    network = copy.deepcopy(network).float().cpu().eval()
    network.encoder.fuse_attention(False)
    tensors, modules, smoothing = saving.arrays(network, half=True), _in_int8(network, parent), smoothings(network)
    tensors |= {f"{name}.smoothing": own for name, own in smoothing.items()}
    if network.design.encoder.tuning == "full":
        table = network.encoder.model.get_input_embeddings()
        for name, module in modules.items():
            del tensors[f"{name}.weight"]
            bits = network.design.encoder.embedding_bits if module is table else 8
            tensors |= int8.quantize(name, module.get_parameter("weight").detach().numpy(), smoothing.get(name), bits)
    weights = serialize(tensors)

    reusable = _reusable_graphs(network, weights, parent) if parent and parent.is_exported else {}
    files = {}
    stages = list(reversed(STAGES))  # a scorer is the likeliest to fail, and the encoder the slowest to trace
    if SHORT_ENCODER in reusable or ("encoder" not in reusable and network.design.encoder.tuning == "full"):
        stages.append(SHORT_ENCODER)
    for stage in stages:
        if stage in reusable:
            graph = graphs.pointing_into(reusable[stage], weights)
        elif graphs.module_of(stage) == "encoder":
            graph = _encoder_graph(network, stage, modules, weights)
        else:
            graph = graphs.pointing_into(graphs.without_weights(graphs.traced(network, stage), stage, weights), weights)
            graphs.check(network, stage, graph, weights, {})
        files[f"{stage}.onnx"] = graph
    contents = saving.pack(network, weights, files)
    if network.design.encoder.is_fetched:
        contents.config["fetched"] = _names_on_hub(network, list(modules))
    return contents


def completed(stored: Stored) -> Contents:
    """An exported checkpoint with the same weights, and the graph for short windows that format version 2 lacks."""
    contents = stored.contents()
    if stored.design.encoder.tuning == "full" and SHORT_ENCODER not in stored.graphs:
        network = saving.load(stored)
        graph = _encoder_graph(network, SHORT_ENCODER, _in_int8(network, stored), contents.weights)
        contents.files[f"{SHORT_ENCODER}.onnx"] = graph
        contents.config["format_version"] = checkpoint.FORMAT_VERSION
    return contents


def _in_int8(network: Network, parent: Stored | None) -> dict[str, nn.Module]:
    """Some graphs read the table of positions as floats, and can be reused only if it stays so."""
    modules = quantized_modules(network)
    if not (parent and parent.is_exported) or network.design.encoder.rounded:
        return modules
    names = {tensor.name for tensor in onnx.load_model_from_string(parent.read("encoder.onnx")).graph.initializer}
    return {name: own for name, own in modules.items() if isinstance(own, nn.Linear) or f"{name}.int8" in names}


def _reusable_graphs(network: Network, weights: bytes, parent: Stored) -> dict[str, onnx.ModelProto]:
    """A graph holds no learnt value, so it serves any stage with the same code and tensors of the same shapes."""
    layouts = layout(weights), layout(parent.read(checkpoint.WEIGHTS))

    def has_same_tensors(stage: str) -> bool:
        ours, theirs = (
            {name: (entry["dtype"], entry["shape"]) for name, entry in own.items() if name.startswith(f"{stage}.")}
            for own in layouts
        )
        return ours == theirs

    design, is_built_in = network.design, type(network.fine.scorer).__module__.startswith("corefnn.")
    has_same_code = {
        "encoder": design.encoder.pretrained == parent.design.encoder.pretrained,
        "fine": is_built_in and design.scorer == parent.design.scorer,
    }
    return {
        stage: onnx.load_model_from_string(parent.read(f"{stage}.onnx"))
        for stage in parent.graphs
        if has_same_code.get(graphs.module_of(stage), True) and has_same_tensors(graphs.module_of(stage))
    }


def _encoder_graph(network: Network, stage: str, modules: dict[str, nn.Module], weights: bytes) -> bytes:
    """Leaves the network's encoder fit only for tracing."""
    _drop_mask(network.encoder.model)
    for name, module in stand_ins(modules, by_row=stage == SHORT_ENCODER).items():
        network.set_submodule(name, module)
    graph = graphs.pointing_into(graphs.without_weights(graphs.traced(network, stage), "encoder", weights), weights)
    is_merged = network.design.encoder.tuning == "lora"
    buffers = network.encoder.named_buffers(prefix="encoder")
    blanks = {name: own.numpy() for name, own in buffers if is_merged and name.endswith((".int8", ".scale"))}
    graphs.check(network, stage, graph, weights, blanks)
    return graph


def _drop_mask(model: PreTrainedModel) -> None:
    """No window is padded. Transformers makes no mask for an attention that it doesn't know."""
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
