import io

import pytest

import corefnn
from corefnn import views
from tests.stand_in import StandIn


def written(view, document):
    if view == "fragment":
        return views.html_fragment(document)
    views.WRITERS[view]([document], stream := io.StringIO())
    return stream.getvalue()


@pytest.mark.parametrize("view", [*views.WRITERS, "fragment"])
def test_a_result_is_shown_as_its_document_is(view):
    result = corefnn.Resolver(StandIn())("Noor said that she was late.")
    assert "Noor" in written(view, result) == written(view, result.document)
