import pytest

import corefnn
from corefnn.errors import CorefnnError
from tests.stand_in import StandIn


def test_the_texts_before_a_bad_one_are_resolved():
    results = corefnn.Resolver(StandIn()).pipe(["A", "B", {"text": 3}])
    assert [next(results).text, next(results).text] == ["A", "B"]
    with pytest.raises(CorefnnError, match="must be a string"):
        next(results)
