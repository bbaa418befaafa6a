"""A tiny multilingual model, which learns a few invented Spanish texts by heart."""

import json
import re

import pytest

import corefnn
from corefnn import CorefnnError, checkpoint, formats, metrics
from corefnn.trainers import load_config
from corefnn.trainers.tuned.examples import load_examples, read_corpora
from corefnn.tuned.storage import Stored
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
    assert {mention.text for entity in result.entities for mention in entity.mentions}.isdisjoint(
        {"", "Canta", "duerme"}
    )


@pytest.mark.filterwarnings("error")
def test_another_language_gets_no_warning_and_is_not_rewritten(model):
    resolver = corefnn.load(model)
    result = resolver("彼女は昨日新しい本を買いました。L’autre est là.")
    assert "".join(result.document.words) == result.text.replace(" ", "")
    assert "L’" in result.document.words
    with pytest.raises(CorefnnError, match="only English can be rewritten"):
        result.rewrite()
    assert resolver("It was there that they met.").rewrite()


def test_another_language_has_a_default_scheme_of_its_own(tiny_config, model, corpus, tmp_path):
    """The model learnt zeros under its first scheme, so they show which one is in use."""
    trained(tiny_config, tmp_path / "m", init=model, train=corpus, dev=corpus, foreign_scheme="other", method__epochs=0)

    def has_zeros(**options):
        result = corefnn.load(tmp_path / "m", **options)(record("Marta"))
        return any(mention.empty_nodes for entity in result.entities for mention in entity.mentions)

    assert has_zeros(scheme="plain") and not has_zeros()
    assert re.search(r"es\.jsonl \| `other` .* not measured", (tmp_path / "m" / checkpoint.CARD).read_text())


def test_a_corpus_with_no_scheme_teaches_the_default_of_its_language(tiny_config, model, corpus, stories):
    config = load_config(tiny_config, {"init": model, "train": [str(stories), str(corpus)], "foreign_scheme": "other"})
    groups = load_examples(config, Stored.open(model).vocabulary, read_corpora(config))
    assert [{example.annotations[0].scheme for example in group} for group in groups] == [{"plain"}, {"other"}]


@pytest.mark.parametrize(
    ("raw_text", "fields", "words"),
    [
        (False, {"sentences": [["Marta", "vive", "aquí."]], "clusters": [[[0, 0]]]}, ["Marta", "vive", "aquí."]),
        (True, {"sentences": [["Marta", "vive", "aquí."]], "clusters": [[[0, 0]]]}, ["Marta", "vive", "aquí", "."]),
        (False, {"text": "Marta vive aquí.", "clusters": [[[0, 3]]]}, ["Marta", "vive", "aquí", "."]),
    ],
)
def test_words_are_the_corpuss_or_ours_and_no_answer_cuts_them(tiny_config, model, tmp_path, raw_text, fields, words):
    (tmp_path / "es.jsonl").write_text(json.dumps(fields))
    source = {"path": str(tmp_path / "es.jsonl"), "raw_text": raw_text}
    config = load_config(tiny_config, {"init": model, "train": [source]})
    ((example,),) = load_examples(config, Stored.open(model).vocabulary, read_corpora(config))
    assert (example.passage.words, example.annotations[0].entities) == (words, {(0, 1): 0})


def test_the_foreign_scheme_must_be_known(tiny_config):
    with pytest.raises(CorefnnError, match="foreign_scheme 'tatar' is not among plain, other"):
        load_config(tiny_config, {"foreign_scheme": "tatar"})


def test_malformed_zeros(tiny_config, tmp_path):
    (tmp_path / "es.jsonl").write_text(json.dumps(record("Marta") | {"zeros": [[6, 6, 4]]}))
    with pytest.raises(CorefnnError, match=r"es\.jsonl:1.*'zeros' must be"):
        trained(tiny_config, tmp_path / "m", train=tmp_path / "es.jsonl", zeros=["plain"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Marta compró una casa. Vive allí con su padre.", ["Marta", "su"]),
        ("Анна купила машину. Она сразу поехала на дачу.", ["Анна", "Она"]),
        ("李明昨天买了一辆自行车。他每天去上班。", ["李明", "他"]),
        # The default scheme links predicates, such as "a doctor" here.
        ("佐藤さんは医者です。彼女は病院で働いています。", ["佐藤さん", "医者", "彼女"]),
        ("지훈은 학교에 갔다. 그는 친구를 만났다.", ["지훈", "그"]),
        ("Ingrid repaired the gate. She painted it.", ["Ingrid", "She"]),
    ],
)
def test_the_packaged_checkpoint(text, first, loaded):
    mentions = loaded("multilingual")(text).entities[0].mentions
    assert [text[mention.start : mention.end] for mention in mentions] == first
