"""Every kind of model keeps to its input's device."""

import copy
import subprocess
import sys

import pytest
import torch

from corefnn import CorefnnError, load
from corefnn.parsed.models.losses import Objective, targets
from tests.helpers import given_batch, trained, untrained

_SPAN = {"name": "mention-ranking", "features": "relations", "scorer": "span"}
_MEMBERS = [{"label": name, "model": name} for name in ("mention-pair", "cluster-ranking", "heuristic")]
DESIGNS = {
    **{name: {"model": name} for name in ("heuristic", "em", "decision-tree")},
    "gibbs": {"model": {"name": "haghighi-klein", "sweeps": 2, "relaxed_heads": True, "speakers": True, "block": 8}},
    **{
        name: {"model": {"name": name, "features": "extended", "hash_bits": 8}}
        for name in ("mention-pair", "mention-ranking", "cluster-ranking")
    },
    "neural": {"encoder": "spacy", "detector": "spans", "model": _SPAN, "copies": 2},
    "ensemble": {"model": {"name": "ensemble", "members": _MEMBERS}},
}
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def exercise(system, examples):
    """Detection, linking and whatever the model learns from, as tensors."""
    batch, labels = given_batch(system, examples)
    model = system.model
    outputs = [system.detector(batch.text, batch.vectors).logit, batch.codes, *model(batch)]
    if hasattr(model, "loss"):
        target = targets(labels, batch.candidates, torch.ones_like(labels, dtype=torch.bool))
        outputs.append(model.loss(batch, labels, target, Objective()))
    if hasattr(model, "expected_counts"):
        model.counts += model.labelled_counts(model.evidence(batch), labels)
        outputs.append(model.expected_counts(model.evidence(batch))[1])
    return outputs


@pytest.mark.parametrize("design", DESIGNS)
def test_no_tensor_is_made_on_the_default_device(design, examples):
    """With the default set to ``meta``, such a tensor has no values, and spoils whatever it meets."""
    system = untrained(window=5, **DESIGNS[design])
    expected = exercise(copy.deepcopy(system), examples[:2])
    with torch.device("meta"):
        found = exercise(system, examples[:2])
    torch.testing.assert_close(found, expected)


@needs_cuda
@pytest.mark.parametrize("design", DESIGNS)
def test_cuda_agrees_with_the_cpu(design, examples):
    system = untrained(window=5, **DESIGNS[design])
    found = exercise(copy.deepcopy(system).cuda(), examples[:2])
    torch.testing.assert_close(found, exercise(system, examples[:2]), check_device=False, atol=1e-3, rtol=1e-3)


@needs_cuda
def test_training_on_cuda_reaches_the_cpus_weights(stories, tmp_path):
    settings = {"train": str(stories), "dev": [], "method__epochs": 2, "method__loss": "likelihood"}
    on_cpu, on_gpu = (trained("mention-ranking", tmp_path / name, device=name, **settings) for name in ("cpu", "cuda"))
    torch.testing.assert_close(on_gpu.model.scorer.weight.cpu(), on_cpu.model.scorer.weight, atol=0.02, rtol=0)


def test_an_absent_gpu_is_one_line():
    with pytest.raises(CorefnnError, match="no GPU 'cuda:99' is available: use the device cpu"):
        load(device="cuda:99")


def test_training_runs_from_cached_parses_without_spacy(stories, examples, tmp_path):
    program = "import sys; sys.modules['spacy'] = None; from corefnn.cli import main; sys.exit(main(sys.argv[1:]))"
    options = ["--train", stories, "--dev", stories, "--method.epochs", "1", "--method.raw_text", "false"]
    subprocess.run(
        [sys.executable, "-c", program, "train", "mention-ranking", *options, "--output", tmp_path / "m"], check=True
    )
    assert (tmp_path / "m" / "weights.safetensors").exists()
