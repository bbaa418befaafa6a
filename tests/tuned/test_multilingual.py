"""A tiny multilingual model, which learns a few invented Spanish texts by heart."""

import json

import pytest

import corefnn
from corefnn import CorefnnError, formats, metrics
from tests.helpers import trained

PEOPLE = ("Marta", "Julio", "Nuria", "Pablo")


def record(name):
    sentences = [[name, "vive", "con", "los", "gatos", "."], ["Canta", "y", "no", "duerme", "en", "su", "casa", "."]]
    return {"sentences": sentences, "clusters": [[[0, 0], [11, 11]]], "zeros": [[6, 6, 0], [8, 9, 0]]}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("spanish") / "es.jsonl"
    path.write_text("".join(json.dumps(record(name) | {"id": name}) + "\n" for name in PEOPLE))
    return path


@pytest.fixture(scope="module")
def model(tiny_config, corpus):
    settings = {"multilingual": True, "zeros": ["plain"], "method__epochs": 90, "method__vary__lower_case": 0}
    with pytest.warns(corefnn.CorefnnWarning, match="nothing here teaches tags"):
        trained(tiny_config, corpus.with_name("model"), train=corpus, **settings)
    return corpus.with_name("model")


def test_dropped_subjects_are_empty_nodes_that_read_back(run, model, corpus, tmp_path, udapi_read):
    for name in ("out.jsonl", "out.conllu"):
        assert run("resolve", corpus, "--model", model, "-o", tmp_path / name)[0] == 0
        (entity,) = next(formats.read(tmp_path / name)).entities
        found = [mention.text or mention.empty_nodes for mention in entity.mentions]
        assert found == ["Marta", ("2:0.1",), ("2:3.1",), "su"]
    zero = udapi_read((tmp_path / "out.conllu").read_text()).coref_entities[0].mentions[2].head
    assert zero.is_empty() and zero.deps[0]["parent"].form == "duerme"


def test_zeros_are_not_scored_against_a_key_that_lists_them_apart(model, corpus):
    keys = list(formats.read(corpus))
    assert metrics.score(keys, corefnn.load(model).pipe(keys))["conll"] == 100


def test_only_its_own_scheme_has_zeros(model):
    result = corefnn.load(model, scheme="other")(record("Marta"), singletons=True)
    assert all(mention.text for entity in result.entities for mention in entity.mentions)


@pytest.mark.filterwarnings("error")
def test_another_language_gets_no_warning_and_is_not_rewritten(model):
    resolver = corefnn.load(model)
    result = resolver("彼女は昨日新しい本を買いました。L’autre est là.")
    assert "".join(result.document.words) == result.text.replace(" ", "")
    assert "L’" in result.document.words
    with pytest.raises(CorefnnError, match="only English can be rewritten"):
        result.rewrite()
    assert resolver("It was there that they met.").rewrite()


def test_malformed_zeros(tiny_config, tmp_path):
    (tmp_path / "es.jsonl").write_text(json.dumps(record("Marta") | {"zeros": [[6, 6, 4]]}))
    with pytest.raises(CorefnnError, match=r"es\.jsonl:1.*'zeros' must be"):
        trained(tiny_config, tmp_path / "m", train=tmp_path / "es.jsonl", zeros=["plain"])
