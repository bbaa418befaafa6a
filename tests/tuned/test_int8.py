from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import InferenceSession

from corefnn.trainers import CorefModule
from corefnn.tuned import int8, onnx_runtime
from corefnn.tuned.network import export
from corefnn.tuned.storage import Stored
from tests.helpers import trained

TABLE = "encoder.model.embeddings.word_embeddings"


def largest_pair(levels):
    return np.abs(levels[::2].astype(int) + levels[1::2]).max()


@pytest.mark.parametrize("rows", [3, 50])
def test_the_largest_inputs_are_multiplied_exactly(rows):
    """Only a processor without VNNI can fail this."""
    weight = np.random.default_rng(0).uniform(-1, 1, (40, 800)).astype(np.float32)
    levels = int8.quantize("m", weight, np.ones(800, np.float32))["m.int8"]
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["inputs", "levels"], ["sums"])],
        "product",
        [helper.make_tensor_value_info("inputs", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, None)],
        [numpy_helper.from_array(levels, "levels")],
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])
    (sums,) = InferenceSession(model.SerializeToString()).run(None, {"inputs": np.full((rows, 800), 255, np.uint8)})
    assert largest_pair(levels) <= 128 and np.abs(levels).max() > 64
    assert (sums == 255 * levels.sum(0, dtype=int)).all()


def test_format_version_2_is_rescaled_as_it_loads(monkeypatch):
    stored = Stored.open(Path(__file__).parents[1] / "fixtures/checkpoint-v2")
    tensors = stored.tensors()
    replacements = int8.without_overflow(tensors)
    assert replacements and not int8.without_overflow(tensors | replacements)
    before, after = int8.restore(tensors), int8.restore(tensors | replacements)
    assert all(np.abs(after[name] - own).max() <= np.abs(own).max() / 60 for name, own in before.items())

    window = (np.arange(5, 15), np.zeros(10, np.int64), slice(None))
    encoded = onnx_runtime.OnnxRuntime(stored).encode([window])
    monkeypatch.setattr(int8, "without_overflow", lambda _: {name: 0 * own for name, own in replacements.items()})
    assert not np.allclose(onnx_runtime.OnnxRuntime(stored).encode([window]), encoded)


def test_embeddings_are_rounded_before_training_and_exported_as_they_are(stories, tmp_path):
    init = str(Path(__file__).parents[1] / "fixtures/checkpoint-v2")
    settings = {"init": init, "train": {"path": str(stories), "limit": 2}, "replay": 0, "compare": False}
    trained("finetune", tmp_path / "m", encoder__embedding_bits=5, method__epochs=1, export=False, **settings)
    learnt_around = Stored.open(tmp_path / "m").tensors()[f"{TABLE}.weight"]
    export.exported(CorefModule(tmp_path / "m").network, Stored.open(Path(init))).write(tmp_path / "exported")
    tensors = Stored.open(tmp_path / "exported").tensors()
    assert np.abs(tensors[f"{TABLE}.int8"]).max() == 15
    np.testing.assert_allclose(int8.restore(tensors)[f"{TABLE}.weight"], learnt_around, atol=1e-6)
