"""Runs an exported checkpoint on a CPU, in int8, without torch."""

import os
from collections.abc import Sequence

import numpy as np
import onnxruntime

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.tuned import int8
from corefnn.tuned.storage import STAGES, Stored
from corefnn.tuned.subwords import Window

_ERRORS_ONLY = 3
_SLOW_FUSIONS = ["SkipLayerNormFusion"]
"""On a CPU this kernel takes several times as long as the two that it replaces."""


class OnnxRuntime:
    on_gpu = False

    def __init__(self, stored: Stored) -> None:
        self.design, self.vocabulary = stored.design, stored.vocabulary
        weights = np.frombuffer(stored.read(checkpoint.WEIGHTS), np.uint8)
        self._sessions = {stage: _session(stored, stage, weights) for stage in STAGES}
        self._inputs = {stage: [own.name for own in session.get_inputs()] for stage, session in self._sessions.items()}

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        # int8 scales by the largest value that it is given, so a window's result is its own only if it runs alone.
        return np.concatenate(
            [self.run("encoder", ids[None], shapes[None])[0][0, kept] for ids, shapes, kept in windows]
        )

    def run(self, stage: str, *inputs: np.ndarray) -> Sequence[np.ndarray]:
        return self._sessions[stage].run(None, dict(zip(self._inputs[stage], inputs, strict=True)))


def _session(stored: Stored, stage: str, weights: np.ndarray) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ERRORS_ONLY
    options.intra_op_num_threads = _threads() if stage == "encoder" else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The graphs point into the weights' file, and get the bytes that were checked.
    options.add_external_initializers_from_files_in_memory([checkpoint.WEIGHTS], [weights], [len(weights)])
    fetched = _fetched_encoder(stored) if stage == "encoder" and stored.design.encoder.tuning == "lora" else {}
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in fetched.values()]
    options.add_external_initializers(list(fetched), values)
    graph = stored.read(f"{stage}.onnx")
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOW_FUSIONS)
    except Exception as error:  # its errors have no base class
        raise CorefnnError(f"{stored.folder / stage}.onnx: can't be run: {' '.join(str(error).split())}") from error


def _threads() -> int:
    """ONNX Runtime doesn't read the variable that bounds every other library. 0 is one per core."""
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(setting) if setting.isdecimal() else 0


def _fetched_encoder(stored: Stored) -> dict[str, np.ndarray]:
    """The pretrained encoder's large tensors, with our adapters added, in int8."""
    ours = stored.tensors()
    quantized: dict[str, np.ndarray] = {}
    for module, weight in stored.frozen_matrices():
        quantized |= int8.quantize(module, int8.adapted(module, weight, ours), ours.get(f"{module}.smoothing"))
    return quantized
