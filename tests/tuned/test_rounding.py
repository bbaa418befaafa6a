import numpy as np
import pytest
import torch

from corefnn.trainers.tuned import rounding
from corefnn.tuned import rounded


@pytest.mark.parametrize("per_byte", rounded.LEVELS)
def test_packed_levels_expand_to_themselves(per_byte):
    levels = np.random.default_rng(0).integers(rounded.LEVELS[per_byte], size=(5, 16))
    ones, zeros = np.ones((5, 2), np.float16), np.zeros((5, 2), np.float16)
    block = rounded.Block(rounded.packed(levels, per_byte), ones, zeros, np.ones(16), np.zeros(16))
    assert block.levels.shape == (5, -(-16 // per_byte))
    assert (block.expanded() == levels).all()


@pytest.mark.parametrize(("per_byte", "most"), [(1, 0.01), (2, 0.12), (3, 0.27)])
def test_a_table_is_rounded_closely_whatever_its_columns_hold(per_byte, most):
    torch.manual_seed(0)
    spread = torch.rand(256) + 0.1
    table = torch.randn(300, 256) * spread + 5 * torch.randn(256)
    error = (torch.from_numpy(rounding.round_table(table, per_byte).expanded()) - table) / spread
    assert error.square().mean().sqrt() < most


def test_a_layer_is_rounded_for_its_outputs():
    torch.manual_seed(0)
    weight, inputs = torch.randn(40, 192), torch.randn(2000, 48) @ torch.randn(48, 192) + torch.randn(2000, 192)
    inputs[:, 7] *= 30
    for_outputs, for_weights = (
        ((torch.from_numpy(rounding.round_linear(weight, moments).expanded()) - weight) @ inputs.T).norm()
        for moments in (inputs.T @ inputs, torch.eye(192))
    )
    assert for_outputs < 0.4 * for_weights
