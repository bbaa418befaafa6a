"""Quantizes a transformer's linear layers for a CPU, where ONNX Runtime multiplies them."""

import copy

import numpy as np
import torch
from torch import Tensor, nn

from corefnn.support.pretrained import smoothing_factors

# Seven bits, because a CPU without VNNI adds two products in sixteen, which eight would overflow.
_INPUT_STEPS = 127
_LEAST_SCALE = 6.1e-5
_ERRORS_ONLY = 3


def quantize(model: nn.Module, sample_ids: Tensor) -> nn.Module:
    """An int8 copy, smoothed by what its layers see of the sample."""
    model = copy.deepcopy(model)
    linears = {name: module for name, module in model.named_modules() if isinstance(module, nn.Linear)}
    for name, smoothing in smoothing_factors(linears, lambda: model(input_ids=sample_ids)).items():
        model.set_submodule(name, OnnxLinear(linears[name], smoothing))
    return model


class OnnxLinear(nn.Module):
    """Weights have a scale for each output, and an input gets one scale from its own range.

    Saved checkpoints were trained on exactly this rounding, which is FBGEMM's. The tuned engine's moves a few links.
    """

    def __init__(self, linear: nn.Linear, smoothing: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach() * smoothing  # [out, in]
        scale = (weight.abs().amax(1) / 127.5).clamp(min=torch.finfo(torch.float32).eps)
        levels = (weight * (1 / scale)[:, None]).round().clamp(-128, 127).to(torch.int8)
        self.bias = torch.zeros_like(scale) if linear.bias is None else linear.bias.detach()
        self.shrink, self.scale, self.product = 1 / smoothing, scale, _OnnxProduct(levels.T.numpy())

    def forward(self, inputs: Tensor) -> Tensor:  # [..., in] -> [..., out]
        inputs = inputs.float() * self.shrink
        bounds = inputs.aminmax()
        least, most = min(float(bounds.min), 0.0), max(float(bounds.max), 0.0)
        scale = np.float32(max((most - least) / _INPUT_STEPS, _LEAST_SCALE))
        zero = round(-least / float(scale))
        torch.add(inputs.new_tensor(zero), inputs, alpha=float(1 / scale), out=inputs)
        sums = torch.from_numpy(self.product(inputs.numpy(), zero))
        return torch.addcmul(self.bias, sums, self.scale * float(scale), out=sums)


class _OnnxProduct:
    """Rounds its input to bytes, and multiplies those, less their zero, by int8 weights."""

    def __init__(self, weight: np.ndarray) -> None:  # [in, out]
        import onnx  # here, since every checkpoint's loading imports this module
        import onnxruntime

        make, types = onnx.helper, onnx.TensorProto
        constants = {"weight": weight, "one": np.ones((), np.float32)}
        inputs = {"steps": types.FLOAT, "zero": types.UINT8}
        operands = ["bytes", "weight", "one", "one", "zero"]
        graph = make.make_graph(
            [
                make.make_node("QuantizeLinear", ["steps", "one"], ["bytes"]),
                make.make_node("MatMulIntegerToFloat", operands, ["sums"], domain="com.microsoft"),
            ],
            "product",
            [make.make_tensor_value_info(name, type, None) for name, type in inputs.items()],
            [make.make_tensor_value_info("sums", types.FLOAT, None)],
            [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()],
        )
        versions = [make.make_opsetid("", 17), make.make_opsetid("com.microsoft", 1)]
        model = make.make_model(graph, opset_imports=versions, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = _ERRORS_ONLY, torch.get_num_threads()
        # Every layer has a session, so none may keep memory or a core between its turns.
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def __call__(self, steps: np.ndarray, zero: int) -> np.ndarray:
        return self._session.run(None, {"steps": steps, "zero": np.array(zero, np.uint8)})[0]
