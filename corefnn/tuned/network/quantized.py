"""Which layers run in int8, how their inputs are smoothed, and the modules that stand in for them in an export."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.document import Document
from corefnn.support.pretrained import smoothing_factors
from corefnn.tuned.network import Network
from corefnn.tuned.passage import passage_of, with_tokens

_SAMPLE = """Harbour notes

The night ferry from Oban docked at 7:45, an hour late (again). Its master, Mrs. Okafor, told the BBC why.
"My crew couldn't find their charts," she said, "and I wasn't sailing without them!" Do you believe her?
so we asked the company - CalMac Ltd. - and they sent 3 pages of excuses; see section 2.1 of www.example.org"""


def quantized_modules(network: Network) -> dict[str, nn.Module]:
    """The encoder's linear layers, each with its adapter if it has one, and its tables of subwords and places."""
    table = network.encoder.model.get_input_embeddings()
    return {
        name.removesuffix(".base_layer"): module
        for name, module in network.encoder.named_modules(prefix="encoder")
        if module is table
        or (type(module) is nn.Embedding and name.endswith(".position_embeddings"))
        or (isinstance(module, nn.Linear) and ".lora_" not in name)
    }


def smoothings(network: Network) -> dict[str, np.ndarray]:
    """For each linear layer's inputs, from a sample of text."""
    linears = {name: module for name, module in quantized_modules(network).items() if isinstance(module, nn.Linear)}
    subwords = network.vocabulary.encode(passage_of(with_tokens(Document("", _SAMPLE)), own_spacing=True))
    window = network.vocabulary.windows(subwords, network.design.encoder.window, 0)[0]
    run_sample = partial(network.encoder, torch.from_numpy(window.ids[None]), torch.from_numpy(window.shapes[None]))
    return {name: own.numpy() for name, own in smoothing_factors(linears, run_sample).items()}


def stand_ins(modules: dict[str, nn.Module], *, by_row: bool) -> dict[str, nn.Module]:
    """Their tensors have only their names and shapes: a graph gets their values as it loads."""
    linear = partial(_RowLinear, rounding=_RowRounding()) if by_row else _Linear
    return {name: linear(own) if isinstance(own, nn.Linear) else _Embedding(own) for name, own in modules.items()}


class _Embedding(nn.Module):
    def __init__(self, table: nn.Module) -> None:
        super().__init__()
        self.int8 = nn.Buffer(torch.zeros_like(table.get_parameter("weight"), dtype=torch.int8))
        self.scale = nn.Buffer(torch.ones(len(self.int8)))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.int8).float() * self.scale[ids][..., None]


class _Linear(nn.Module):
    """Rounds its whole input with one scale, which is fastest, but lets each row change the others' results."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.int8 = nn.Buffer(torch.zeros(linear.in_features, linear.out_features, dtype=torch.int8))
        self.scale, self.bias = nn.Buffer(torch.ones(linear.out_features)), linear.bias
        self.smoothing = nn.Buffer(torch.ones(linear.in_features))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs * self.smoothing.reciprocal(), self.int8, self.scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )


class _RowRounding:
    """Layers that read the same input, as queries, keys and values do, have one smoothing and share its rounding."""

    def __init__(self) -> None:
        self._rounded: dict[Tensor, tuple[Tensor, Tensor]] = {}

    def __call__(self, inputs: Tensor, smoothing: Tensor) -> tuple[Tensor, Tensor]:
        """The ``[..., in]`` levels of each row over its peak, and the ``[..., 1]`` peaks."""
        if inputs not in self._rounded:
            rows = inputs * smoothing.reciprocal()
            peaks = rows.abs().amax(-1, keepdim=True) + 1e-6
            levels = torch.onnx.ops.symbolic(
                "QuantizeLinear", (rows / peaks, *_unit_grid()), dtype=torch.uint8, shape=rows.shape
            )
            self._rounded[inputs] = levels, peaks
        return self._rounded[inputs]


class _RowLinear(_Linear):
    """Rounds each row with its own scale, so that windows can share a batch."""

    def __init__(self, linear: nn.Linear, rounding: _RowRounding) -> None:
        super().__init__(linear)
        self.rounding = rounding

    def forward(self, inputs: Tensor) -> Tensor:
        (levels, peaks), (step, zero) = self.rounding(inputs, self.smoothing), _unit_grid()
        outputs = peaks * torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (levels, self.int8, step, self.scale, zero),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )
        return outputs if self.bias is None else outputs + self.bias


def _unit_grid() -> tuple[Tensor, Tensor]:
    """The step and the level of zero, for numbers from -1 to 1. The fast kernels take unsigned inputs."""
    return torch.full((), 1 / 127), torch.full((), 128, dtype=torch.uint8)
