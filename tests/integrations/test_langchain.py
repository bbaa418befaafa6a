import asyncio
import sys
from importlib import import_module

import pytest

import corefnn

documents = pytest.importorskip("langchain_core.documents")

from corefnn.integrations.langchain import CorefTransformer  # noqa: E402

TEXT = "Ingrid left. She waved. She said she was late."


def note(text=TEXT):
    return documents.Document(text, metadata={"source": "a.txt", "tags": ["x"]}, id="7")


def test_documents_are_rewritten_carefully_and_keep_the_rest(model):
    given = [note(), note("")]
    transformer = CorefTransformer(model, min_confidence=0.5)
    assert isinstance(transformer, documents.BaseDocumentTransformer)
    rewritten = transformer.transform_documents(given)
    assert rewritten == [note("Ingrid left. Ingrid waved. Ingrid said she was late."), note("")]
    assert given == [note(), note("")]
    assert asyncio.run(transformer.atransform_documents(given)) == rewritten


def test_chunks_have_their_place_and_their_own_metadata(model):
    first, second = CorefTransformer(corefnn.load(model), chunk_size=25).transform_documents([note()])
    assert (first.page_content, second.page_content) == ("Ingrid left. She waved.", "Ingrid said she was late.")
    (edit,) = second.metadata.pop("edits")
    assert (edit["start"], edit["end"], edit["replacement"]) == (24, 27, "Ingrid")
    context = {"original": "She said she was late.", "headings": [], "entities": ["Ingrid"]}
    assert second.metadata == {"source": "a.txt", "tags": ["x"], "start_index": 24, "end_index": 46, **context}
    assert first.metadata["tags"] is not second.metadata["tags"]


def test_a_real_splitter_with_overlap(model):
    splitters = pytest.importorskip("langchain_text_splitters")
    splitter = splitters.CharacterTextSplitter("\n", chunk_size=24, chunk_overlap=12)
    chunks = CorefTransformer(model, splitter=splitter).transform_documents(
        [note("Ingrid left.\nShe waved.\nShe ran.")]
    )
    assert [chunk.page_content for chunk in chunks] == ["Ingrid left.\nShe waved.", "Ingrid waved.\nShe ran."]


def test_a_splitter_of_sections_that_tidies_white_space(model):
    splitters = pytest.importorskip("langchain_text_splitters")
    splitter = splitters.MarkdownHeaderTextSplitter([("#", "section")])
    page = note("# one\n\nIngrid left.\n\n# two\n\nShe waved.\n\n  She ran.\n")
    _, second = CorefTransformer(model, splitter=splitter, format="markdown").transform_documents([page])
    assert second.page_content == "Ingrid waved.\n\n  She ran."
    assert (second.metadata["section"], second.metadata["headings"]) == ("two", ["two"])


def test_chosen_names_flat_metadata_and_a_key_that_is_taken(model):
    transformer = CorefTransformer(model, chunk_size=25, names={"Ingrid": "Ms. Berg"}, flat_metadata=True)
    last = transformer.transform_documents([documents.Document(TEXT, metadata={"entities": 3})])[-1]
    assert last.page_content == "Ms. Berg said she was late."
    assert (last.metadata["entities"], last.metadata["coref_entities"]) == (3, '["Ms. Berg"]')
    assert CorefTransformer(model, only=["Omar"]).transform_documents([note()]) == [note()]


def test_markdown(model):
    (new,) = CorefTransformer(model, format="markdown").transform_documents([note("Ana left. She ran.\n\n    she = 1")])
    assert new.page_content == "Ana left. Ana ran.\n\n    she = 1"


def test_without_the_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_core", None)
    monkeypatch.delitem(sys.modules, "corefnn.integrations.langchain")
    with pytest.raises(corefnn.CorefnnError, match=r"pip install 'corefnn\[langchain\]'"):
        import_module("corefnn.integrations.langchain")
