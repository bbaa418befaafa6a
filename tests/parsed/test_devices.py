"""Every kind of model keeps to its input's device."""

import copy

import pytest
import torch

from corefnn import CorefnnError, load
from corefnn.parsed.models.losses import Objective, targets
from tests.helpers import given_batch, spans, trained, untrained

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


def exercise(system, examples):
    """Detection, linking and whatever the model learns from, as tensors."""
    batch, labels = given_batch(system, examples)
    model = system.model
    outputs = [system.detector(batch.text, batch.vectors).logit, batch.codes, *model(batch)[:2]]
    if hasattr(model, "loss"):
        target = targets(labels, batch.candidates, torch.ones_like(labels, dtype=torch.bool))
        outputs.append(model.loss(batch, labels, target, Objective()))
    if hasattr(model, "expected_counts"):
        model.counts += model.labelled_counts(model.evidence(batch), labels)
        outputs.append(model.expected_counts(model.evidence(batch))[1])
    return outputs


@pytest.mark.parametrize("design", DESIGNS)
def test_a_gpu_agrees_with_the_cpu(design, gpu, examples):
    system = untrained(window=5, **DESIGNS[design])
    found = [tensor.cpu() for tensor in exercise(copy.deepcopy(system).to(gpu), examples[:2])]
    torch.testing.assert_close(found, exercise(system, examples[:2]), atol=1e-3, rtol=1e-3)


def test_training_on_a_gpu_reaches_the_cpus_weights(gpu, stories, tmp_path):
    settings = {"train": str(stories), "dev": [], "method__epochs": 2, "method__loss": "likelihood"}
    on_cpu, on_gpu = (trained("mention-ranking", tmp_path / name, device=name, **settings) for name in ("cpu", gpu))
    torch.testing.assert_close(
        on_gpu.system.model.scorer.weight.cpu(), on_cpu.system.model.scorer.weight, atol=0.02, rtol=0
    )


def test_an_absent_gpu_is_one_line():
    with pytest.raises(CorefnnError, match="no GPU 'cuda:99' is available: use the device cpu"):
        load(device="cuda:99")


def test_apples_gpu_is_refused_with_the_reason():
    with pytest.raises(CorefnnError, match="'mps' lacks 64-bit floats"):
        load(device="MPS")


@pytest.mark.parametrize("model", ["neural", "ensemble"])
def test_a_resolver_on_a_gpu_links_and_explains_as_on_the_cpu(model, gpu, loaded):
    text = "Maria Okoro opened the bridge, and she thanked the builders. They had finished it early."
    there, here = load(model, device=gpu), loaded(model)
    assert there.on_gpu
    assert spans(there(text)) == spans(here(text)) != []
    assert there.explain(text, text.index("she")).antecedent == here.explain(text, text.index("she")).antecedent


def test_the_stand_in_refuses_what_a_gpu_does(gpu):
    there = torch.arange(3, device=gpu)
    assert (there[torch.tensor([2, 0])] + torch.tensor(1)).tolist() == [3, 1]
    for mistake in (lambda: there + torch.arange(3), lambda: torch.arange(3)[there], there.numpy):
        with pytest.raises((RuntimeError, TypeError)):
            mistake()
