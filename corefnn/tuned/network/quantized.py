"""Which layers run in int8, how their inputs are smoothed, and the modules that stand in for them in an export."""

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.document import Document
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


@torch.no_grad()
def smoothings(network: Network) -> dict[str, np.ndarray]:
    """From the largest value that each input of each linear layer takes on a sample."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = {name: module for name, module in quantized_modules(network).items() if isinstance(module, nn.Linear)}
    subwords = network.vocabulary.encode(passage_of(with_tokens(Document("", _SAMPLE)), own_spacing=True))
    window = network.vocabulary.windows(subwords, network.design.encoder.window, 0)[0]
    hooks = [linear.register_forward_pre_hook(note) for linear in linears.values()]
    network.encoder(torch.from_numpy(window.ids[None]), torch.from_numpy(window.shapes[None]))
    for hook in hooks:
        hook.remove()
    return {name: ((peaks[linear] / 1.5).clamp(min=1) ** 0.65).numpy() for name, linear in linears.items()}


def stand_in(module: nn.Module, smoothing: np.ndarray | None) -> nn.Module:
    """Its int8 tensors have only their names and shapes: a graph gets their values as it loads."""
    return _Embedding(module) if smoothing is None else _Linear(module, smoothing)  # type: ignore[arg-type]


class _Embedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.int8 = nn.Buffer(torch.zeros_like(table.weight, dtype=torch.int8))
        self.scale = nn.Buffer(torch.ones(table.num_embeddings))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.int8).float() * self.scale[ids][..., None]


class _Linear(nn.Module):
    def __init__(self, linear: nn.Linear, smoothing: np.ndarray) -> None:
        super().__init__()
        self.int8 = nn.Buffer(torch.zeros(linear.in_features, linear.out_features, dtype=torch.int8))
        self.scale, self.bias = nn.Buffer(torch.ones(linear.out_features)), linear.bias
        self.smoothing = nn.Buffer(torch.from_numpy(smoothing))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs * self.smoothing.reciprocal(), self.int8, self.scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scale)),
            version=1,
        )
