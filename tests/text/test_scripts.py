from itertools import compress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefnn.text.scripts import are_joined, particles, tokenize

INVISIBLE = dict.fromkeys([0xFEFF, 0x200B])


def in_twos(run):
    return range(2, len(run), 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’homme qu'elle a vu, dit-il.", "L’ homme qu' elle a vu , dit - il ."),
        ("¿Pagó 1.250,50 €?", "¿ Pagó 1.250,50 € ?"),
        ("Ali'nin evi", "Ali ' nin evi"),
        ("वह किताब पढ़ती है।", "वह किताब पढ़ती है ।"),
        ("田中さんはBBCで働く。", "田中 さん は BBC で働 く 。"),
        ("女はコンピューターを", "女 は コンピューター を"),
        ("と彼女は", "と彼女 は"),
        ("그는 나를", "그 는 나 를"),
        ("그녀는 웃었다", "그녀 는 웃었 다"),
        ("见www.example.org/a。", "见 www.example.org/a 。"),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in tokenize(text, in_twos)] == words.split()


@settings(derandomize=True, deadline=None)
@given(st.text(st.one_of(st.sampled_from(" \n'.l田ー\u0301"), st.characters(codec="utf-8")), max_size=40))
def test_every_visible_character_is_in_one_word(text):
    words = [text[start:end] for start, end in tokenize(text, in_twos)]
    assert all(word.strip() for word in words)
    assert "".join(words).translate(INVISIBLE) == "".join(text.split()).translate(INVISIBLE)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("東京|に|は|はさみ|が|ある", ["に", "は", "が"]),
        ("她|的|目的", ["的"]),
        ("이| 고양|이|는| 동생|에게| 가|다", ["는", "에게"]),
        ("It| is| no| word", []),
    ],
)
def test_particles(written, expected):
    spaced = [word.startswith(" ") for word in written.split("|")]
    words = written.replace(" ", "").split("|")
    assert list(compress(words, particles(words, spaced))) == expected


def test_which_words_run_together():
    pairs = [("l'", "eau"), ("東京", "に"), ("BBC", "。"), ("dogs'", "tails"), ("서울", "사람"), ("de", "la")]
    assert [are_joined(*pair) for pair in pairs] == [True] * 3 + [False] * 3
