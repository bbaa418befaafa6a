import pickle
import sys
from importlib import import_module

import pytest

import corefnn

pytest.importorskip("llama_index.core")

from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import HierarchicalNodeParser, SentenceWindowNodeParser, TokenTextSplitter
from llama_index.core.schema import MetadataMode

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
    assert (second.ref_doc_id, second.metadata["source"], second.metadata["entities"]) == ("note", "a.txt", ["Ingrid"])
    assert (second.metadata["original"], len(second.metadata["edits"])) == ("She said she was late.", 1)
    assert second.get_content(MetadataMode.EMBED) == "source: a.txt\n\nIngrid said she was late."
    assert (second.start_char_idx, second.end_char_idx) == (24, 46)
    assert (first.next_node.node_id, second.prev_node.node_id) == (second.node_id, first.node_id)


def test_another_splitters_nodes(model):
    plain = ingested(by_words(9), TWO_LINES)
    named = ingested(CorefTransformation(model=model, splitter=by_words(9)), TWO_LINES)
    assert [node.text for node in plain] == TWO_LINES.splitlines()
    assert [node.text for node in named] == ["Ingrid left and she waved.", "Ingrid said she was late."]
    assert [node.start_char_idx for node in named] == [node.start_char_idx for node in plain]


def test_a_hierarchys_parents_and_children_each_stand_alone(model):
    levels = {"parents": by_words(9), "children": by_words(5)}
    parser = HierarchicalNodeParser.from_defaults(node_parser_ids=list(levels), node_parser_map=levels)
    text = "Ingrid left.\nShe waved.\nShe ran.\nShe waved.\nShe ran.\nShe sat."
    nodes = ingested(CorefTransformation(model=model, splitter=parser), text)
    by_id, children = {node.node_id: node for node in nodes}, [node for node in nodes if node.parent_node]
    assert len(children) > len(nodes) - len(children) > 1
    assert all(node.text.startswith("Ingrid") for node in nodes[:2])
    assert all(text[node.start_char_idx : node.end_char_idx] == node.metadata["original"] for node in nodes)
    for child in children:
        parent = by_id[child.parent_node.node_id]
        assert parent.start_char_idx <= child.start_char_idx < child.end_char_idx <= parent.end_char_idx
        assert child.parent_node.hash == parent.hash


def test_a_sentences_window_is_rewritten_too(model):
    parser = SentenceWindowNodeParser.from_defaults(str.splitlines, window_size=1)
    last = ingested(CorefTransformation(model=model, splitter=parser), "Ingrid left.\nShe waved.\nShe ran.")[-1]
    assert (last.text, last.metadata["window"]) == ("Ingrid ran.", "Ingrid waved. Ingrid ran.")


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
