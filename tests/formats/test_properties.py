import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn.errors import CorefnnError
from corefnn.formats import WRITERS, from_record, from_words
from tests.formats.samples import JSONL, SAMPLES, resolved, token_groups, written

pytestmark = pytest.mark.filterwarnings("ignore::corefnn.errors.CorefnnWarning")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

NOISE = st.sampled_from([*'()[]{}|-_.#=/:,"019 \t\n\r²é\\', "", "Entity=", "e1", "# newdoc\n", "null"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 12) | st.floats() | st.text("a \n", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "mentions"]), inner),
    max_leaves=6,
)


def check_every_writer(documents, load):
    for document in documents:
        assert all(document.text[m.start : m.end] == m.text for m in document.mentions or ())
    for format in set(WRITERS) - {"text", "parquet", "tsv"}:
        again = load(written(documents, format), format)
        assert len(again) == len(documents) or format == "conllu"


@pytest.mark.parametrize("extension", SAMPLES)
@seeded
@given(data=st.data())
def test_a_damaged_file_gives_documents_or_a_located_error(load, extension, data):
    content = SAMPLES[extension]
    edits = st.tuples(st.sampled_from(range(len(content))), st.sampled_from([0, 1, 1, 2, 40]), NOISE)
    for start, length, noise in data.draw(st.lists(edits, min_size=1, max_size=3)):
        content = content[:start] + noise + content[start + length :]
    try:
        documents = load(content, extension)
    except CorefnnError as error:
        assert str(error).split(f"sample.{extension}:")[1][0].isdigit() and "\n" not in str(error)
    else:
        check_every_writer(documents, load)


@seeded
@given(data=st.data())
def test_any_value_in_a_record_gives_a_document_or_a_located_error(load, data):
    record = holder = json.loads(data.draw(st.sampled_from(JSONL.splitlines())))
    while True:
        key = data.draw(st.sampled_from([*holder] if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or data.draw(st.integers(0, 3)) == 3:
            break
        holder = holder[key]
    holder[key] = data.draw(VALUES)
    try:
        document = from_record(record, "d", "here:1")
    except CorefnnError as error:
        assert str(error).startswith("here:1: ")
    else:
        check_every_writer([document], load)


@st.composite
def annotated_documents(draw):
    words = st.sampled_from(["a", "Zoë", "#", "_", "-", "(1)", "|", "🙂", "7"])
    sentences = draw(st.lists(st.lists(words, min_size=1, max_size=5), min_size=1, max_size=3))
    document = from_words("d", sentences, [draw(st.sampled_from(["A", "B", None])) for _ in sentences])
    spans = [
        (offset + first, offset + last)
        for offset, sentence in zip(document.sentences, sentences, strict=True)
        for last in range(len(sentence))
        for first in range(last + 1)
    ]
    groups = [[], [], []]
    for first, last in sorted(draw(st.sets(st.sampled_from(spans), max_size=8))):
        group = draw(st.sampled_from(groups))
        if not any(a < first < b < last for a, b in group):
            group.append((first, last))
    return resolved(document, *filter(None, groups))


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
@settings(seeded, max_examples=50)
@given(document=annotated_documents())
def test_what_is_written_reads_back(load, udapi_read, format, document):
    output = written([document], format)
    (again,) = load(output, format)
    for name in ("id", "text", "tokens", "sentences", "turns"):
        assert getattr(again, name) == getattr(document, name)
    assert token_groups(again) == token_groups(document)
    if format == "conllu":
        theirs = udapi_read(output)
        index = {node: number for number, node in enumerate(theirs.nodes)}
        groups = [[(index[m.words[0]], index[m.words[-1]] + 1) for m in e.mentions] for e in theirs.coref_entities]
        assert sorted(map(sorted, groups)) == token_groups(document)
