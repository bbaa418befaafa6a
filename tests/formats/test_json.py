import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn.errors import CorefnnError
from corefnn.formats import inputs, read, to_record
from tests.formats.samples import written

RECORDS = [{"id": "a", "text": 'Zoë [left], "b"', "n": [1.5, None]}, {"id": 2, "text": None, "big": 10**30}]


@pytest.mark.parametrize("extension", ["json", "jsonl"])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_or_one_object_comes_back_as_it_was(load, extension, indent):
    for value in (RECORDS, RECORDS[:1], []):
        assert json.loads(written(load(json.dumps(value, indent=indent), extension), "json")) == value
    assert json.loads(written(load(json.dumps(RECORDS[0], indent=2), extension), "json")) == RECORDS[0]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    values=st.lists(st.recursive(st.none() | st.integers() | st.floats(-9, 9) | st.text('a"\\é🙂\n]'), st.lists)),
    indent=st.sampled_from([None, 1]),
    piece=st.integers(1, 9),
)
def test_the_stream_gives_what_the_whole_file_would(load, values, indent, piece):
    records = [{"id": "d", "text": "t", "value": value} for value in values]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inputs, "_PIECE", piece)
        assert list(map(to_record, load(json.dumps(records, indent=indent), "json"))) == records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"text": "a"},\n{"text": b}\n]', ":3: invalid JSON: Expecting value"),
        ('[\n{"text": "a"}\n{"text": "b"}]', ":3: invalid JSON: expected ',' or ']'"),
        ('[\n{"text": "a"}', ":2: invalid JSON: the array has no closing"),
        ('[\n{"text": "a"},\n', ":3: invalid JSON"),
        ('[\n{"text": "a"},\n\n{"body": "b"}]', ":4: expected 'text'.* fields are 'body'; .* --text-field"),
    ],
)
def test_faults_are_located_and_come_after_the_good_records(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    documents = read(tmp_path / "a.json")
    assert next(documents).text == "a"
    with pytest.raises(CorefnnError, match=f"a.json{message}"):
        next(documents)
