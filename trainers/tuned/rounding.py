"""Rounds a frozen encoder to about four bits a weight, so that a checkpoint can hold it.

Linear layers follow Frantar et al.'s GPTQ: the columns are rounded one by one, and those still to come make up for
each one's error on a sample of text.
"""

import math
from collections.abc import Iterable

import torch
from safetensors.numpy import save as serialize
from torch import Tensor, nn

from corefnn.tuned import int8, rounded
from corefnn.tuned.network import Network
from corefnn.tuned.network.quantized import quantized_modules
from corefnn.tuned.passage import Passage
from corefnn.tuned.rounded import LEVELS, Block

_SAMPLE_SUBWORDS = 20_000
_COMMON_SHARE = 0.25
"""Of the vocabulary, which lists the common subwords first. These get 16 levels, and the rest 6."""
_LINEAR_GROUP, _EMBEDDING_GROUP = 64, 256
_CLIPS = (1.0, 0.94, 0.88, 0.82, 0.76, 0.68, 0.6, 0.52)
_DAMPING = 0.01
_COLUMNS_AT_ONCE = 128


@torch.no_grad()
def round_encoder(network: Network, sample: Iterable[Passage]) -> None:
    """Replace the encoder's matrices by rounded ones, and keep the files that store those."""
    modules, moments = quantized_modules(network), _second_moments(network, sample)
    files: dict[str, dict] = {name: {} for name in rounded.FILES}
    for name, module in modules.items():
        weight = module.get_parameter("weight")
        if isinstance(module, nn.Linear):
            file, blocks = rounded.LAYERS, [round_linear(weight, moments.pop(module))]
        elif module is network.encoder.model.get_input_embeddings():
            common = math.ceil(_COMMON_SHARE * len(weight))
            file, blocks = rounded.EMBEDDINGS, [round_table(weight[:common], 2), round_table(weight[common:], 3)]
        else:
            file, blocks = rounded.EMBEDDINGS, [round_table(weight, 1)]
        weight.copy_(torch.cat([torch.from_numpy(block.expanded()) for block in blocks]))
        files[file] |= rounded.as_tensors(name, blocks)
    network.encoder.rounded_files = {name: serialize(tensors) for name, tensors in files.items()}


@torch.no_grad()
def round_embeddings(network: Network) -> None:
    """To the design's ``embedding_bits``, as an export will. They are frozen, so the layers learn around the errors."""
    weight = network.encoder.model.get_input_embeddings().get_parameter("weight")
    tensors = int8.quantize("encoder.table", weight.float().cpu().numpy(), None, network.design.encoder.embedding_bits)
    weight.copy_(torch.from_numpy(int8.restore(tensors)["encoder.table.weight"]))


def _second_moments(network: Network, sample: Iterable[Passage]) -> dict[nn.Module, Tensor]:
    """For each linear layer, the ``[in, in]`` sum of its inputs' outer products."""
    linears = [module for module in quantized_modules(network).values() if isinstance(module, nn.Linear)]
    moments: dict[nn.Module, Tensor] = {own: torch.zeros(own.in_features, own.in_features) for own in linears}

    def note(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        moments[linear].addmm_(rows.T, rows)

    hooks = [linear.register_forward_pre_hook(note) for linear in linears]
    vocabulary, seen = network.vocabulary, 0
    for passage in sample:
        window = vocabulary.windows(vocabulary.encode(passage), network.design.encoder.window, 0)[0]
        network.encoder(torch.from_numpy(window.ids[None]), torch.from_numpy(window.shapes[None]))
        if (seen := seen + len(window.ids)) >= _SAMPLE_SUBWORDS:
            break
    for hook in hooks:
        hook.remove()
    return moments


def round_table(weight: Tensor, per_byte: int) -> Block:  # [rows, columns]
    """Each weight goes to its nearest level."""
    centre, spread = weight.mean(0), weight.std(0, correction=0).clamp(min=1e-8)
    scaled = (weight - centre) / spread
    step, low = _grid(scaled, _EMBEDDING_GROUP, LEVELS[per_byte])
    levels = _nearest(scaled.view(*step.shape, -1), step[..., None], low[..., None], LEVELS[per_byte])
    return _block(levels.flatten(1), per_byte, step, low, spread, centre)


def round_linear(weight: Tensor, moments: Tensor) -> Block:  # [out, in], [in, in]
    """To 16 levels, which least change the layer's outputs for inputs with these second moments."""
    # Columns whose inputs are large get finer levels, as in Lin et al.'s AWQ.
    spread = (moments.diag() / moments.diag().median()).clamp(min=0.1) ** -0.2
    scaled, moments = weight / spread, (moments * spread * spread[:, None]).double()
    step, low = _grid(scaled, _LINEAR_GROUP, LEVELS[2])

    order = moments.diag().argsort(descending=True, stable=True)
    groups = (order // (len(order) // step.shape[1])).tolist()
    moments = moments[order][:, order] + _DAMPING * moments.diag().median() * torch.eye(len(order))
    feedback = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(moments)), upper=True).float()

    columns = scaled.T[order].contiguous()  # [in, out]
    levels, errors = torch.empty_like(columns), torch.empty_like(columns)
    for first in range(0, len(order), _COLUMNS_AT_ONCE):
        end = min(first + _COLUMNS_AT_ONCE, len(order))
        for column in range(first, end):
            own_step, own_low = step[:, groups[column]], low[:, groups[column]]
            wanted = columns[column] - feedback[first:column, column] @ errors[first:column]
            levels[column] = _nearest(wanted, own_step, own_low, LEVELS[2])
            errors[column] = (wanted - levels[column] * own_step - own_low) / feedback[column, column]
        columns[end:] -= feedback[first:end, end:].T @ errors[first:end]
    return _block(levels[order.argsort()].T, 2, step, low, spread, torch.zeros_like(spread))


def _grid(weight: Tensor, group: int, count: int) -> tuple[Tensor, Tensor]:  # [rows, columns] -> [rows, groups] each
    """Each group's step and lowest level, in 16 bits, clipped for the least squared error."""
    grouped = weight.view(len(weight), -1, math.gcd(weight.shape[1], group))
    least, most = grouped.aminmax(dim=2, keepdim=True)
    grids, errors = [], []
    for clip in _CLIPS:
        step = (clip * (most - least) / (count - 1)).clamp(min=1e-6).half().float()
        low = ((most + least - step * (count - 1)) / 2).half().float()
        grids.append(torch.cat([step, low], 2))
        errors.append((_nearest(grouped, step, low, count).mul_(step).add_(low).sub_(grouped)).square_().sum(2))
    best = torch.stack(grids).take_along_dim(torch.stack(errors).argmin(0)[None, ..., None], 0)[0]
    return best[..., 0], best[..., 1]


def _nearest(weight: Tensor, step: Tensor, low: Tensor, count: int) -> Tensor:
    return (weight - low).div_(step).round_().clamp_(0, count - 1)


def _block(levels: Tensor, per_byte: int, step: Tensor, low: Tensor, spread: Tensor, centre: Tensor) -> Block:
    grid = (own.numpy() for own in (step.half(), low.half(), spread, centre))
    return Block(rounded.packed(levels.numpy(), per_byte), *grid)
