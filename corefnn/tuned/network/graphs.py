"""Traces one stage of a network as an ONNX graph, points it into the checkpoint's weights, and checks it."""

import logging
import warnings

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from torch import Tensor

from corefnn import checkpoint
from corefnn.errors import CorefnnError, import_extra
from corefnn.tuned.features import COARSE_LEVELS, PAIR_LEVELS, SPEAKER_LEVELS
from corefnn.tuned.network import Network
from corefnn.tuned.onnx_runtime import READS_CONTEXT, open_session
from corefnn.tuned.storage import SHORT_ENCODER, layout

_TRACED_SIZES = {"B": 6, "L": 12, "T": 89, "M": 7, "A": 5, "K": 3, "Q": 4}
_CHECKED_SIZES = (
    {"B": 4, "L": 15, "T": 130, "M": 19, "A": 11, "K": 6, "Q": 9},
    {"B": 1, "L": 3, "T": 2, "M": 2, "A": 1, "K": 1, "Q": 1},
)
_TOLERANCE = 0.05
"""Of an output's mean size. A graph reads most weights in 16 bits."""


def module_of(stage: str) -> str:
    return "encoder" if stage == SHORT_ENCODER else stage


def traced(network: Network, stage: str) -> onnx.ModelProto:
    import_extra("onnxscript", "export")
    inputs = _example_inputs(network, _TRACED_SIZES | {"T": 2 * network.design.widest_mention + 9})[stage]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Unoptimized, so that weights keep their names. ONNX Runtime optimizes as it loads.
            program = torch.onnx.export(
                network.get_submodule(module_of(stage)),
                tuple(tensor for tensor, _ in inputs),
                input_names=[f"input_{place}" for place in range(len(inputs))],
                dynamic_shapes=[{place: axis for place, axis in enumerate(axes) if axis != "."} for _, axes in inputs],
                opset_version=20,
                optimize=False,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise _refusal(network, stage, error.__cause__ or error) from error
    assert program is not None
    graph = (model := program.model_proto).graph
    # The exporter notes each node's line of source, with the paths of the machine that ran it.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer, *graph.value_info):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    if stage == "fine" and network.fine.reads_context:
        model.metadata_props.add(key=READS_CONTEXT, value="true")
    return model


def without_weights(model: onnx.ModelProto, stage: str, weights: bytes) -> onnx.ModelProto:
    """Give a traced graph's tensors their names in the checkpoint, and drop their data."""
    graph, stored, casts = model.graph, layout(weights), []
    for tensor in graph.initializer:
        local, name = tensor.name, f"{stage}.{tensor.name}"
        if name not in stored and not (stage == "encoder" and name.endswith((".int8", ".scale"))):
            continue
        if stored.get(name, {}).get("dtype") == "F16":
            tensor.data_type = TensorProto.FLOAT16
            casts.append(helper.make_node("Cast", [name], [local], to=TensorProto.FLOAT))
        else:
            for node in graph.node:
                node.input[:] = [name if own == local else own for own in node.input]
        tensor.name, tensor.data_location = name, TensorProto.EXTERNAL
        tensor.ClearField("raw_data")
    nodes = [*casts, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
    return model


def pointing_into(model: onnx.ModelProto, weights: bytes) -> bytes:
    """The graph's file, with each tensor's place in ``weights``. The loader gives those that aren't there."""
    stored = layout(weights)
    for tensor in model.graph.initializer:
        if tensor.data_location == TensorProto.EXTERNAL:
            tensor.ClearField("external_data")
            tensor.external_data.add(key="location", value=checkpoint.WEIGHTS if tensor.name in stored else "fetched")
            for key in ("offset", "length") if tensor.name in stored else ():
                tensor.external_data.add(key=key, value=str(stored[tensor.name][key]))
    return model.SerializeToString()


@torch.no_grad()
def check(network: Network, stage: str, graph: bytes, weights: bytes, fetched: dict[str, np.ndarray]) -> None:
    """Refuse a graph that fails, or differs from torch, at other sizes than the one that it was traced at."""
    for sizes in _CHECKED_SIZES:
        inputs = [tensor for tensor, _ in _example_inputs(network, sizes)[stage]]
        try:
            session = open_session(graph, weights, fetched)
            found = session.run(None, {f"input_{place}": tensor.numpy() for place, tensor in enumerate(inputs)})
        except Exception as error:  # its errors have no base class
            raise _refusal(network, stage, "its graph doesn't run on inputs of another size") from error
        if module_of(stage) == "encoder":  # its int8 layers have no torch counterpart
            return
        outputs = network.get_submodule(stage)(*inputs)
        expected = [own.numpy() for own in (outputs if isinstance(outputs, tuple) else [outputs]) if own is not None]
        for ours, theirs in zip(found, expected, strict=True):
            if ours.shape != theirs.shape or np.abs(ours - theirs).mean() > _TOLERANCE * (np.abs(theirs).mean() + 0.1):
                raise _refusal(network, stage, "its graph gives other scores than torch does")


def _refusal(network: Network, stage: str, cause: object) -> CorefnnError:
    part = f"scorer {network.design.scorer['name']!r}" if stage == "fine" else f"network's stage {stage!r}"
    return CorefnnError(f"the {part} can't be exported to ONNX: {str(cause).strip().splitlines()[0]}")


def _example_inputs(network: Network, sizes: dict[str, int]) -> dict[str, list[tuple[Tensor, str]]]:
    """Each stage's random inputs, with a letter for each axis that varies and a dot for each that doesn't."""
    generator, width = torch.Generator().manual_seed(0), network.design.width

    def shape(axes: str, fixed: int) -> list[int]:
        return [sizes.get(axis, fixed) for axis in axes]

    def numbers(axes: str, fixed: int = 0) -> tuple[Tensor, str]:
        return torch.randn(shape(axes, fixed), generator=generator), axes

    def indices(axes: str, below: int) -> tuple[Tensor, str]:
        return torch.randint(below, shape(axes, 1), generator=generator), axes

    def codes(axes: str, levels: dict[str, int]) -> tuple[Tensor, str]:
        firsts = torch.tensor([0, *levels.values()]).cumsum(0)[:-1]
        return (firsts + torch.randint(2, shape(axes, len(levels)), generator=generator)).to(torch.int16), axes

    scheme, mentions, count = indices(".", 1), numbers("M.", width), sizes["M"]
    start = indices("M", sizes["T"] - 1)[0]
    return {
        "encoder": [indices(".L", 5), indices(".L", 2)],
        SHORT_ENCODER: [indices("BL", 5), indices("BL", 2)],
        "words": [numbers("T.", 2 * network.encoder.width), indices("T", 2)],
        "spans": [numbers("T.", width), scheme],
        "mentions": [numbers("T.", width), (start, "M"), (start + 2, "M"), scheme],
        "coarse": [mentions, indices("A", count), codes("AM.", COARSE_LEVELS)],
        "fine": [mentions, numbers("M"), indices("A", count), indices("AK", count), codes("AK.", PAIR_LEVELS)],
        "speakers": [numbers("Q.", 2 * width), mentions, indices("QK", count), codes("QK.", SPEAKER_LEVELS)],
    }
