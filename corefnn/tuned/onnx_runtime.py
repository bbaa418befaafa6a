"""Runs an exported checkpoint on a CPU, in int8, without torch."""

import ctypes
import os
import weakref
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
import onnxruntime

from corefnn import checkpoint
from corefnn.errors import CorefnnError
from corefnn.support.batching import by_budget
from corefnn.tuned import int8
from corefnn.tuned.merging import merged_encoder
from corefnn.tuned.runtime import Block
from corefnn.tuned.storage import SHORT_ENCODER, STAGES, Stored
from corefnn.tuned.subwords import Window

READS_CONTEXT = "scorer_reads_context"
"""A key of the metadata of the graph ``fine``."""
_BATCH_WORDS = 1000
_SHORT_WINDOW = 40
"""In subwords. Shorter windows gain more from sharing a pass over the weights than a scale for each row costs."""
_SUBWORDS_AT_ONCE = 128
_ALIGNMENT = 16
_FATAL_ONLY = 4
_SLOW_FUSIONS = ["SkipLayerNormFusion"]
"""On a CPU this kernel takes several times as long as the two that it replaces."""
_THREADED: weakref.WeakSet[onnxruntime.InferenceSession] = weakref.WeakSet()


def _never_free_inherited_sessions() -> None:
    """A forked child has none of a session's threads, and freeing the session would wait for them forever."""
    for session in _THREADED:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_free_inherited_sessions)


class OnnxRuntime:
    on_gpu = False
    pairs_at_once = 50_000

    def __init__(self, stored: Stored) -> None:
        self.design, self.vocabulary = stored.design, stored.vocabulary
        weights = stored.read(checkpoint.WEIGHTS)
        has_adapters = stored.design.encoder.tuning == "lora"
        given = merged_encoder(stored) if has_adapters else int8.without_overflow(stored.tensors())
        encoders = ["encoder", SHORT_ENCODER] if SHORT_ENCODER in stored.graphs else ["encoder"]
        self._sessions = {stage: _session(stored, stage, weights, given, _threads()) for stage in encoders}
        _THREADED.update(self._sessions.values())
        self._sessions |= {stage: _session(stored, stage, weights, {}, 1) for stage in STAGES if stage != "encoder"}
        self._inputs = {stage: [own.name for own in session.get_inputs()] for stage, session in self._sessions.items()}
        self.scorer_reads_context = READS_CONTEXT in self._sessions["fine"].get_modelmeta().custom_metadata_map
        # The other stages work out each row alike, to the last bit, provided that all rows are aligned alike.
        self.unbatched = frozenset(
            ["spans", "speakers", *(["fine"] if self.design.scorer["name"] != "product" else [])]
        )
        self.batch_words = 1 if self.design.width % _ALIGNMENT else _BATCH_WORDS

    def encode(self, windows: Sequence[Window]) -> np.ndarray:
        states: dict[int, np.ndarray] = {}
        for stage, numbers in self._encoder_calls([len(window[0]) for window in windows]):
            ids, shapes, _ = zip(*(windows[number] for number in numbers), strict=True)
            states.update(zip(numbers, self._call(stage, np.array(ids), np.array(shapes))[0], strict=True))
        return np.concatenate([states[number][kept] for number, (_, _, kept) in enumerate(windows)])

    def _encoder_calls(self, lengths: list[int]) -> Iterator[tuple[str, list[int]]]:
        """The graph that a window takes depends on its length alone, and neither lets it affect another window."""
        for length, numbers in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__):
            is_short = length <= _SHORT_WINDOW and SHORT_ENCODER in self._sessions
            for own in by_budget(numbers, lengths.__getitem__, _SUBWORDS_AT_ONCE if is_short else 1):
                yield SHORT_ENCODER if is_short else "encoder", own

    def run(self, stage: str, calls: Sequence[Sequence[np.ndarray]]) -> list[np.ndarray]:
        return [_concatenated(column) for column in zip(*(self._call(stage, *own) for own in calls), strict=True)]

    def score_coarse(
        self, vectors: np.ndarray, blocks: Sequence[Block], anaphors: np.ndarray, pools: np.ndarray, codes: np.ndarray
    ) -> np.ndarray:
        calls = [
            (self.take(vectors, pool), np.searchsorted(pool, own), own_codes[: len(own), : len(pool)])
            for (own, pool), own_codes in zip(blocks, codes, strict=True)
        ]
        return self.run("coarse", calls)[0]

    def take(self, array: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return array[rows].astype(np.float32, copy=False)

    def fetch(self, *arrays: np.ndarray) -> list[np.ndarray]:
        return list(arrays)

    def _call(self, stage: str, *inputs: np.ndarray) -> Sequence[np.ndarray]:
        return self._sessions[stage].run(None, dict(zip(self._inputs[stage], inputs, strict=True)))


def _concatenated(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Narrower ones are padded."""
    if len(widths := {array.shape[1:] for array in arrays}) == 1:
        return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
    joined, row = np.zeros((sum(map(len, arrays)), *max(widths)), arrays[0].dtype), 0
    for array in arrays:
        joined[row : (row := row + len(array)), : array.shape[1]] = array
    return joined


def _session(
    stored: Stored, stage: str, weights: bytes, given: Mapping[str, np.ndarray], threads: int
) -> onnxruntime.InferenceSession:
    graph = stored.read(f"{stage}.onnx")
    try:
        return open_session(graph, weights, given, threads)
    except Exception as error:  # its errors have no base class
        raise CorefnnError(f"{stored.folder / stage}.onnx: can't be run: {' '.join(str(error).split())}") from error


def open_session(
    graph: bytes, weights: bytes, given: Mapping[str, np.ndarray], threads: int = 1
) -> onnxruntime.InferenceSession:
    """``weights`` is the file that the graph points into. ``given`` tensors add to its own, or replace them."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY  # it raises its errors too
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in given.values()]
    options.add_external_initializers(list(given), values)
    content = np.frombuffer(weights, np.uint8)
    options.add_external_initializers_from_files_in_memory([checkpoint.WEIGHTS], [content], [len(content)])
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOW_FUSIONS)


def _threads() -> int:
    """ONNX Runtime doesn't read the variable that bounds every other library. 0 is one per core."""
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(setting) if setting.isdecimal() else 0
