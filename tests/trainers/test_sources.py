import pytest

from corefnn import CorefnnError
from corefnn.trainers.data.sources import Source, read_source


def texts(path, **settings):
    return [document.text for document in read_source(Source(path=str(path), **settings), "")]


@pytest.mark.parametrize("is_generated", [False, True])
def test_an_offset_comes_before_the_limit(is_generated, stories):
    path = "$sketches" if is_generated else stories
    assert texts(path, offset=2, limit=3) == texts(path, limit=5)[2:] != []


def test_an_offset_past_the_end(stories):
    with pytest.raises(CorefnnError, match="no document to use"):
        texts(stories, offset=10_000)
