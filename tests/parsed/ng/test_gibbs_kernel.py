"""The compiled sweep against the tensors' one, which test_gibbs.py holds to plain Python."""

import sys

import pytest
import torch

from corefnn.decoding import batched
from corefnn.decoding.batched import gibbs, gibbs_kernel
from corefnn.parsed.models import haghighi_klein
from corefnn.trainers.parsed.examples import load_examples
from corefnn.trainers.reproduce.corpora import OPEN
from tests.helpers import marked_example
from tests.parsed.ng.test_gibbs import VARIANTS, sampler


def assert_same_draws(model, batch):
    (sampling,) = model.start(batch)
    (group, seen, chains), prior = sampling, model.prior()
    for number in range(model.sweeps):
        power, uniforms = model.power(number), model.uniforms(number, group)
        found, found_counts = gibbs_kernel.sweep(seen, group.real, prior, chains, power, uniforms)
        chains, counts = gibbs.Sweep(seen, group.real, group.active, prior, chains, power).run(uniforms)
        assert found.slots.equal(chains.slots)
        torch.testing.assert_close(found_counts, counts)
        torch.testing.assert_close(found.properties * group.real[:, None, :, None], chains.properties)


@pytest.mark.parametrize("alpha", [0.4, 20])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_same_uniforms_make_the_same_draws(variant, alpha, examples, parser):
    shortest = marked_example(parser, "[She] left.")
    model, batch = sampler([*examples[:2], shortest], chains=2, sweeps=3, **VARIANTS[variant])
    model.alpha.fill_(alpha)
    assert_same_draws(model, batch)


def test_the_same_draws_on_real_text(corpora):
    source = OPEN["gum"].dev.model_copy(update={"genres": ["interview"], "limit": 1})
    examples = load_examples([source], str(corpora), "en_core_web_sm")
    assert_same_draws(*sampler(examples, sweeps=3, concentration=1e-4, **VARIANTS["packaged"]))


def test_many_mentions_go_to_the_kernel_and_link_alike(examples, monkeypatch):
    model, batch = sampler(examples * 2, sweeps=3, **VARIANTS["packaged"])
    with monkeypatch.context() as patch:
        patch.setattr(gibbs, "Sweep", None)
        compiled = model(batch)
    monkeypatch.setattr(haghighi_klein, "_FEWEST_TO_COMPILE", len(batch) + 1)
    torch.testing.assert_close(compiled, model(batch))


def test_a_short_text_waits_for_no_compiler(loaded, monkeypatch):
    monkeypatch.delattr(batched, "gibbs_kernel")
    monkeypatch.setitem(sys.modules, gibbs_kernel.__name__, None)
    assert (
        loaded("haghighi-klein")("Nadia Popov waved. She left.").rewrite(careful=False)
        == "Nadia Popov waved. Nadia Popov left."
    )
