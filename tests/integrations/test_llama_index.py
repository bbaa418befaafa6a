import pickle
import sys
from importlib import import_module

import pytest

import corefnn

pytest.importorskip("llama_index.core")

from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import TokenTextSplitter

from corefnn.integrations.llama_index import CorefTransformation

TEXT = "Ingrid left. She waved. She said she was late."
TWO_LINES = "Ingrid left and she waved.\nShe said she was late."


def note(text=TEXT):
    return Document(text=text, metadata={"source": "a.txt"}, id_="note")


def ingested(transformation, text=TEXT):
    return IngestionPipeline(transformations=[transformation]).run(documents=[note(text)])


def by_words(size):
    return TokenTextSplitter(
        chunk_size=size, separator="\n", chunk_overlap=0, tokenizer=str.split, include_metadata=False
    )


def test_documents_are_rewritten_carefully_and_keep_the_rest(model):
    given = note()
    (node,) = CorefTransformation(model=model)([given])
    assert node.text == "Ingrid left. Ingrid waved. Ingrid said she was late."
    assert (node.id_, node.metadata, given.text) == ("note", {"source": "a.txt"}, TEXT)


def test_chunks_know_their_source_their_place_and_their_neighbours(model):
    first, second = ingested(CorefTransformation(model=model, chunk_size=25))
    assert (first.text, second.text) == ("Ingrid left. She waved.", "Ingrid said she was late.")
    assert (second.ref_doc_id, second.metadata) == ("note", {"source": "a.txt"})
    assert (second.start_char_idx, second.end_char_idx) == (24, 46)
    assert (first.next_node.node_id, second.prev_node.node_id) == (second.node_id, first.node_id)


def test_another_splitters_nodes(model):
    plain = ingested(by_words(9), TWO_LINES)
    named = ingested(CorefTransformation(model=model, splitter=by_words(9)), TWO_LINES)
    assert [node.text for node in plain] == TWO_LINES.splitlines()
    assert [node.text for node in named] == ["Ingrid left and she waved.", "Ingrid said she was late."]
    assert [node.start_char_idx for node in named] == [node.start_char_idx for node in plain]


def test_its_settings_key_the_cache_and_survive_pickling(model):
    one, other = (CorefTransformation(model=model, splitter=by_words(size)) for size in (9, 10))
    assert one.to_dict() != other.to_dict()
    careless = pickle.loads(pickle.dumps(CorefTransformation(model=model, careful=False)))
    assert careless([note()])[0].text.endswith("Ingrid said Ingrid was late.")


def test_without_the_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_index.core", None)
    monkeypatch.delitem(sys.modules, "corefnn.integrations.llama_index")
    with pytest.raises(corefnn.CorefnnError, match=r"pip install 'corefnn\[llama-index\]'"):
        import_module("corefnn.integrations.llama_index")
