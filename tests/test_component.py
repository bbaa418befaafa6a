import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from corefnn import CorefnnError
from corefnn.parsed.syntax.spacy_pipeline import locate

TEXTS = ["Ingrid repaired the gate.  She painted it.", "", "Farid phoned his dentist. She was away."]
EXPECTED = [[["Ingrid", "She"], ["the gate", "it"]], [], [["Farid", "his"], ["his dentist", "She"]]]


def clusters(doc):
    return [[span.text for span in doc.spans[f"coref_clusters_{n + 1}"]] for n in range(len(doc.spans))]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(locate())
    nlp.add_pipe("corefnn")
    return nlp


def test_spans_and_the_look_up_from_a_token(nlp):
    doc = nlp(TEXTS[2])
    assert clusters(doc) == EXPECTED[2]
    assert [token._.coref_entity.attrs["name"] for token in doc[2:4]] == ["Farid", "his dentist"]
    assert doc[1]._.coref_entity is None


def test_docs_survive_docbin_and_pickle(nlp):
    docs = list(nlp.pipe(TEXTS))
    restored = list(DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(nlp.vocab))
    assert list(map(clusters, restored)) == list(map(clusters, pickle.loads(pickle.dumps(docs)))) == EXPECTED
    assert restored[0][0]._.coref_entity.attrs["name"] == "Ingrid"


def test_joined_docs_keep_their_entities_apart(nlp):
    saved = DocBin(docs=nlp.pipe([*TEXTS, TEXTS[2]])).to_bytes()
    joined = Doc.from_docs(list(DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab)))
    assert [[span.text for span in group] for group in joined._.coref_entities] == EXPECTED[0] + 2 * EXPECTED[2]
    assert joined[-4]._.coref_entity.attrs["name"] == "his dentist"
    assert clusters(joined) == EXPECTED[0] + 2 * EXPECTED[2]
    assert len(Doc.from_docs([joined, joined])._.coref_entities) == 12


def test_a_saved_pipeline_loads_by_entry_point_and_runs_in_two_processes(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    program = (
        f"import spacy; nlp = spacy.load({str(tmp_path)!r}); nlp('It warms up. It does.');"
        f"docs = nlp.pipe({TEXTS * 40}, n_process=2, batch_size=60);"
        "print([[[span.text for span in group] for group in doc.spans.values()] for doc in docs])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, timeout=120)
    assert done.stdout.strip() == str(EXPECTED * 40)


def test_a_renamed_and_extended_pipeline_runs_once_and_is_not_altered():
    calls = []
    Language.component("counting", func=lambda doc: calls.append(doc.text) or doc)
    nlp = spacy.load(locate())
    nlp.meta["name"] = "house_model"
    nlp.rename_pipe("parser", "syntax")
    nlp.add_pipe("counting")
    ops = nlp.get_pipe("tok2vec").model.ops
    nlp.add_pipe("corefnn", config={"model": "neural"})
    assert list(map(clusters, nlp.pipe(TEXTS))) == EXPECTED
    assert calls == TEXTS
    assert nlp.get_pipe("tok2vec").model.ops is ops and "lemmatizer" in nlp.pipe_names


@pytest.mark.parametrize("model", ["default", "neural"])
def test_a_pipeline_with_no_parser(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefnn", config={"model": model})
    assert clusters(nlp(TEXTS[0])) == EXPECTED[0]


@pytest.mark.parametrize("model", ["default", "neural"])
def test_another_language(model, loaded):
    with pytest.raises(CorefnnError, match="language 'de'"):
        spacy.blank("de").add_pipe("corefnn", config={"model": model})
    with pytest.raises(CorefnnError, match="language 'de'"):
        loaded(model)(spacy.blank("de")("Sie kam."))
