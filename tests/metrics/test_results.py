import pytest

import corefnn
from corefnn import formats, metrics
from corefnn.errors import CorefnnError
from tests.stand_in import StandIn


def test_results_are_scored_like_documents():
    key = formats.from_record({"text": "Noor left. She met Bo.", "clusters": [[[0, 4], [11, 14], [19, 21]]]}, "1")
    result = corefnn.Resolver(StandIn())(key.text)
    assert metrics.score([key], [result]) == metrics.score([key], [result.document])
    assert metrics.report(metrics.count(key, result))["muc"]["recall"] == 50
    assert metrics.score([result], [result])["conll"] == 100
    with pytest.raises(CorefnnError, match="a resolver's result or a Document, not a str"):
        metrics.score([key], [key.text])
