import pytest

from corefnn.text.english.people import Likeness, likeness
from corefnn.text.names import Name


def name(text):
    title, _, words = text.rpartition(". ")
    return Name(title, tuple(words.split()))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("mr. holt", "holt", Likeness.COMPATIBLE),
        ("dr. holt", "mr. felix holt", Likeness.COMPATIBLE),
        ("maggie", "margaret hale", Likeness.COMPATIBLE),
        ("m hale", "margaret hale", Likeness.COMPATIBLE),
        ("mrs. hale", "miss. hale", Likeness.CONTRADICTORY),
        ("lady. hale", "miss. hale", Likeness.CONTRADICTORY),
        ("frederick hale", "margaret hale", Likeness.CONTRADICTORY),
        ("margaret thornton", "margaret hale", Likeness.UNRELATED),
        ("pip", "magwitch", Likeness.UNRELATED),
    ],
)
def test_likeness(a, b, expected):
    assert likeness(name(a), name(b)) == likeness(name(b), name(a)) == expected
